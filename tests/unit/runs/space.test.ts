import { existsSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { transcript } from '../../../src-main/runs/transcript.ts';
import { tempFolder } from '../../support/folders.ts';
import { byTurn, startHarness } from '../../support/harness.ts';
import { call, calls, finish } from '../../support/scripted-model.ts';

const SKILL = {
  'notes/SKILL.md': '---\ninputs: { notes: file }\n---\nRead the notes.',
  'notes/example/form.yaml': 'notes: a.txt',
  'notes/example/a.txt': 'Sample',
};

test('copies of examples are counted and freed, unless an unfinished run or an automation uses them', async () => {
  const harness = await startHarness(
    SKILL,
    byTurn({ notes: [calls(call('ask_user', { question: 'Go on?' })), finish('Done')] }),
  );
  const copy = async () => (await harness.invoke('library.example', { id: 'notes' })).fields;
  const copies = [await copy(), await copy(), await copy()];
  const id = await harness.start('notes', { args: copies[0] });
  await harness.request('approval');
  await harness.invoke('automations.save', {
    skill: 'notes',
    args: copies[1],
    trigger: { type: 'schedule', schedule: { every: 'month', day: 1, time: '09:00' } },
    resultsFolder: tempFolder(),
  });
  const leftAfterFreeing = async () => {
    expect((await harness.invoke('space.measure')).examples).toBeGreaterThan(0);
    await harness.invoke('space.free', { what: 'examples' });
    expect((await harness.invoke('space.measure')).examples).toBe(0);
    return copies.map(({ notes }) => existsSync(notes));
  };
  expect(await leftAfterFreeing()).toEqual([true, true, false]);
  await harness.answer('approval', 'approved');
  await harness.ended(id);
  expect(await leftAfterFreeing()).toEqual([false, true, false]);
});

test('a long log is read in pages, and is whole', async () => {
  const many = calls(...Array.from({ length: 250 }, (_, index) => call('read_file', { path: `${index}.txt` })));
  const harness = await startHarness({ 'long/SKILL.md': 'Read them.' }, byTurn({ long: [many, finish('Done')] }));
  const id = await harness.start('long');
  await harness.ended(id);
  const reads = vi.spyOn(harness.runtime.history, 'events');
  const text = (await Array.fromAsync(transcript(harness.runtime, id))).join('');
  expect(text.match(/(?<=read_file \{"path":")\d+/g).map(Number)).toEqual([...Array(250).keys()]);
  expect(Math.max(...reads.mock.results.map(({ value }) => value.length))).toBe(200);
});
