import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { invokerFor } from '../../../src-main/api/invoke.ts';
import { Runtime } from '../../../src-main/api/runtime.ts';
import { unload } from '../../../src-main/models/embedded/host.ts';
import { bestOffer } from '../../../src-main/models/embedded/offers.ts';
import { createModel } from '../../../src-main/models/index.ts';
import { tempFolder } from '../../support/folders.ts';
import { startModelHub } from '../../support/model-hub.ts';
import { tinyGguf } from '../../support/tiny-gguf.ts';
import { after, failure, request, tool, user } from './support.ts';

const tiny = tinyGguf({ favourite: 'a' });
const files = tempFolder({
  'tiny.gguf': tiny,
  'random.gguf': tinyGguf(),
  'cut.gguf': tiny.subarray(0, 30_000),
  'notes.gguf': 'Not a model',
});
const env = { SKILLBOOK_HOME: tempFolder(), SKILLBOOK_MODEL_THREADS: '1', SKILLBOOK_MODEL_SEED: '2027' };
const modelOf = (name, timing) => createModel({ provider: 'embedded', model: join(files, name), env, timing });

/** The ids of this process's own children that hold a model. */
const workers = () =>
  execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, parent, ...command]) => Number(parent) === process.pid && /inference\.worker/.test(command.join(' ')))
    .map(([id]) => Number(id));

afterAll(() => unload());

test('the recommended model follows the memory that a computer reports', () => {
  const ids = [2, 7.6, 15.4, 24, 31].map((gb) => bestOffer(gb * 2 ** 30).id);
  expect(ids).toEqual(['qwen3-1.7b', 'qwen3-4b', 'qwen3-8b', 'qwen3-8b', 'qwen3-30b-a3b']);
});

test('even random weights write calls that fit their schemas', { timeout: 180_000 }, async () => {
  const word = z.string().max(3);
  const schemas = {
    'odd "name"': z.strictObject({ only: z.enum(['é', 'a\\b']), maybe: z.boolean().optional() }),
    nested: z.strictObject({
      first: word.optional(),
      score: z.number().min(0).max(1),
      rows: z
        .array(z.strictObject({ size: z.int().min(-2).max(5), note: word.nullable() }))
        .min(1)
        .max(2),
    }),
    optional: z.strictObject({ a: z.literal(1).optional(), b: z.union([word, z.null()]).optional() }),
  };
  const model = modelOf('random.gguf');
  const seen = new Set();
  for (const [name, schema] of Object.entries(schemas)) {
    const tools = [tool(name, z.toJSONSchema(schema))];
    for (let round = 0; round < 10; round++) {
      const { message, cutOff } = await model.complete(request({ tools, mustCallTool: true }));
      expect({ cutOff, content: message.content }).toEqual({ cutOff: false, content: '' });
      const [call] = message.toolCalls;
      expect(call.name).toBe(name);
      seen.add(Object.keys(schema.parse(JSON.parse(call.arguments))).length);
    }
  }
  // Optional members were both left out and written.
  expect(seen.size).toBeGreaterThan(2);
});

test('a tool that has twice given the same answer to the same call cannot be called next', async () => {
  const call = { id: 'c', name: 'read', arguments: '{}' };
  const round = after({ role: 'assistant', content: '', toolCalls: [call] }).messages.slice(1);
  const asked = request({ messages: [user('Hi'), ...round, ...round], mustCallTool: true });
  const names = new Set();
  for (let turn = 0; turn < 5; turn++)
    names.add((await modelOf('random.gguf').complete(asked)).message.toolCalls[0].name);
  expect([...names]).toEqual(['write']);
});

