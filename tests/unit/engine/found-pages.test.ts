import { expect, test } from 'vitest';
import { agentSkill, startHarness } from '../../support/harness.ts';
import { call, calls, finish } from '../../support/scripted-model.ts';
import { json, serve } from '../models/support.ts';

const FOUND = ['https://a.example/news', 'https://b.example/', 'http://router.local/'];

test('one answer covers the pages that a search found, but no changed address and none on the local network', async () => {
  const fetched = [];
  const fetchPages = async (url) => (
    fetched.push(url),
    new Response('News', { headers: { 'content-type': 'text/plain' } })
  );
  const fetching = (...urls) => calls(...urls.map((url) => call('fetch_page', { url })));
  const turns = [
    calls(call('web_search', { query: 'news' })),
    fetching(...FOUND, 'https://a.example/news?secret=1'),
    finish('Read.'),
  ];
  const harness = await startHarness({ 'brief.md': agentSkill('brief') }, { brief: turns }, { fetchPages });
  const search = await serve({ '/search': json({ results: FOUND.map((url) => ({ url, title: 'News' })) }) });
  await harness.invoke('webSearch.choose', { choice: 'searxng', address: `${search.origin}/search` });

  for (const isFirst of [true, false]) {
    const id = await harness.start('brief');
    if (isFirst)
      expect((await harness.answer('grant', 'approved', undefined, { always: true })).title).toContain(
        'its web searches find',
      );
    expect((await harness.answer('grant', 'rejected')).title).toBe('brief wants to reach router.local');
    expect((await harness.answer('grant', 'rejected')).title).toBe('brief wants to reach a.example');
    await harness.ended(id);
    expect(fetched.splice(0)).toEqual(FOUND.slice(0, 2));
  }
});
