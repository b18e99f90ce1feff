import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentSkill, skillOf, startHarness } from '../../support/harness.ts';
import { optimizerScript } from '../../support/optimizer.ts';
import { call, calls, finish } from '../../support/scripted-model.ts';

const ENTRY = agentSkill('brief', 'Fork facts.md with the notes.');
const FILES = { 'brief/entry.md': ENTRY, 'brief/facts.md': agentSkill('facts') };
const forkOf = (skill) => `fork({"skill": "${skill}", "input": "<the notes>"})`;
const editing = (skill, path = 'brief/entry.md') => ({ path, old_text: 'Fork facts.md', new_text: forkOf(skill) });
const read = ({ home }, path = 'brief/entry.md') => readFileSync(join(home, 'skills', path), 'utf8');

test('it is given the findings, the wish and past runs, and its edit waits to be accepted', async () => {
  const optimizer = optimizerScript('brief', editing('facts.md'));
  const own = ({ turn }) => (turn === 0 ? calls(call('read_file', { path: 'lost.txt' })) : finish('Fine.'));
  const harness = await startHarness(FILES, (asked) => (skillOf(asked) === 'brief' ? own(asked) : optimizer(asked)));
  await harness.run('brief');
  const { runId } = await harness.invoke('optimize.start', { ref: 'brief', wish: 'Be brisk' });

  await expect.poll(() => harness.runtime.inbox.open(), { timeout: 50_000 }).toHaveLength(1);
  const asked = (skill) => harness.model.requests.findLast((request) => skillOf(request) === skill);
  expect(asked('optimizer').task).toContain('Be brisk');
  expect(asked('principles').task).toContain('Warning P2, brief/entry.md line 7');
  expect(asked('evidence').last).toMatch(
    /0 of the last 1 failed[^]*turn_log[^]*There is no file lost.txt[^]*fork_groups/,
  );
  expect(read(harness)).toBe(ENTRY);

  expect((await harness.answer('changes', 'approved')).code).toContain(`+${forkOf('facts.md')}`);
  await harness.ended(runId);
  expect(read(harness)).toContain(forkOf('facts.md'));
  expect(await harness.invoke('editor.versions', { id: 'brief' })).toMatchObject([{ reason: 'improvement' }]);
  await harness.invoke('runs.undo', { id: runId });
  expect(read(harness)).toBe(ENTRY);
});

test('an edit that breaks the skill is never offered', async () => {
  const harness = await startHarness(FILES, optimizerScript('brief', editing('gone.md')));
  await harness.ended((await harness.invoke('optimize.start', { ref: 'brief' })).runId);
  expect(read(harness)).toBe(ENTRY);
  expect((await harness.invoke('optimize.latest', { ref: 'brief' })).withheld).toMatch(/line 7: .*"gone.md"/);
});

test('a lone file may not come to rely on a step that would stay behind', async () => {
  const edit = { path: 'brief.md', old_text: 'Do it.', new_text: forkOf('new.md') };
  const harness = await startHarness(
    { 'brief.md': agentSkill('brief') },
    { optimizer: [calls(call('write_file', { path: 'new.md', content: 'New.' }), call('edit_file', edit)), 'Done.'] },
  );
  await harness.ended((await harness.invoke('optimize.start', { ref: 'brief' })).runId);
  expect((await harness.invoke('optimize.latest', { ref: 'brief' })).withheld).toContain('new.md');
});

test('ticking only some edits is checked again, and asked again where that would break the skill', async () => {
  const adding = (path) => call('write_file', { path, content: agentSkill('new') });
  const edits = calls(adding('brief/new.md'), adding('brief/spare.md'), call('edit_file', editing('new.md')));
  const harness = await startHarness(FILES, { optimizer: [edits, 'Done.'] });
  const { runId } = await harness.invoke('optimize.start', { ref: 'brief' });
  const { changeSet } = await harness.request('changes');
  const { changes } = await harness.invoke('changes.get', { id: runId, setId: changeSet });
  const without = (name) => ({ except: [changes.find(({ path }) => path === `brief/${name}`).id] });

  await harness.answer('changes', 'approved', undefined, without('new.md'));
  expect((await harness.request('changes')).title).toContain('would break');
  expect(read(harness)).toBe(ENTRY);
  await harness.answer('changes', 'approved', undefined, without('spare.md'));
  await harness.ended(runId);
  expect((await harness.invoke('editor.describe', { id: 'brief' })).files).toEqual(['entry.md', 'facts.md', 'new.md']);
});

test('a file is never renamed over another, and a deleted one can be restored', async () => {
  const harness = await startHarness(FILES);
  const move = (path, to) => harness.invoke('editor.move', { id: 'brief', path, to });
  await expect(move('facts.md', 'entry.md')).rejects.toThrow('already has');
  await expect(move('facts.md', '../facts.md')).rejects.toThrow('cannot be a file');
  await expect(move('entry.md')).rejects.toThrow('main file');
  await move('facts.md');
  const [{ id: version }] = await harness.invoke('editor.versions', { id: 'brief' });
  await harness.invoke('editor.restore', { id: 'brief', version });
  expect(read(harness, 'brief/facts.md')).toBe(FILES['brief/facts.md']);
});

test('a built-in skill is improved as a copy', async () => {
  const edit = { path: 'weigh-up-a-plan-copy/risks.md', old_text: 'Up to five', new_text: 'Up to three' };
  const harness = await startHarness({}, { optimizer: [calls(call('edit_file', edit)), 'Done.'] });
  const { runId, skill } = await harness.invoke('optimize.start', { ref: 'weigh-up-a-plan' });
  await harness.answer('changes', 'approved');
  await harness.ended(runId);
  expect(read(harness, `${skill}/risks.md`)).toContain('Up to three');
});

test('wait gives a scorer the turn log and fork groups of a branch', async () => {
  const forking = (skill, wait) => calls(call('fork', { skill, input: 'x' }), call('wait', wait));
  const harness = await startHarness(
    { ...FILES, 'scorer.md': agentSkill('scorer') },
    {
      scorer: [forking('brief', { record: true }), ({ last }) => last],
      brief: [forking('facts.md'), 'Done.'],
      facts: ['Facts.'],
    },
  );
  expect(JSON.parse((await harness.run('scorer')).summary)).toMatchObject([
    {
      turn_log: [{ tools: 'fork, wait' }, { said: 'Done.' }],
      fork_groups: [[{ handle: 'root.0.0', status: 'completed' }]],
    },
  ]);
});
