import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { isPrivate, readAddress } from '../../../src-main/models/address.ts';
import { costOf, createModel, modelFromEnvironment } from '../../../src-main/models/index.ts';
import {
  callsTool,
  catalogue,
  deadAddress,
  fails,
  failure,
  json,
  KEY,
  request,
  says,
  serve,
  viewOf,
} from './support.ts';

const CHAT = '/v1/chat/completions';
const DEFAULT = { makeDefault: true };
const list = (...data) => json({ data });

describe('what people paste', () => {
  test.each([
    [' "localhost:8080" ', 'http://localhost:8080/v1'],
    ['192.168.1.20:8000/v1/', 'http://192.168.1.20:8000/v1'],
    ['http://0.0.0.0:8000', 'http://127.0.0.1:8000/v1'],
    ['[::1]:8000', 'http://[::1]:8000/v1'],
    ['api.example.com', 'https://api.example.com/v1'],
    ['“HTTPS://API.example.com/openai/v1/chat/completions”\n', 'https://api.example.com/openai/v1'],
    ['https://example.com/v1beta/openai/', 'https://example.com/v1beta/openai'],
    ['https://example.com/chat/completions?api-version=2', 'https://example.com?api-version=2'],
  ])('%j is %s', (pasted, address) => expect(readAddress(pasted)[0]).toBe(address));

  test.each([
    'file:///models',
    'ftp://example.com',
    'my server',
    'https://me:secret@example.com',
    'example.com/v1?key=secret',
  ])('%s is refused without being quoted', (pasted) =>
    expect(() => readAddress(pasted)).toThrow(/^That (is not a server address|address holds a password)(?!.*secret)/),
  );

  test('private hosts are told from public ones', () => {
    const hosts = [
      'localhost',
      '10.1.2.3',
      '172.31.0.1',
      '[fd00::1]',
      'studio.local',
      'nas',
      '172.32.0.1',
      '10.example.com',
      'localhost.example.com',
    ];
    expect(hosts.filter((host) => isPrivate(new URL(`http://${host}`)))).toEqual(hosts.slice(0, 6));
  });

  test.each([
    ` ${KEY}\n`,
    `"${KEY}"`,
    `Bearer ${KEY}`,
    `export OPENAI_API_KEY='${KEY}'`,
    `\u200b${KEY.slice(0, 9)}\r\n${KEY.slice(9)}`,
  ])('the key in %j is found', async (key) => {
    const server = await serve({ '/v1/models': list() });
    await (await catalogue()).models.listModels({ provider: 'custom', baseUrl: server.url, key });
    expect(server.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  });

  test('a masked key is refused', async () => {
    const { models } = await catalogue();
    expect(
      (await failure(models.listModels({ provider: 'custom', baseUrl: await deadAddress(), key: 'sk-…••••' }))).code,
    ).toBe('bad-key');
  });

  test.each([
    ['', '/chat/completions'],
    ['/api', '/api/v1/chat/completions'],
    ['/v1?v=2', CHAT],
  ])('%j reaches a server at %s', async (path, real) => {
    const server = await serve({ [real]: says('ok') });
    const model = await modelFromEnvironment({ SKILLBOOK_MODEL: 'm@custom', SKILLBOOK_BASE_URL: server.origin + path });
    expect((await model.complete(request())).message.content).toBe('ok');
    expect(server.requests.at(-1).search).toBe(path.includes('?') ? '?v=2' : '');
  });
});

describe('connecting', () => {
  test('proves one tool call, then saves; resolving a custom server asks it nothing', async () => {
    const server = await serve({
      [CHAT]: callsTool,
      '/v1/models': list({ id: 'm', max_model_len: 9000 }, { id: 'other' }),
    });
    const { models, home } = await catalogue();
    expect((await failure(models.resolve())).code).toBe('no-model');
    const view = await models.connect({ provider: 'custom', baseUrl: server.origin }, 'm', DEFAULT);
    expect(view).toMatchObject({ connected: true, baseUrl: server.url, keySource: 'none', model: 'm' });
    expect(server.sent()).toHaveLength(1);
    expect(server.sent()[0].body.tools).toHaveLength(1);
    expect(server.sent()[0].body.tools[0].function.parameters.required).toBeUndefined();

    const asked = server.requests.length;
    const later = (await catalogue({}, { home })).models;
    expect(await later.resolve()).toMatchObject({ ref: 'm@custom', contextTokens: 9000 });
    expect((await later.resolve('other')).ref).toBe('other@custom');
    for (const ref of ['sonnet', 'm@openai', 'm@ollama'])
      expect((await failure(later.resolve(ref))).code).toBe('no-model');
    expect(server.requests).toHaveLength(asked);

    await models.setDefault('other');
    expect((await later.resolve()).ref).toBe('other@custom');
    await models.disconnect('custom');
    expect((await failure(later.resolve())).code).toBe('no-model');
  });

  test('a server with no list connects with a typed name', async () => {
    const connection = { provider: 'custom', baseUrl: (await serve({ [CHAT]: callsTool })).url };
    const { models } = await catalogue();
    expect(await models.listModels(connection)).toEqual([]);
    await models.connect(connection, ' claude@2026 ', DEFAULT);
    expect((await models.resolve()).ref).toBe('claude@2026@custom');
  });

  test('each failure has its own message, and saves nothing', async () => {
    const replies = [fails(401, 'No'), fails(402, 'No'), says('Ready!'), fails(404, 'The model m does not exist')];
    const [{ url }, { models }] = await Promise.all([serve({ [CHAT]: replies }), catalogue()]);
    const errors = [];
    for (const baseUrl of [url, url, url, url, await deadAddress()]) {
      errors.push(await failure(models.connect({ provider: 'custom', baseUrl, key: KEY }, 'm', DEFAULT)));
    }
    expect(errors.map(({ code }) => code)).toEqual([
      'bad-key',
      'no-credit',
      'no-tools',
      'unknown-model',
      'unreachable',
    ]);
    expect(new Set(errors.map(({ message }) => message)).size).toBe(5);
    expect((await viewOf(models, 'custom')).connected).toBe(false);
  });

  test("OpenRouter's key is checked apart from its public list, which gives prices and limits", async () => {
    const pricing = { prompt: '0.000003', completion: '0.000015', input_cache_read: '0.0000003' };
    const server = await serve({
      '/v1/key': (response, { headers }) =>
        (headers.authorization.endsWith(KEY) ? json({ data: { limit_remaining: 0 } }) : fails(401, 'No'))(response),
      '/v1/models': list(
        {
          id: 'a/b',
          name: 'B',
          context_length: 99_000,
          supported_parameters: ['tools'],
          top_provider: { max_completion_tokens: 500 },
          pricing,
        },
        { id: 'a/router', supported_parameters: [], pricing: { prompt: '-1', completion: '-1' } },
      ),
    });
    const { models } = await catalogue({ SKILLBOOK_OPENROUTER_URL: server.url, OPENROUTER_API_KEY: KEY });
    expect((await failure(models.listModels({ provider: 'openrouter', key: 'wrong' }))).code).toBe('bad-key');
    const price = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3, source: 'provider' };
    expect(await models.listModels({ provider: 'openrouter' })).toMatchObject([
      { id: 'a/b', name: 'B', contextTokens: 99_000, tools: true, price },
      { id: 'a/router', tools: false, price: { source: 'assumed' } },
    ]);
    const model = await models.resolve('a/b');
    expect([model.ref, model.maxOutputTokens, model.price(1)]).toEqual(['a/b@openrouter', 500, price]);
  });

  test("Gemini's ids lose their prefix, and Anthropic's list gets its own header", async () => {
    const server = await serve({
      '/v1/models': list({ id: 'models/gemini-2.5-flash' }, { id: 'models/gemini-embedding-001' }),
    });
    const { models } = await catalogue({ SKILLBOOK_GEMINI_URL: server.url, SKILLBOOK_ANTHROPIC_URL: server.url });
    expect(await models.listModels({ provider: 'gemini', key: KEY })).toMatchObject([
      { id: 'gemini-2.5-flash', price: { source: 'library' } },
    ]);
    await models.listModels({ provider: 'anthropic', key: KEY });
    expect(server.requests[1].headers).toMatchObject({ 'x-api-key': KEY, 'anthropic-version': '2023-06-01' });
  });
});

