import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Tallies } from '../../../src-main/cli/tallies.ts';
import { code, end, flow, flowSkill, graph, llm, node, start, when } from '../../support/flow-builder.ts';
import { tempFolder, writeFiles } from '../../support/folders.ts';
import { startHarness } from '../../support/harness.ts';
import { answer } from '../../support/scripted-model.ts';

const DOUBLE = `export function main({ n }) {
  console.log('got', n);
  console.error('careful');
  if (n < 0) throw new Error('below zero');
  return { twice: n * 2 };
}`;

const receipts = flow(
  [
    start({ receipts: 'folder' }),
    node('each', 'for', {
      list_source: 'receipts',
      on_failure: 'continue',
      collect: 'amount',
      body: graph([
        llm('read', 'Amount of {{ item }}?', { amount: 'float' }, { files: ['item'], tools: 'none', retries: 1 }),
      ]),
    }),
    code('double', DOUBLE, { n: { type: 'float', source: 'each-output[0]' } }, { twice: 'float' }),
    when('large', 'twice', '>', '100'),
    node('confirm', 'ask', { question: 'Really?' }),
    end(),
  ],
  'start > each > double > large:if > confirm > end',
  'large:else > end',
);

/** A file says what the model answers at first, and then once it has been corrected. */
function reader({ task }) {
  const [, first, second] = /Says (\w+) (\w+)/.exec(task);
  return answer({ amount: task.includes('not accepted') ? second : first });
}

async function setUp() {
  const harness = await startHarness(flowSkill('receipts', receipts), reader);
  const folder = join(tempFolder(), 'March');
  writeFiles(folder, { 'a.txt': 'Says 4 4', 'b.txt': 'Says never never', 'c.txt': 'Says soon 9' });
  return { harness, folder, request: { skill: 'receipts', args: { receipts: folder } } };
}

const byName = (values) => Object.fromEntries(values.map(({ name, text }) => [name, text]));
const statesOf = ({ steps }) => Object.fromEntries(steps.map(({ node, state }) => [node, state]));

