import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTextPage } from '../../../src-main/workspace/text-pages.ts';
import { tempFolder, writeFiles } from '../../support/folders.ts';
import { agentSkill, inputOf, startHarness } from '../../support/harness.ts';
import { call, calls } from '../../support/scripted-model.ts';

/** Makes the calls in one turn, and returns what each said. With `review`, changes are expected and discarded. */
async function useTools(toolCalls, { review, ...request }, skills = {}) {
  const harness = await startHarness(
    { 'solo/SKILL.md': agentSkill('solo'), ...skills },
    { solo: [calls(...toolCalls), 'Done.'] },
  );
  const id = await harness.start('solo', request);
  if (review) await harness.answer('changes', 'rejected');
  const run = await harness.ended(id);
  return { run, harness, results: harness.model.requests[1].results };
}

test('a run edits, moves and deletes its stand-ins, and the originals stay as they were', async () => {
  const files = { 'a.txt': '\uFEFFone\r\ntwo $& three\r\n', 'b.txt': 'b', 'c.txt': 'c' };
  const originals = join(
    writeFiles(tempFolder(), Object.fromEntries(Object.entries(files).map(([name, text]) => [`docs/${name}`, text]))),
    'docs',
  );
  const { run, results } = await useTools(
    [
      call('edit_file', { path: 'docs/a.txt', old_text: 'one\ntwo', new_text: '1\n$&' }),
      call('move_file', { path: 'docs/b.txt', to: 'docs/a.txt' }),
      call('move_file', { path: 'docs/b.txt', to: 'sorted/b.txt' }),
      call('delete_file', { path: 'docs/c.txt' }),
      call('edit_file', { path: 'docs/a.txt', old_text: '$&', new_text: '' }),
      call('list_files', { pattern: '*.txt' }),
    ],
    { attachments: [originals], review: true },
  );
  expect(readFileSync(join(run.workspace, 'docs/a.txt'), 'utf8')).toBe('\uFEFF1\r\n$& $& three\r\n');
  expect(results[1]).toMatch(/already exists/);
  expect(results[4]).toMatch(/occurs 2 times/);
  expect(JSON.parse(results[5]).files).toEqual(['docs/a.txt', 'sorted/b.txt']);
  for (const [name, text] of Object.entries(files)) expect(readFileSync(join(originals, name), 'utf8')).toBe(text);
});

test('no path or link leads out of the workspace, and skills are read-only', async () => {
  const outside = tempFolder({ 'private.txt': 'private' });
  const attached = join(tempFolder({ 'in/fine.txt': '' }), 'in');
  symlinkSync(outside, join(attached, 'out'));
  symlinkSync(join(outside, 'new.txt'), join(attached, 'dangling'));
  const attempts = [
    call('finish', { summary: 'x', artifacts: [join(outside, 'private.txt')] }),
    call('read_file', { path: '../../../skillbook.db' }),
    call('read_file', { path: '../other/SKILL.md' }),
    call('read_file', { path: join(outside, 'private.txt') }),
    call('read_file', { path: 'in/out/private.txt' }),
    call('write_file', { path: 'in/out/new.txt', content: 'x' }),
    call('write_file', { path: 'in/dangling', content: 'x' }),
    call('write_file', { path: '../../../skills/solo/SKILL.md', content: 'x' }),
    call('move_file', { path: 'in/fine.txt', to: join(outside, 'moved.txt') }),
    call('delete_file', { path: 'in/out/private.txt' }),
  ];
  const { results } = await useTools(attempts, { attachments: [attached] }, { 'other/SKILL.md': agentSkill('other') });
  for (const result of results) expect(result).toMatch(/^Error: .*outside the workspace/);
  expect(readdirSync(outside)).toEqual(['private.txt']);
});

test('namesakes are kept apart, and a file field is attached under its name', async () => {
  const [first, second] = ['one', 'two'].map((text) => join(tempFolder({ 'notes.txt': text }), 'notes.txt'));
  const skill = `---\ninputs:\n  - {name: source, type: file, required: true}\n---\n${agentSkill('solo')}`;
  const { run, model } = await startHarness({ 'solo.md': skill });
  const { workspace } = await run('solo', { args: { source: first }, attachments: [second] });
  expect(inputOf(model.requests[0])).toBe(
    'source: notes.txt\n\nAttached, in the workspace:\n- notes.txt\n- notes (2).txt',
  );
  expect(readFileSync(join(workspace, 'notes (2).txt'), 'utf8')).toBe('two');
});

test('a bad request is refused before there is a run', async () => {
  const harness = await startHarness({ 'solo.md': agentSkill('solo') });
  await expect(harness.start('solo', { attachments: [join(harness.home, 'nowhere')] })).rejects.toThrow(
    /no file or folder/,
  );
  await expect(harness.start('solo', { attachments: [harness.home] })).rejects.toThrow(/Skillbook's own data/);
  await expect(harness.start('solo', { model: 'big@openai' })).rejects.toThrow(/not set up/);
  expect(await harness.invoke('runs.list')).toEqual([]);
  expect(readdirSync(join(harness.home, 'runs'))).toEqual([]);
});

test('an empty workspace folder is worked in; one that holds files is left alone', async () => {
  const write = [call('write_file', { path: 'mine.txt', content: 'changed' })];
  const fresh = join(tempFolder(), 'new');
  await useTools(write, { workspace: fresh });
  expect(existsSync(join(fresh, 'mine.txt'))).toBe(true);

  const used = tempFolder({ 'mine.txt': 'mine' });
  const { results } = await useTools([call('read_file', { path: 'mine.txt' }), ...write], {
    workspace: used,
    review: true,
  });
  expect(results[0]).toBe('mine');
  expect(readFileSync(join(used, 'mine.txt'), 'utf8')).toBe('mine');
});

test('a file that cannot be read says so', async () => {
  const picture = join(tempFolder({ 'scan.png': Buffer.from([0x89, 0x50, 0, 0xff]) }), 'scan.png');
  const { results } = await useTools([call('read_file', { path: 'scan.png' })], { attachments: [picture] });
  expect(results[0]).toMatch(/scan.png is damaged or incomplete/);
});

test('the pages of a file join up to the whole text', async () => {
  const file = join(tempFolder(), 'text');
  const texts = fc.string({ unit: fc.constantFrom('a', 'é', '发', '🙂', '\n'), maxLength: 60 });
  await fc.assert(
    fc.asyncProperty(texts, fc.integer({ min: 4, max: 20 }), async (text, pageBytes) => {
      writeFiles(join(file, '..'), { text });
      let joined = '';
      for (let page = 1, pages = 1; page <= pages; page++) {
        const read = await readTextPage(file, page, pageBytes);
        joined += read.text;
        pages = read.pages;
      }
      expect(joined).toBe(text);
    }),
    { seed: 7, numRuns: 100 },
  );
});