describe('the environment', () => {
  test('wins over saved settings, unless empty', async () => {
    const [saved, given] = await Promise.all([serve({ [CHAT]: callsTool }), serve({ [CHAT]: says('given') })]);
    const { models, home } = await catalogue({ SKILLBOOK_MODEL: '', SKILLBOOK_BASE_URL: ' ', OPENAI_API_KEY: '' });
    await models.connect({ provider: 'custom', baseUrl: saved.url }, 'saved', DEFAULT);
    expect(await models.overview()).toMatchObject({ defaultModel: 'saved@custom', defaultFromEnvironment: false });
    expect((await viewOf(models, 'openai')).connected).toBe(false);

    const env = { SKILLBOOK_MODEL: '@cf/m@Custom', SKILLBOOK_BASE_URL: given.url, SKILLBOOK_API_KEY: KEY };
    const overridden = (await catalogue(env, { home })).models;
    await (await overridden.resolve()).complete(request());
    expect(given.sent()).toMatchObject([{ body: { model: '@cf/m' }, headers: { authorization: `Bearer ${KEY}` } }]);
    expect(JSON.stringify(await overridden.overview())).not.toContain(KEY);
    expect((await viewOf(overridden, 'custom')).keySource).toBe('environment');
  });

  test('its key does not follow an edited address', async () => {
    const [first, second] = await Promise.all([serve({ [CHAT]: callsTool }), serve({ [CHAT]: callsTool })]);
    const { models } = await catalogue({
      SKILLBOOK_API_KEY: KEY,
      DEEPSEEK_API_KEY: KEY,
      SKILLBOOK_DEEPSEEK_URL: first.url,
    });
    for (const { url } of [first, second]) {
      await models.connect({ provider: 'custom', baseUrl: url }, 'm', DEFAULT);
      await (await models.resolve()).complete(request());
    }
    expect((await failure(models.listModels({ provider: 'deepseek', baseUrl: second.url }))).code).toBe('bad-key');
    expect(first.requests.every(({ headers }) => headers.authorization === `Bearer ${KEY}`)).toBe(true);
    expect(JSON.stringify(second.requests)).not.toContain(KEY);
  });

  test.each([
    [{}, 'Set SKILLBOOK_MODEL'],
    [{ SKILLBOOK_MODEL: 'gpt-5@opnai' }, 'names no provider'],
    [{ SKILLBOOK_MODEL: 'gpt-5@openai' }, 'OPENAI_API_KEY'],
    [{ SKILLBOOK_MODEL: 'm@custom' }, 'SKILLBOOK_BASE_URL'],
  ])('%j says what is missing', async (env, words) => {
    expect(await failure(modelFromEnvironment(env))).toMatchObject({
      code: 'no-model',
      message: expect.stringContaining(words),
    });
  });

  test('a mistake in one variable leaves the other providers in view', async () => {
    const { models } = await catalogue({ SKILLBOOK_BASE_URL: 'my server' });
    expect((await models.overview()).providers).toHaveLength(10);
    expect((await failure(models.resolve('m@custom'))).message).toContain('SKILLBOOK_BASE_URL');
  });
});