test('a run is traced through a breakpoint to its end, item by item, and told in its export', async () => {
  const { harness, request } = await setUp();
  const id = await harness.invoke('flows.debug', { ...request, breakpoints: ['double'] });
  const ask = (command, input) => harness.invoke(`flows.${command}`, { id, branch: 'root', ...input });
  const pause = await harness.request('choice');
  let trace = await ask('trace');
  expect(statesOf(trace)).toEqual({ start: 'done', each: 'done', read: 'done', double: 'paused' });
  expect(trace.questions).toMatchObject([{ request: pause.id, node: 'double', isPause: true }]);
  expect(trace.steps[1].tally).toEqual({ total: 3, done: 2, failed: 1, rejected: 0 });
  expect(trace.steps[2]).toMatchObject({ index: 2, label: 'March/c.txt', all: { done: 2, failed: 1, working: 0 } });
  const before = await ask('step', { node: 'double' });
  expect(before.tries).toEqual([]);
  expect(JSON.parse(byName(before.variables)['each-output'])).toEqual([4, 9]);

  expect(await ask('nextFailed', { loop: 'each', index: 2 })).toBe(1);
  expect(statesOf(await ask('trace', { item: { loop: 'each', index: 1 } })).read).toBe('failed');
  const mended = await ask('step', { node: 'read', loop: 'each', index: 2 });
  expect(mended.tries.map(({ error }) => error)).toEqual([expect.stringContaining('not "soon"'), undefined]);
  expect(byName(mended.produced)).toEqual({ amount: '9' });
  const among = ['root.0', 'root.1', 'root.2', 'root.3', 'root.4'];
  expect((await ask('refusals', { among })).map(({ child }) => child)).toEqual(['root.1', 'root.2', 'root.3']);

  // The trace keeps to the flow that ran.
  writeFiles(join(harness.home, 'skills'), flowSkill('receipts', flow([start(), end()])));
  await harness.answer('choice', 'answered', 'Next step');
  expect((await harness.answer('choice', 'answered', 'Continue')).title).toContain('large');
  await harness.ended(id);
  trace = await ask('trace');
  expect(statesOf(trace)).toMatchObject({ double: 'done', large: 'done', confirm: 'skipped', end: 'done' });
  expect((await ask('step', { node: 'double' })).tries).toMatchObject([
    { given: [{ name: 'n', text: '4' }], job: { stdout: 'got 4\n', stderr: 'careful\n' }, logs: [expect.any(String)] },
  ]);
  await harness.restart();
  expect(await ask('trace')).toEqual(trace);

  const out = await harness.invoke('runs.export', { id, folder: tempFolder() });
  expect(readFileSync(join(out, 'transcript.md'), 'utf8')).toMatch(
    /“read”, item 2: failed.*“each”: 2 of 3 done, 1 failed.*“double”: printed on stderr\n+```\ncareful.*“large”: done, by “else”/s,
  );
  const { turnLog, forkGroups } = JSON.parse(readFileSync(join(out, '_result.json'), 'utf8'));
  expect(turnLog[0]).toMatchObject({ toolName: 'read', assistantSnippet: '{"amount":"4"}' });
  expect(forkGroups[0].branches.map(({ branchId }) => branchId)).toEqual(among);
});

test('a long run is read once, its overview holds no values, and any item can be looked into', async () => {
  const body = graph([node('open', 'read', { path: '{{ file }}' })]);
  const long = flow([
    start({ all: 'list', file: 'file' }),
    node('each', 'for', { list_source: 'all', collect: 'index', parallel: 8, body }),
    end(),
  ]);
  const harness = await startHarness(flowSkill('long', long));
  const folder = tempFolder();
  writeFiles(folder, { 'a.txt': 'Some words.' });
  const all = Array.from({ length: 300 }, (_, index) => `row ${index}`).join('\n');
  const { id } = await harness.run('long', { args: { all, file: join(folder, 'a.txt') } });
  const place = { id, branch: 'root' };
  const trace = await harness.invoke('flows.trace', place);
  expect(trace.steps[2].all.done).toBe(300);
  expect(JSON.stringify(trace).length).toBeLessThan(1500);

  const reads = vi.spyOn(harness.runtime.store, 'all');
  expect(await harness.invoke('flows.trace', place)).toEqual(trace);
  expect(reads.mock.results.flatMap(({ value }) => value)).toEqual([]);
  for (const index of [0, 247, 252, 299]) {
    const { variables, produced } = await harness.invoke('flows.step', { ...place, node: 'open', loop: 'each', index });
    expect(byName(variables).item).toBe(`row ${index}`);
    expect(byName(produced)['open-output']).toContain('Some words.');
  }
});

test('one step runs alone, on the last run’s values or on typed ones', async () => {
  const { harness, folder, request } = await setUp();
  const formOf = async (input) =>
    (await harness.invoke('flows.stepForm', { skill: 'receipts', ...input })).map(({ field, last }) => [
      field.name,
      field.type,
      last,
    ]);
  async function alone(node, typed, from) {
    const { id, status } = await harness.ended(
      await harness.invoke('flows.runStep', { skill: 'receipts', node, typed, from }),
    );
    const { produced, error } = await harness.invoke('flows.step', { id, branch: 'root', node });
    return { status, error, ...byName(produced) };
  }
  expect(await formOf({ node: 'read' })).toEqual([['item', 'file', undefined]]);
  expect(await alone('read', { item: join(folder, 'a.txt') })).toMatchObject({ amount: '4' });
  expect(await harness.invoke('flows.lastRun', { skill: 'receipts' })).toBeUndefined();

  const { id } = await harness.run('receipts', request);
  expect(await formOf({ node: 'double' })).toEqual([['n', 'number', '4']]);
  expect(await alone('double', {})).toMatchObject({ twice: '8' });
  expect(await alone('double', { n: '-1,5' })).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('below zero'),
  });
  expect(await formOf({ node: 'read' })).toEqual([['item', 'file', 'March/c.txt']]);
  harness.model.requests.length = 0;
  expect(await alone('read', {}, { id, branch: 'root', index: 0 })).toMatchObject({ amount: '4' });
  expect(harness.model.requests).toHaveLength(1);

  await expect(alone('double', { n: 'many' })).rejects.toThrow('Type a number');
  await expect(alone('read', { item: join(folder, 'gone.txt') })).rejects.toThrow('There is no file');
  await expect(alone('each', {})).rejects.toThrow('without the steps around it');
});

test('the command line tells a loop by its tally, not by its items', () => {
  const tallies = new Tallies();
  const lines = Array.from({ length: 101 }, (_, done) => {
    const loop = { name: 'Files', tally: { total: 100, done, failed: 0, rejected: 0 }, estimateUsd: done && 0.4 };
    return tallies.news({ id: 'root', progress: { loop } }) ?? [];
  }).flat();
  expect(lines).toHaveLength(12);
  expect([lines[1], lines[11]]).toEqual(['Files: 1 of 100 done. About $0.40 for all 100', 'Files: 100 of 100 done']);
  const views = [
    { id: 'root.0', parent: 'root', forkKey: 'plan:1' },
    { id: 'root.1', parent: 'root', forkKey: 'each:1/0/run:1' },
    { id: 'root.1.0', parent: 'root.1', forkKey: '0.0' },
  ];
  expect(views.map((view) => tallies.covers(view))).toEqual([false, true, true]);
});
