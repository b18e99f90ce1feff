import { variable } from '../environment.ts';
import { positive } from '../json.ts';
import type { Server } from '../server.ts';
import type { Facts, Provider } from './provider.ts';

/** Ollama's own default can be 4,096, which no skill fits in; much more than this does not fit in a laptop. */
const USUAL_CONTEXT_TOKENS = 32_768;

interface Listed {
  models?: { name: string; context_length?: number }[] | null;
}

interface Shown {
  capabilities?: string[];
  parameters?: string;
  model_info?: Record<string, unknown>;
}

const models = (server: Server, path: string) =>
  server.lookUp(path, (body: Listed) =>
    body.models === null || Array.isArray(body.models) ? (body.models ?? []) : undefined,
  );

const loadedModels = (server: Server) => models(server, '../api/ps').catch(() => []);

async function show(server: Server, id: string, loaded: NonNullable<Listed['models']>) {
  const shown = await server.lookUp('../api/show', (body: Shown) => body, { model: id });
  const trained = positive(shown.model_info?.[`${shown.model_info['general.architecture']}.context_length`]);
  const chosen = /^num_ctx\s+(\d+)/m.exec(shown.parameters ?? '')?.[1] ?? variable(server.env, 'OLLAMA_CONTEXT_LENGTH');
  // Asking for less than is loaded would only load the model again.
  const running = loaded.find(({ name }) => name === id || name === `${id}:latest`)?.context_length ?? 0;
  const wanted = positive(Number(chosen)) ?? Math.max(running, USUAL_CONTEXT_TOKENS);
  const facts: Facts = {
    id,
    contextTokens: Math.min(wanted, trained ?? wanted),
    tools: shown.capabilities?.includes('tools'),
    sees: shown.capabilities?.includes('vision'),
  };
  return shown.capabilities?.includes('completion') === false ? undefined : facts;
}

export const ollama: Provider = {
  id: 'ollama',
  name: 'Ollama',
  local: true,
  addresses: ['http://127.0.0.1:11434/v1'],
  keyVariables: [],
  getUrl: 'https://ollama.com/download',
  async list(server) {
    const [installed, loaded] = await Promise.all([models(server, '../api/tags'), loadedModels(server)]);
    const shown = await Promise.all(
      installed.map(({ name }) => show(server, name, loaded).catch(() => ({ id: name }))),
    );
    return shown.filter((facts) => facts !== undefined);
  },
  describe: async (server, id) => show(server, id, await loadedModels(server)),
  wire: async (target) => (await import('../wires/ollama.ts')).ollamaWire(target, USUAL_CONTEXT_TOKENS),
};