describe('prices', () => {
  test('edited beats the library, which beats the assumed rate', async () => {
    const { url } = await serve();
    const { models } = await catalogue({ SKILLBOOK_ANTHROPIC_URL: url, ANTHROPIC_API_KEY: KEY });
    const model = await models.resolve('claude-sonnet-4-5@anthropic');
    expect(model.price(1000)).toEqual({ input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75, source: 'library' });
    expect([model.price(250_000).input, model.contextTokens]).toEqual([6, 200_000]);
    expect((await models.resolve('unheard-of@anthropic')).price(1)).toMatchObject({
      input: 15,
      output: 75,
      source: 'assumed',
    });

    const rates = { input: 1, output: 2, cacheRead: 0, cacheWrite: 1 };
    await Promise.all([models.setPrice(model.ref, rates), models.setPrice('m@custom', rates)]);
    expect(model.price(1)).toEqual({ ...rates, source: 'edited' });
    await models.setPrice(model.ref, null);
    expect(model.price(1).source).toBe('library');
    expect((await models.overview()).editedPrices).toEqual({ 'm@custom': rates });
    expect((await failure(models.setPrice(model.ref, { ...rates, input: -1 }))).code).toBe('bad-price');
  });

  test('a custom server is free only on a private address', () => {
    const source = (baseUrl) => createModel({ provider: 'custom', model: 'm', baseUrl, env: {} }).price(1).source;
    expect(['localhost:8000', '192.168.1.4', 'models.example.test'].map(source)).toEqual(['local', 'local', 'assumed']);
  });

  test("cached tokens have their own rates, and the provider's figure wins", () => {
    const usage = { inputTokens: 1e6, outputTokens: 1e5, cacheReadTokens: 6e5, cacheWriteTokens: 2e5 };
    const rates = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };
    expect(costOf(usage, rates)).toBeCloseTo(0.6 + 0.18 + 0.75 + 1.5);
    expect(costOf({ ...usage, costUsd: 0 }, rates)).toBe(0);
  });
});