describe.skipIf(process.platform === 'win32')('the process that holds a model', { timeout: 180_000 }, () => {
  const tools = [tool('note', z.toJSONSchema(z.object({ text: z.string(), more: z.array(z.string()) })))];

  test('ends a string that loops, counts its tokens, and reuses what it has read', async () => {
    const model = modelOf('tiny.gguf');
    const first = await model.complete(request({ tools, mustCallTool: true }));
    expect(JSON.parse(first.message.toolCalls[0].arguments).text).toMatch(/^a{100,200}$/);
    expect(first).toMatchObject({ cutOff: false, usage: { cacheReadTokens: 0 } });
    expect(first.usage.outputTokens).toBeGreaterThan(100);
    expect(model).toMatchObject({ contextTokens: 16_384, sees: false });
    expect(model.price(0)).toMatchObject({ input: 0, output: 0 });

    const deltas = [];
    const onDelta = (_, text) => deltas.push(text);
    const second = await model.complete(request({ tools, ...after(first.message), maxOutputTokens: 5, onDelta }));
    expect(second).toMatchObject({ cutOff: true, message: { content: 'aaaaa' } });
    expect(deltas).toHaveLength(5);
    expect(second.usage.cacheReadTokens).toBeGreaterThan(first.usage.inputTokens);
    expect(workers()).toHaveLength(1);
  });

  test('outlives a cancelled reply and a prompt that is too long', async () => {
    const model = modelOf('tiny.gguf');
    await model.complete(request({ maxOutputTokens: 1 }));
    const before = workers();
    const stop = new AbortController();
    const onDelta = () => stop.abort(new Error('Stopped'));
    await expect(model.complete(request({ signal: stop.signal, onDelta }))).rejects.toThrow('Stopped');
    const long = request({ messages: [user('x'.repeat(17_000))] });
    expect(await failure(model.complete(long))).toMatchObject({ code: 'context-full' });
    expect((await model.complete(request({ maxOutputTokens: 2 }))).message.content).toBe('aa');
    expect(workers()).toEqual(before);
  });

  test('is a clear error when it dies, starts again, and ends when idle', async () => {
    const model = modelOf('tiny.gguf', { unloadAfter: 50 });
    await modelOf('tiny.gguf').complete(request({ maxOutputTokens: 1 }));
    const [worker] = workers();
    process.kill(worker, 'SIGSTOP');
    const dying = failure(model.complete(request()));
    setTimeout(() => process.kill(worker, 'SIGKILL'), 300);
    expect(await dying).toMatchObject({ code: 'cannot-run', message: expect.stringContaining('memory') });
    expect((await model.complete(request({ maxOutputTokens: 2 }))).message.content).toBe('aa');
    await expect.poll(workers).toEqual([]);
  });
});

describe('getting a model', { timeout: 180_000 }, () => {
  const id = 'qwen3-4b';

  async function setUp() {
    const hub = await startModelHub(join(files, 'tiny.gguf'));
    const home = tempFolder();
    const open = () => Runtime.open({ origin: 'cli', env: { ...env, SKILLBOOK_HOME: home, HF_ENDPOINT: hub.url } });
    let runtime = await open();
    onTestFinished(() => runtime.close().finally(hub.close));
    const invoke = (name, input = {}) => invokerFor(runtime, 'cli')(name, input);
    return {
      hub,
      invoke,
      place: join(home, 'models', `${id}.gguf`),
      download: () => invoke('embedded.download', { id, makeDefault: true }),
      status: async () => (await invoke('embedded.list')).find((model) => model.id === id),
      restart: () => runtime.close().then(async () => (runtime = await open())),
    };
  }

  test('a download carries on after a restart, becomes the default, and can be deleted', async () => {
    const { hub, invoke, place, download, status, restart } = await setUp();
    hub.stopAt = 20_000;
    const first = failure(download());
    await expect.poll(status).toMatchObject({ state: 'downloading', bytes: { received: 20_000, total: tiny.length } });
    await restart();
    expect(await first).toMatchObject({ code: 'cancelled' });
    expect(await status()).toMatchObject({ state: 'paused', bytes: { received: 20_000 } });

    hub.stopAt = undefined;
    await download();
    expect(hub.starts).toEqual([0, 20_000]);
    expect(readFileSync(place).equals(tiny)).toBe(true);
    expect(await invoke('models.overview')).toMatchObject({ defaultModel: `${id}@embedded` });

    await invoke('embedded.remove', { id });
    expect(existsSync(place)).toBe(false);
    expect((await invoke('models.overview')).defaultModel).toBeUndefined();
  });

  test.each([
    ['a wrong checksum', { oid: '0'.repeat(64) }, 'download-damaged', [0]],
    ['no checksum', { oid: undefined }, 'download-failed', []],
    ['more than the disk holds', { size: 1e16 }, 'disk-full', []],
  ])('a hub that lists %s leaves nothing behind', async (_, lfs, code, starts) => {
    const { hub, download, status } = await setUp();
    Object.assign(hub.lfs, lfs);
    expect(await failure(download())).toMatchObject({ code });
    expect(await status()).toMatchObject({ state: 'absent', failure: { code } });
    expect(hub.starts).toEqual(starts);
  });

  test('a file of one’s own is checked, used where it lies, and never deleted', async () => {
    const { invoke } = await setUp();
    const add = (path) => invoke('embedded.add', { path, makeDefault: true });
    const own = async () => (await invoke('embedded.list')).filter(({ path }) => path);
    await expect(add(join(files, 'notes.gguf'))).rejects.toThrow('notes.gguf is not a model in the GGUF format');
    await expect(add(files)).rejects.toThrow('is not a model');
    await expect(add(join(files, 'cut.gguf'))).rejects.toThrow('cut.gguf cannot be loaded');
    expect(await own()).toEqual([]);

    const path = join(tempFolder({ 'My model (1).GGUF': tiny }), 'My model (1).GGUF');
    const added = await add(path);
    expect(await own()).toMatchObject([{ id: added, state: 'ready', path }]);
    await invoke('embedded.remove', { id: added });
    expect(await own()).toEqual([]);
    rmSync(path);
    await expect(add(path)).rejects.toThrow('cannot be opened');
  });
});
