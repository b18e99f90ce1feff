import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { LOOP_CHOICES } from '../../../src-main/flow/loops.ts';
import { readRows } from '../../../src-main/workspace/documents/read/index.ts';
import { tempFolder } from '../../support/folders.ts';
import { agentSkill, inputOf, startHarness } from '../../support/harness.ts';
import { call, calls, finish } from '../../support/scripted-model.ts';

async function tableOf({ artifacts }) {
  const { columns, rows } = await readRows(artifacts[0].path, { limit: 100 });
  return [columns, ...rows];
}

test('each file is worked on apart, so no result replaces another, and one that fails has its row too', async () => {
  const harness = await startHarness({ 'sum.md': agentSkill('sum') }, (asked) => {
    const [, path] = /the file (.*)/.exec(inputOf(asked));
    if (path.endsWith('c.txt')) return { status: 400, error: { message: 'Refused.' } };
    if (asked.turn === 0) return calls(call('read_file', { path }), call('list_files'));
    if (asked.turn === 1) return calls(call('write_file', { path: 'summary.md', content: asked.results.join(' ') }));
    return finish(JSON.stringify({ Words: asked.results[0].split(' ').length }));
  });
  const root = tempFolder({
    'Notes/a.txt': 'one two',
    'Notes/b.txt': 'three',
    'Notes/c.txt': 'four',
    'style.md': 'Be brief.',
  });
  const request = {
    skill: 'sum',
    each: join(root, 'Notes'),
    input: 'Keep {{ this }}.',
    attachments: [join(root, 'style.md')],
  };
  const id = await harness.invoke('many.start', request);
  expect((await harness.answer('choice', 'answered', LOOP_CHOICES.skip)).title).toBe('Files: 2 of 3 done, 1 failed.');

  const run = await harness.ended(id);
  expect(await tableOf(run)).toEqual([
    ['File', 'Words', 'Files', 'Problem'],
    ['Notes/a.txt', 2, 'Results/1 a/summary.md', null],
    ['Notes/b.txt', 1, 'Results/2 b/summary.md', null],
    ['Notes/c.txt', null, null, expect.stringContaining('Refused')],
  ]);
  expect(readFileSync(run.artifacts[2].path, 'utf8')).toBe('three {"files":["style.md","Notes/b.txt"]}');
  expect(inputOf(harness.model.requests[0])).toMatch(/^Keep \{\{ this \}\}\./);
});

const double = `---
inputs:
  - { name: unit_price, type: number, required: true }
  - { name: times, type: integer, required: true }
entry_script: run.js
description: Multiplies.
---
# Multiply
`;

test('each row fills the fields named like its columns, and the form the rest', async () => {
  const script = `const { unit_price, times } = JSON.parse(require('fs').readFileSync(0)); console.log(unit_price * times);`;
  const harness = await startHarness({ 'multiply/SKILL.md': double, 'multiply/run.js': script });
  const each = join(tempFolder({ 'prices.csv': 'Code;Unit price\n007;1,50\n008;2,25\n' }), 'prices.csv');
  await expect(harness.invoke('many.start', { skill: 'multiply', each })).rejects.toThrow('needs a value for "times"');

  const run = await harness.ended(
    await harness.invoke('many.start', { skill: 'multiply', each, args: { times: '2' } }),
  );
  expect(await tableOf(run)).toEqual([
    ['Code', 'Unit price', 'Result'],
    ['007', 1.5, 3],
    ['008', 2.25, 4.5],
  ]);
});

test('a program whose field no column fills is refused before any row is run', async () => {
  const greet = double.replace(/ {2}- .*\n.*\n/, '  - { name: person, type: string, required: true }\n');
  const harness = await startHarness({ 'greet/SKILL.md': greet, 'greet/run.js': '' });
  const each = join(tempFolder({ 'people.csv': 'Name,Town\nAda,Leeds\n' }), 'people.csv');
  await expect(harness.invoke('many.start', { skill: 'greet', each })).rejects.toThrow('needs a value for "person"');
});

test('a result too long for a cell is saved beside the table, which keeps its columns and replaces no input', async () => {
  const long = 'word '.repeat(8000).trim();
  const harness = await startHarness({ 'sum.md': agentSkill('sum') }, () => finish(long));
  const runOn = async (each) => harness.ended(await harness.invoke('many.start', { skill: 'sum', each }));
  const run = await runOn(join(tempFolder({ 'sales.csv': 'Shop,2024,Town\nBaker,3,Leeds\n' }), 'sales.csv'));
  expect(await tableOf(run)).toEqual([
    ['Shop', '2024', 'Town', 'Result'],
    ['Baker', 3, 'Leeds', expect.stringMatching(/^word .* is in Results\/1 result\.md$/)],
  ]);
  const [{ path }] = run.artifacts;
  expect(readFileSync(join(dirname(path), 'Results/1 result.md'), 'utf8')).toBe(long);

  const again = await runOn(join(tempFolder({ 'Results.xlsx': readFileSync(path) }), 'Results.xlsx'));
  expect(basename(again.artifacts[0].path)).toBe('Results (2).xlsx');
});

test('nothing is added to a folder of earlier results that the run is given', async () => {
  const harness = await startHarness({ 'sum.md': agentSkill('sum') }, ({ turn }) =>
    turn ? finish('Done.') : calls(call('write_file', { path: 'summary.md', content: 'Short.' })),
  );
  const each = join(tempFolder({ 'Results/a.txt': 'one' }), 'Results');
  const run = await harness.ended(await harness.invoke('many.start', { skill: 'sum', each }));
  expect((await tableOf(run))[1]).toEqual(['Results/a.txt', 'Done.', 'Results (2)/1 a/summary.md']);
});
