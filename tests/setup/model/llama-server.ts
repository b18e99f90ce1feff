import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { availableParallelism } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { micromamba } from '../../../resources/setup/conda.ts';
import { cachePath, fail, findProgram, run } from '../../../resources/setup/host.mjs';
import { startService } from '../service.ts';

/** Best first. */
const MODELS = ['Qwen3-1.7B', 'SmolLM2-1.7B-Instruct', 'Qwen3-0.6B', 'SmolLM2-360M-Instruct', 'SmolLM2-135M-Instruct'];

const windows = process.platform === 'win32';
const beside = (file) => join(import.meta.dirname, file);

function serverProgram() {
  const prefix = cachePath('llama.cpp');
  const program =
    findProgram('llama-server') ?? join(prefix, windows ? 'Library/bin/llama-server.exe' : 'bin/llama-server');
  if (!existsSync(program)) {
    console.error('Getting llama-server.');
    micromamba('llama-server', ['create', '--yes', '--quiet', '--prefix', prefix, 'llama.cpp']);
  }
  return program;
}

async function downloadModel(folder) {
  console.error('Getting a model.');
  const venv = cachePath('model-tools');
  const python = join(venv, windows ? 'Scripts/python.exe' : 'bin/python');
  for (const step of [
    [windows ? 'python' : 'python3', '-m', 'venv', venv],
    [python, '-m', 'pip', 'install', '--quiet', 'gguf==0.19.0', 'huggingface_hub'],
    [python, beside('get-model.py'), folder, ...MODELS],
  ]) {
    if ((await run(step)) !== 0) {
      fail('No model could be fetched; that takes Python 3.10 with venv. Or name a GGUF file in SKILLBOOK_TEST_GGUF.');
    }
  }
}

async function modelFile() {
  const named = process.env.SKILLBOOK_TEST_GGUF;
  if (named) return existsSync(named) ? resolve(named) : fail(`SKILLBOOK_TEST_GGUF names ${named}, which is missing.`);
  const folder = cachePath('models');
  const cached = () => MODELS.map((name) => join(folder, `${name}.gguf`)).find(existsSync);
  if (!cached()) await downloadModel(folder);
  return cached();
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** Resolves to the variables that point Skillbook at the running server, and its `stop`. */
export async function startLlamaServer() {
  const program = serverProgram();
  const model = await modelFile();
  const id = basename(model, '.gguf');
  const port = await freePort();
  const options = {
    model,
    alias: id,
    host: '127.0.0.1',
    port,
    'ctx-size': 16_384,
    temp: 0,
    // Its threads spin while they wait for each other, so one core is left for the tests.
    threads: Math.min(8, Math.max(1, availableParallelism() - 1)),
    // SmolLM2 needs a template that shows it the tools, and a limit for when it repeats itself without end.
    ...(/smollm2/i.test(id) && { 'chat-template-file': beside('smollm-tools.jinja'), 'n-predict': 256 }),
  };
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const { stop } = await startService([program, '--jinja', ...args], {
    env: process.env,
    isReady: async () => (await fetch(`http://127.0.0.1:${port}/health`)).ok,
    limitMs: 180_000,
  });
  const variables = {
    SKILLBOOK_MODEL: `${id}@llamacpp`,
    SKILLBOOK_LLAMACPP_URL: `http://127.0.0.1:${port}/v1`,
    TEST_GGUF: model,
  };
  return { variables, stop };
}
