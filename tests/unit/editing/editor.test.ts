import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { editorOf } from '../../../src-main/api/commands/editor.ts';
import { resourcePath } from '../../../src-main/base/locations.ts';
import { formOf, withChange } from '../../../src-main/library/editing/form.ts';
import { plain, storedLike } from '../../../src-main/library/editing/text-file.ts';
import { tempFolder } from '../../support/folders.ts';
import { startHarness } from '../../support/harness.ts';

const SKILL = `---
# Ours
name: brief # short
description: >
  Two
  lines

# The form
inputs:
  # who reads it
  - name: to
    type: email
    placeholder: Anyone
  - name: tone
    enum: [plain, formal]
version: 1.10
---

Write it.
`;

describe('the form', () => {
  test.each([
    [{ key: 'name', value: 'memo' }, 'brief # short', 'memo # short'],
    [{ key: 'description', value: 'One: line' }, '>\n  Two\n  lines', '"One: line"'],
    [{ key: 'inputs', index: 0, patch: { required: true } }, 'Anyone\n', 'Anyone\n    required: true\n'],
    [{ key: 'inputs', index: 1, patch: { options: ['a', 'b'] } }, 'enum: [plain, formal]', 'options: [a, b]'],
    [{ key: 'inputs', index: 2, patch: { name: 'pages' } }, 'formal]\n', 'formal]\n  - name: pages\n'],
    [{ key: 'inputs', index: 1 }, '  - name: tone\n    enum: [plain, formal]\n', ''],
  ])('changes only what it is asked to: %j', async (change, before, after) => {
    expect(await withChange(SKILL, change)).toBe(SKILL.replace(before, after));
  });

  test.each(['\n  city: Where to go # far\n  pages: integer', '\n\t- city: Where to go # far\n\t- pages: integer'])(
    'keeps the meaning and comments of short inputs: %j',
    async (inputs) => {
      const text = await withChange(`---\ninputs:${inputs}\n---\nGo.`, {
        key: 'inputs',
        index: 1,
        patch: { required: true },
      });
      expect((await formOf(text)).inputs).toMatchObject([
        { name: 'city', description: 'Where to go' },
        { name: 'pages', type: 'integer', required: true },
      ]);
      expect(text).toContain('# far');
    },
  );

  test('keeps a field whose name is being retyped', async () => {
    const cleared = await withChange(SKILL, { key: 'inputs', index: 0, patch: { name: '' } });
    expect((await formOf(cleared)).inputs.map(({ name }) => name)).toEqual(['', 'tone']);
    expect(
      (await formOf(await withChange(cleared, { key: 'inputs', index: 0, patch: { name: 'to' } }))).inputs,
    ).toEqual((await formOf(SKILL)).inputs);
  });

  test('reads back whatever is typed, also where there was no front matter', async () => {
    const typed = fc
      .string({ unit: fc.constantFrom(...'a :#"\'-[{*&!|>\\中'), minLength: 1 })
      .filter((text) => text.trim());
    const property = fc.asyncProperty(typed, fc.constantFrom(SKILL, 'Write it.\n'), async (value, text) => {
      const described = await withChange(text, { key: 'description', value });
      const form = await formOf(
        await withChange(described, { key: 'inputs', index: 0, patch: { name: 'a', description: value } }),
      );
      expect([form.description, form.inputs[0].description, form.instructions.trim()]).toEqual([
        value.trim(),
        value.trim(),
        'Write it.',
      ]);
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

test('a file keeps its byte-order mark, and each untouched line its ending', () => {
  const stored = '\ufeffa\r\nb\nc\r\nd\n';
  expect(storedLike(stored, plain(stored).replace('c', 'new\nc'))).toBe('\ufeffa\r\nb\nnew\r\nc\r\nd\n');
});

async function opened(files = { 'brief/entry.md': 'One\n' }, id = 'brief') {
  const harness = await startHarness(files);
  const place = (path) => join(harness.home, 'skills', path);
  return {
    ...harness,
    place,
    read: (path) => readFileSync(place(path), 'utf8'),
    save: (path, text, base, more) => harness.invoke('editor.save', { id, edits: [{ path, text, base }], ...more }),
    versions: () => harness.invoke('editor.versions', { id }),
  };
}

test('a change on disk is never overwritten, and the draft outlasts the refusal', async () => {
  const { invoke, save, place, read } = await opened();
  const edit = { path: 'entry.md', text: 'Mine\n', base: 'One\n' };
  await invoke('editor.keepDraft', { id: 'brief', edit });
  writeFileSync(place('brief/entry.md'), 'Theirs\n');
  await expect(save(edit.path, edit.text, edit.base)).rejects.toMatchObject({ code: 'changed-on-disk' });
  await expect(save('entry.md', '', null)).rejects.toMatchObject({ code: 'file-exists' });
  expect(read('brief/entry.md')).toBe('Theirs\n');
  expect(await invoke('editor.drafts', { id: 'brief' })).toEqual([edit]);

  await invoke('editor.setAside', { id: 'brief', edits: [edit] });
  expect(await invoke('editor.drafts', { id: 'brief' })).toEqual([]);
  const [{ id: version }] = await invoke('editor.versions', { id: 'brief' });
  await invoke('editor.restore', { id: 'brief', version });
  expect(read('brief/entry.md')).toBe('Mine\n');
});

test('a new file stays inside the skill, and one that is not text is not opened', async () => {
  const { invoke, save } = await opened({ 'brief/entry.md': 'One', 'brief/old.txt': Buffer.from([0xe9, 0x20]) });
  await expect(save('../other.md', 'x', null)).rejects.toMatchObject({ code: 'bad-file-name' });
  await expect(invoke('editor.read', { id: 'brief', path: 'old.txt' })).rejects.toMatchObject({ code: 'not-editable' });
});

test('a version holds the whole skill, and can be compared, laid out, restored and taken back', async () => {
  const { invoke, runtime, save, place, read, versions } = await opened();
  await save('entry.md', 'Two\n', 'One\n');
  await save('steps/a.md', 'A\n', null, { keepVersion: false });
  const [first, ...others] = await versions();
  expect(others).toEqual([]);
  expect(await invoke('editor.compare', { id: 'brief', version: first.id })).toMatchObject([
    { path: 'entry.md', kind: 'edited', hunks: [{ lines: ['-Two', '+One'] }] },
    { path: 'steps/a.md', kind: 'deleted' },
  ]);
  const laidOut = await (await editorOf(runtime, 'brief')).versions.layOut(first.id, tempFolder());
  expect((await runtime.library.load(laidOut)).instructions).toBe('One\n');

  await invoke('editor.restore', { id: 'brief', version: first.id });
  expect([read('brief/entry.md'), existsSync(place('brief/steps/a.md'))]).toEqual(['One\n', false]);
  await invoke('editor.restore', { id: 'brief', version: (await versions())[0].id });
  expect(read('brief/steps/a.md')).toBe('A\n');
});

test('only the last 30 versions are kept, and the oldest can still be restored', async () => {
  const { invoke, runtime, home, place, read, versions } = await opened({ 'brief.md': 'v0' });
  const editor = await editorOf(runtime, 'brief');
  for (let turn = 1; turn <= 32; turn++) {
    await editor.versions.keep('edit');
    writeFileSync(place('brief.md'), `v${turn}`);
  }
  await invoke('editor.restore', { id: 'brief', version: (await versions()).at(-1).id });
  expect(read('brief.md')).toBe('v2');
  const [shelf] = readdirSync(join(home, 'edits'));
  expect([(await versions()).length, readdirSync(join(home, 'edits', shelf, 'contents')).length]).toEqual([30, 30]);
});

test('a broken skill opens, and unsaved text is what is checked', async () => {
  const { invoke } = await opened({ 'brief/entry.md': '---\ninputs: [\n---\nGo.' });
  const inspect = (text) =>
    invoke('editor.inspect', { id: 'brief', edits: [{ path: 'entry.md', text }], shown: 'entry.md' });
  const saved = await invoke('editor.read', { id: 'brief', path: 'entry.md' });
  expect((await inspect(saved)).errors).toMatchObject([{ code: 'skill-invalid', line: 2 }]);
  expect(await inspect('Write it now')).toMatchObject({ errors: [], tokens: 3 });
});

test('a SKILL.md is held to the specification as it is typed', async () => {
  const { invoke } = await opened({ 'brief/SKILL.md': '---\nname: brief\ndescription: Briefs.\n---\nGo.' });
  const edits = [{ path: 'SKILL.md', text: '---\ndescription: Briefs.\nname: memo\n---\nGo.' }];
  expect(await invoke('editor.inspect', { id: 'brief', edits, shown: 'SKILL.md' })).toMatchObject({
    errors: [],
    warnings: [{ code: 'not-portable', line: 3 }],
  });
});

test('saving a built-in skill makes a copy', async () => {
  const { invoke, save, read } = await opened({}, 'weigh-up-a-plan');
  const original = () => readFileSync(resourcePath('skills/weigh-up-a-plan/risks.md'), 'utf8');
  const base = original();
  expect(await save('risks.md', 'Find risks.', base)).toBe('weigh-up-a-plan-copy');
  expect(await save('steps/new.md', 'New.', null)).toBe('weigh-up-a-plan-copy-2');
  expect([original(), read('weigh-up-a-plan-copy/risks.md')]).toEqual([base, 'Find risks.']);
  expect(await invoke('library.get', { id: 'weigh-up-a-plan-copy' })).toMatchObject({
    type: 'custom',
    title: 'Weigh up a plan (copy)',
  });
});
