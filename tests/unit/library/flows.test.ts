import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeFlow } from '../../../src-main/flow/write.ts';
import { FlowFiles } from '../../../src-main/library/flow-files.ts';
import { validate } from '../../../src-main/library/formats/validate.ts';
import { survey } from '../../../src-main/library/readiness/survey.ts';
import { tempFolder, writeFiles } from '../../support/folders.ts';
import { code, draft, end, prompt, start } from '../flow/drafts.ts';
import { folderWith, startApp } from '../install/fixtures.ts';
import { ids, libraryWith, listedIds, readOne, skillText } from './fixtures.ts';

const flowText = (name, nodes = [prompt('a')], more = {}) =>
  writeFlow(draft([start(), ...nodes, end], undefined, { name, ...more }));
const OTHERS = 'name: CI\non: push\njobs:\n  test:\n    nodes: 3\n';

describe('a flow in the library', () => {
  test('has a form, and is found by name, words, folder or file', async () => {
    const inputs = [
      { name: 'papers', type: 'folder' },
      { name: 'limit', type: 'float', default: 500 },
      { name: 'tags', type: 'list', required: false },
      { name: 'size', options: ['S', 'M'] },
    ];
    const text = writeFlow(
      draft([start(...inputs), end], undefined, {
        name: 'Check Receipts',
        description: 'Adds up spending.',
        example: 'May',
      }),
    );
    const { library, skills } = libraryWith({ 'mine/workflow.yaml': text });
    const skill = await library.load('mine');
    expect(skill).toMatchObject({
      kind: 'flow',
      name: 'check-receipts',
      title: 'Check Receipts',
      example: 'May',
      program: { flow: { name: 'Check Receipts' } },
    });
    expect(skill.inputs).toMatchObject([
      { type: 'folder', required: true },
      { type: 'number', default: '500' },
      { type: 'text', required: false },
      { type: 'choice' },
    ]);
    expect(ids(await library.search('spending'))).toEqual(['mine']);
    for (const ref of ['Check Receipts', 'check-receipts', './mine', 'mine/workflow.yaml'])
      expect((await library.load(ref, { cwd: skills })).id).toBe('mine');
  });

  test("wins over an export's SKILL.md, where another tool's workflow.yaml changes nothing", async () => {
    const { library } = libraryWith({
      'export/SKILL.md': '---\nname: export\ndescription: ""\n---\nRun it.',
      'export/workflow.yaml': flowText('export'),
      'plain/SKILL.md': skillText('plain'),
      'plain/workflow.yaml': OTHERS,
      'repo/workflow.yaml': OTHERS,
      'repo/inner/SKILL.md': skillText('inner'),
    });
    const kinds = (await library.list()).map(({ id, kind, problem }) => [id, kind, problem]);
    expect(kinds).toEqual([
      ['export', 'flow', undefined],
      ['repo/inner', 'agent', undefined],
      ['plain', 'agent', undefined],
    ]);
  });

  test('with faults is listed, refuses to load, and has them all reported', async () => {
    const { library, skills } = libraryWith({
      'draft/workflow.yaml': flowText('draft', [prompt('a', ''), code('b', '')]),
      'slip/workflow.yaml': 'name: a: b\nnodes: []',
      'wide/workflow.yaml': Buffer.from(`\ufeff${flowText('wide')}`, 'utf16le'),
    });
    const problems = (await library.list()).map(({ problem }) => problem);
    expect(problems).toEqual([/has no prompt.*1 more/, /Line 1/, /UTF-8/].map((words) => expect.stringMatching(words)));
    await expect(library.load('draft')).rejects.toMatchObject({ code: 'skill-invalid' });
    expect((await validate(library, 'draft', skills)).errors).toMatchObject([
      { code: 'EMPTY_PROMPT', node_id: 'a' },
      { code: 'EMPTY_CODE' },
    ]);
    for (const ref of ['slip', tempFolder({ 'workflow.yaml': OTHERS })])
      expect((await validate(library, ref, skills)).errors).toMatchObject([{ code: 'flow-unreadable' }]);
  });

  test('is watched', async () => {
    const { library, skills } = libraryWith({ 'a/workflow.yaml': flowText('One') });
    let title;
    onTestFinished(library.watch(async () => ([{ title }] = await library.list())));
    await library.list();
    writeFiles(skills, { 'a/workflow.yaml': flowText('Two') });
    await expect.poll(() => title).toBe('Two');
  });

  test('installs from its folder or file, and under another name', async () => {
    const app = await startApp();
    const folder = folderWith('sums', { 'workflow.yaml': flowText('Sums'), 'rates.csv': '1' });
    await app.install(folder);
    await app.install(folder, { name: 'other' });
    await app.install(
      join(folderWith('Downloads', { 'workflow.yaml': flowText('Loose one'), 'private.txt': '' }), 'workflow.yaml'),
    );
    expect(await app.listed()).toEqual(['loose-one', 'other', 'sums']);
    expect(app.read('other/workflow.yaml')).toContain('name: other');
    expect(app.read('sums/rates.csv')).toBe('1');
    expect(app.leftovers().join()).not.toContain('private');
  });

  test("needs what its code imports, and not what an export's launcher does", async () => {
    const exported = { 'sample/agent_interface.json': '{}', 'sample/scripts/main.py': 'import requests' };
    const needs = async (node) =>
      (await survey(await readOne(flowText('sample', [node]), 'sample/workflow.yaml', exported))).map(
        ({ name }) => name,
      );
    expect(await needs(code('a', 'import json, yaml\ndef main(): pass'))).toEqual([
      'Python',
      expect.stringMatching(/^pyyaml$/i),
    ]);
    expect(
      await needs(code('a', 'import "node:fs"; import "dayjs"; function main() {}', { language: 'javascript' })),
    ).toEqual(['dayjs']);
  });
});