describe('signing in to OpenRouter', () => {
  const callbackOf = (url) => new URL(url).searchParams.get('callback_url');
  const { signal } = new AbortController();

  test('trades the code and verifier for a key, and takes no code on another path', async () => {
    const server = await serve({ '/api/v1/auth/keys': json({ key: KEY }), '/api/v1/chat/completions': says('ok') });
    const { models } = await catalogue({ SKILLBOOK_OPENROUTER_URL: `${server.origin}/api/v1` });
    let opened;
    const browser = async (url) => {
      opened = new URL(url);
      expect((await fetch(new URL('/?code=forged', callbackOf(url)))).status).toBe(404);
      await fetch(`${callbackOf(url)}?code=granted`);
    };
    expect(await models.signIn(browser, signal)).toBeUndefined();

    const { code, code_verifier, code_challenge_method } = server.requests[0].body;
    expect([opened.pathname, code, code_challenge_method]).toEqual(['/auth', 'granted', 'S256']);
    expect(opened.searchParams.get('code_challenge')).toBe(
      createHash('sha256').update(code_verifier).digest('base64url'),
    );
    await (await models.resolve('m@openrouter')).complete(request());
    expect(server.sent()[0].headers.authorization).toBe(`Bearer ${KEY}`);
    await expect(fetch(callbackOf(opened))).rejects.toThrow();
  });

  test('an expired code, a refusal and cancelling save nothing', async () => {
    const { url } = await serve({ '/v1/auth/keys': fails(403, 'Invalid code') });
    const { models } = await catalogue({ SKILLBOOK_OPENROUTER_URL: url });
    for (const query of ['?code=old', '']) {
      const browser = (opened) => fetch(callbackOf(opened) + query);
      expect((await failure(models.signIn(browser, signal))).code).toBe('sign-in-failed');
    }
    const controller = new AbortController();
    expect(await failure(models.signIn(async () => controller.abort('stop'), controller.signal))).toBe('stop');
    expect((await viewOf(models, 'openrouter')).connected).toBe(false);
  });
});
