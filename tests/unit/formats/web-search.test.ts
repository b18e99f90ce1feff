import { describe, expect, test } from 'vitest';
import { web_search } from '../../../src-main/engine/tools/web-search.ts';
import { Budget } from '../../../src-main/engine/budget.ts';
import { addUsage, NO_USAGE } from '../../../src-main/engine/usage.ts';
import { createWebSearch } from '../../../src-main/models/web-search/index.ts';
import { catalogue, fails, json, KEY, serve } from '../models/support.ts';

const page = { url: 'https://a.example/', title: 'A' };
const { signal } = new AbortController();

async function open(env = {}) {
  const { store, models } = await catalogue(env);
  return { store, web: createWebSearch({ store, env, models }), again: () => createWebSearch({ store, env, models }) };
}

async function hosted(provider, path, reply) {
  const server = await serve({ [path]: json(reply) });
  const name = provider.toUpperCase();
  const env = { SKILLBOOK_MODEL: `m@${provider}`, [`SKILLBOOK_${name}_URL`]: server.url, [`${name}_API_KEY`]: KEY };
  return { server, ...(await open(env)) };
}

const ROUTED = {
  choices: [{ message: { content: 'Found.', annotations: [{ type: 'url_citation', url_citation: page }] } }],
  usage: { prompt_tokens: 1000, completion_tokens: 100, cost: 0.03 },
};

describe("the provider's own search", () => {
  const usage = { input_tokens: 1000, output_tokens: 100 };
  const output = [{ type: 'web_search_call' }, { type: 'message', content: [{ text: 'Found.', annotations: [page] }] }];
  const content = [
    { type: 'web_search_tool_result', content: [page] },
    { type: 'text', text: 'Found.' },
  ];
  test.each([
    ['openrouter', '/v1/chat/completions', ROUTED, 'openrouter:web_search', 0.03],
    ['openai', '/v1/responses', { output, usage }, 'web_search', 0.0475],
    [
      'anthropic',
      '/v1/messages',
      { content, usage: { ...usage, server_tool_use: { web_search_requests: 1 } } },
      'web_search_20250305',
      0.0325,
    ],
  ])('%s', async (provider, path, reply, type, costUsd) => {
    const { web, server } = await hosted(provider, path, reply);
    expect(await web.ready()).toBe(true);
    const found = await (await web.searcher()).search('tides', signal);
    expect(found).toMatchObject({ hits: [page], summary: 'Found.', cost: { costUsd: expect.closeTo(costUsd, 6) } });
    expect(server.requests.at(-1).body).toMatchObject({ model: 'm', tools: [{ type }] });
    await web.choose({ choice: 'off' });
    await expect(web.searcher()).rejects.toMatchObject({ code: 'no-web-search' });
  });

  test('another provider has none', async () => {
    const { web } = await hosted('deepseek', '/', {});
    expect(await web.ready()).toBe(false);
    await expect(web.searcher()).rejects.toMatchObject({ code: 'no-web-search' });
  });

  test('parallel searches wait for room in the budget, and each is charged', async () => {
    const { web } = await hosted('openrouter', '/v1/chat/completions', ROUTED);
    const journal = { usage: NO_USAGE, last: () => undefined };
    const context = { journal, limits: { budgetUsd: 0.6, maxTokens: null }, webSearch: async () => web };
    const budget = new Budget({ context });
    const spent = [];
    const record = ({ usage }) => (journal.usage = addUsage(journal.usage, usage));
    const searcher = await web.searcher();
    web.searcher = async () => ({
      ...searcher,
      search: (...given) => (spent.push(journal.usage.costUsd), searcher.search(...given)),
    });
    const search = () =>
      web_search.run(
        { query: 'tides' },
        { context, tree: { budget, permissions: { found: new Set() } }, skill: {}, signal, record },
        'k',
      );
    const [{ text }] = await Promise.all([search(), search()]);
    expect(text).toBe('Found.\n\nA\nhttps://a.example/');
    expect([...spent, journal.usage.costUsd]).toEqual([0, 0.03, 0.06]);
  });
});

describe('a chosen service', () => {
  const results = [{ ...page, content: 'Text' }, { url: 'javascript:1' }];
  test.each([
    ['brave', '/res/v1/web/search', { web: { results } }, { 'x-subscription-token': KEY }],
    ['tavily', '/search', { results }, { authorization: `Bearer ${KEY}` }],
    ['searxng', '/search', { results }, {}],
  ])('%s', async (choice, path, reply, headers) => {
    const [server, { web, again, store }] = await Promise.all([serve({ [path]: json(reply) }), open()]);
    const settings = await web.choose({ choice, key: ` ${KEY}\n`, address: server.origin + path });
    try {
      expect(settings).toMatchObject({ ready: true, keySource: choice === 'searxng' ? 'none' : 'keychain' });
      expect(JSON.stringify([settings, store.all('SELECT * FROM settings')])).not.toContain(KEY);
      const { hits } = await (await again().searcher()).search('a&b=潮', signal);
      expect(hits).toEqual([{ ...page, snippet: 'Text' }]);
      const asked = server.requests.at(-1);
      expect(asked.headers).toMatchObject(headers);
      expect(asked.body.query ?? new URLSearchParams(asked.search).get('q')).toBe('a&b=潮');
    } finally {
      await web.choose({ choice: 'off' });
    }
  });

  test('a refused key is not saved, and a key goes to no other address', async () => {
    const [refusing, other] = await Promise.all([serve({ '/search': fails(401, 'No') }), serve()]);
    const { web } = await open({ TAVILY_API_KEY: KEY });
    await expect(web.choose({ choice: 'tavily', key: 'wrong', address: refusing.origin })).rejects.toThrow(
      'did not accept',
    );
    await expect(web.choose({ choice: 'tavily', address: other.origin })).rejects.toThrow('Paste your');
    expect([(await web.settings()).choice, other.requests]).toEqual(['provider', []]);
  });
});