describe('editing', () => {
  test('create, open, check, rename and save', async () => {
    const { invoke, read } = await startApp();
    const { id } = await invoke('flows.create', { name: 'My flow' });
    const { flow, version, builtin } = await invoke('flows.open', { id });
    expect([builtin, (await invoke('flows.check', { flow })).report]).toEqual([false, { errors: [], warnings: [] }]);

    const broken = { ...flow, name: 'Renamed', edges: [] };
    const saved = await invoke('flows.save', { id, flow: broken, version });
    expect(read('my-flow/workflow.yaml')).toBe(await invoke('flows.yaml', { flow: broken }));
    expect(await invoke('flows.open', { id })).toMatchObject({ ...saved, id, flow: broken });

    const second = await invoke('flows.create', { name: 'My flow', flow: broken });
    expect(await invoke('flows.open', second)).toMatchObject({
      id: 'my-flow-2',
      flow: { name: 'My flow 2', edges: [] },
    });
  });

  test('a file that has changed or gone is not overwritten, and mine is kept as a copy', async () => {
    const { library, skills } = libraryWith({ 'a/workflow.yaml': `\ufeff${flowText('a')}` });
    const files = new FlowFiles(library, skills);
    const { flow, version, path } = await files.open('a');
    const results = await Promise.allSettled(
      ['First', 'Second'].map((description) => files.save('a', { ...flow, description }, version)),
    );
    expect(results[1].reason.code).toBe('changed-on-disk');
    expect(readFileSync(path, 'utf8')).toContain('First');

    rmSync(join(skills, 'a'), { recursive: true });
    await expect(files.save('a', flow, results[0].value.version)).rejects.toMatchObject({ code: 'changed-on-disk' });
    const { id } = await files.copy('a', { ...flow, description: 'Mine', edges: [] });
    expect(await files.open(id)).toMatchObject({ id: 'a-copy', flow: { description: 'Mine' } });
  });

  test('a built-in flow is changed only as a copy, which has its other files', async () => {
    const { library, skills } = libraryWith({}, { 'a/workflow.yaml': flowText('A'), 'a/step.md': 'Do it.' });
    const files = new FlowFiles(library, skills);
    const { flow, version, builtin } = await files.open('a');
    expect(builtin).toBe(true);
    await expect(files.save('a', flow, version)).rejects.toMatchObject({ code: 'built-in' });
    expect(await files.open((await files.copy('a')).id)).toMatchObject({ builtin: false, flow: { name: 'A (copy)' } });
    expect(await listedIds(library)).toEqual(['a', 'a-copy']);
    expect(readFileSync(join(skills, 'a-copy/step.md'), 'utf8')).toBe('Do it.');
  });
});
