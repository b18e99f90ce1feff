import * as fc from 'fast-check';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { searchOf } from '../../../src-main/api/commands/search.ts';
import { writeFiles } from '../../support/folders.ts';
import { startHarness } from '../../support/harness.ts';
import { skillText } from '../library/fixtures.ts';
import { startHub } from './hub.ts';
import { names, SKILLS } from './skills.ts';

/** The built-in skills that speak of invoices. */
const STARTERS = ['receipts-to-expenses', 'reconcile-tables'];

async function start() {
  const hub = await startHub({});
  const harness = await startHarness(SKILLS, undefined, { env: { HF_ENDPOINT: hub.url } });
  const find = (request) => harness.invoke('search.find', request);
  return { hub, harness, find, found: async (request) => names((await find(request)).skills) };
}

test('words find a skill half typed, mistyped, by tag, by heading and across languages', async () => {
  const { found } = await start();
  const expected = {
    reci: 'meal-planner',
    recpies: 'meal-planner',
    'ovredue invioces': 'invoice-chase',
    'unpaid bills': 'invoice-chase',
    ＲＵＳＴ: 'code-audit',
    roses: 'garden',
    我想看看打卡: 'kaoqin',
    attendance: 'kaoqin',
    催一下逾期的发票: 'invoice-chase',
    'Invoice-Wipe ': 'invoice-wipe',
  };
  for (const [query, name] of Object.entries(expected)) expect((await found({ query }))[0], query).toBe(name);
  expect(await found({ query: 'zzqqxx' })).toEqual([]);
});

test('any text at all is a query', async () => {
  const { find } = await start();
  const piece = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('"', '*', ' OR ', 'name:', '发票', 'invoice'));
  const property = fc.asyncProperty(fc.array(piece), async (pieces) => {
    const { skills, total } = await find({ query: pieces.join(''), limit: 100 });
    expect(new Set(names(skills)).size).toBe(total);
  });
  await fc.assert(property, { seed: 5, numRuns: 100 });
});

test('filters narrow the results, and facets count what each choice would give', async () => {
  const { find, found } = await start();
  const { skills, total, facets } = await find({ query: 'invoice', category: 'Finance', type: 'custom', limit: 1 });
  expect([skills.length, total]).toEqual([1, 2]);
  expect(facets).toMatchObject({
    category: [
      { value: 'finance', count: 2 },
      { value: 'data', count: 1 },
    ],
    tags: [
      { value: 'letters', count: 1 },
      { value: 'money', count: 1 },
    ],
    type: [{ value: 'custom', count: 2 }],
  });
  expect(await found({ tags: ['money'] })).toEqual(['invoice-chase', 'invoice-wipe']);
  expect(await found({ tags: ['money'], offset: 1 })).toEqual(['invoice-wipe']);
  expect(await found({ tags: ['MONEY', 'letters'] })).toEqual(['invoice-chase']);
  expect((await found({ query: 'invoice', type: 'builtin' })).sort()).toEqual(STARTERS);
});

test('readiness is checked behind the answer', async () => {
  const { find, found } = await start();
  const request = { query: 'invoice', type: 'custom', readiness: 'needs-setup' };
  expect(await find(request)).toMatchObject({ skills: [], pending: true });
  await expect.poll(() => find(request)).toMatchObject({ skills: [{ name: 'invoice-upload' }], pending: false });
  expect((await find(request)).facets.readiness).toEqual([
    { value: 'ready', count: 2 },
    { value: 'broken', count: 1 },
    { value: 'needs-setup', count: 1 },
  ]);
  expect(await found({ query: 'roses', readiness: 'ready', wait: true })).toEqual(['garden']);
});

test('favourites last, and recents follow the runs', async () => {
  const { harness, find, found } = await start();
  const mark = (id, favourite) => harness.invoke('search.favourite', { id, favourite });
  await Promise.all([mark('garden', true), mark('kaoqin', true), mark('code-audit', true)]);
  await mark('kaoqin', false);
  for (const skill of ['garden', 'meal-planner']) await harness.run(skill);
  await harness.restart();
  expect(await found({ only: 'favourites' })).toEqual(['code-audit', 'garden']);
  expect((await find({ only: 'recents' })).skills).toMatchObject([
    { name: 'meal-planner', favourite: false, lastRunAt: expect.any(Number) },
    { name: 'garden', favourite: true },
  ]);
});

test('follows the library, and lists it only when it has changed', async () => {
  const { harness, found } = await start();
  const { library } = harness.runtime;
  const { list } = library;
  let listings = 0;
  library.list = (options) => (listings++, list(options));
  for (const query of ['ro', 'ros', 'rose']) expect(await found({ query })).toContain('garden');
  expect(listings).toBe(1);
  rmSync(join(harness.home, 'skills/garden'), { recursive: true });
  writeFiles(join(harness.home, 'skills'), { 'florist.md': skillText('florist', 'Order roses.') });
  expect(await found({ query: 'roses' })).toEqual(['florist']);
});

test('an agent is offered only what it may use, and starts no download', async () => {
  const { harness, hub } = await start();
  const { search } = await searchOf(harness.runtime);
  expect(names(await search('invoice', { forModel: true })).sort()).toEqual([
    'invoice-chase',
    'invoice-upload',
    ...STARTERS,
  ]);
  expect(await search('invoice', { limit: 3 })).toHaveLength(3);
  expect(await harness.invoke('search.status')).toMatchObject({ state: 'absent', bytes: { received: 0 } });
  expect(hub.requests).toEqual([]);
});

test('a failed download is reported, and words still work', async () => {
  const { harness, found } = await start();
  await expect(harness.invoke('search.setUp')).rejects.toMatchObject({ code: 'download-failed' });
  expect(await harness.invoke('search.status')).toMatchObject({
    state: 'failed',
    failure: { code: 'download-failed' },
  });
  expect(await found({ query: 'roses' })).toEqual(['garden']);
  await expect(harness.invoke('search.setMirror', { address: 'ftp://x' })).rejects.toMatchObject({
    code: 'bad-mirror',
  });
});
