import { mkdirSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder, writeFiles } from '../../support/folders.ts';
import { call, calls } from '../../support/scripted-model.ts';
import { contents, startAutomations, until } from './support.ts';

const taken = async (app, id) =>
  (await app.history(id)).filter(({ state }) => state === 'completed').map(({ file }) => basename(file));

/** Lands one more file and waits for its run, by when anything before it would have been taken too. */
async function land(app, id, folder, name) {
  writeFiles(folder, { [name]: name });
  await until(() => taken(app, id)).toContain(name);
}

test('a file is taken once it is whole, and only once', async () => {
  const app = await startAutomations({ job: [calls(call('read_file', { path: 'slow.txt' })), ({ last }) => last] });
  const folder = tempFolder({ 'old.txt': 'old' });
  const at = (name) => join(folder, name);
  const id = await app.watch(folder);
  const slow = await open(at('slow.txt'), 'w');
  await slow.write('first half, ');
  writeFiles(folder, {
    'a.pdf.crdownload': 'a',
    'b.pdf': '',
    'b.pdf.part': 'b',
    '~$c.docx': 'x',
    '.~lock.c.odt#': 'x',
    '.d.pdf.icloud': 'x',
    'sub/e.txt': 'e',
  });
  await land(app, id, folder, '1.txt');
  expect(await taken(app, id)).toEqual(['1.txt']);

  await slow.write('second half');
  await slow.close();
  renameSync(at('a.pdf.crdownload'), at('a.pdf'));
  renameSync(at('b.pdf.part'), at('b.pdf'));
  await until(async () => (await taken(app, id)).sort()).toEqual(['1.txt', 'a.pdf', 'b.pdf', 'slow.txt']);
  expect(contents(app.results)['Job - slow.md']).toContain('first half, second half');

  renameSync(at('a.pdf'), at('renamed.pdf'));
  await app.whileClosed(() => {
    rmSync(at('b.pdf'));
    writeFiles(folder, { 'b.pdf': 'another of the same name' });
  });
  await land(app, id, folder, '2.txt');
  expect((await taken(app, id)).slice(4).sort()).toEqual(['2.txt', 'b.pdf']);
});

test('a file that is written over an earlier one is run, and only its last version if it was waiting', async () => {
  const gate = Promise.withResolvers();
  const read = calls(call('read_file', { path: 'bank.csv' }));
  const app = await startAutomations(({ turn, last }) => (turn ? last : gate.promise.then(() => read)));
  const folder = tempFolder({ 'bank.csv': 'January' });
  const id = await app.watch(folder);
  writeFiles(folder, { 'first.txt': 'keeps it busy' });
  await until(() => app.states(id)).toEqual(['running']);
  for (const [index, month] of ['February', 'March'].entries()) {
    writeFiles(folder, { 'bank.csv': month });
    await until(() => app.shown(id)).toMatchObject({ queued: index + 1 });
  }
  gate.resolve();
  await until(() => app.states(id)).toEqual(['completed', 'skipped', 'completed']);
  await app.whileClosed(() => writeFiles(folder, { 'bank.csv': 'April' }));
  await until(() => taken(app, id)).toEqual(['first.txt', 'bank.csv', 'bank.csv']);
  expect(contents(app.results)).toMatchObject({ 'Job - bank.md': 'March\n', 'Job - bank (2).md': 'April\n' });
});

test('a file that the run itself edited is run again only when another is written over it', async () => {
  const app = await startAutomations({ job: [calls(call('write_file', { path: 'a.txt', content: 'tidy' })), 'Done.'] });
  const folder = tempFolder();
  const id = await app.watch(folder, { resultsFolder: folder });
  writeFiles(folder, { 'a.txt': 'first' });
  await app.answer('changes', 'approved', undefined, { always: true });
  await until(() => taken(app, id)).toEqual(['a.txt']);
  writeFiles(folder, { 'Job - a.md': 'A result that was edited', 'a.txt': 'second' });
  await until(() => taken(app, id)).toEqual(['a.txt', 'a.txt']);
  await land(app, id, folder, 'b.txt');
  expect(await taken(app, id)).toEqual(['a.txt', 'a.txt', 'b.txt']);
});

test.skipIf(process.platform === 'win32')('a cloud placeholder waits for its content, and says so', async () => {
  const app = await startAutomations();
  const folder = tempFolder({ 'scan.pdf': '' });
  truncateSync(join(folder, 'scan.pdf'), 100_000);
  const id = await app.watch(folder, { includeExisting: true });
  await until(async () => (await app.shown(id)).trouble?.message).toContain('scan.pdf is only in the cloud');
  expect(await app.history(id)).toEqual([]);
  writeFileSync(join(folder, 'scan.pdf'), 'content');
  await until(() => taken(app, id)).toEqual(['scan.pdf']);
  expect((await app.shown(id)).trouble).toBeUndefined();
});

test('results in the watched folder start nothing, nor does a rename that the run made', async () => {
  const app = await startAutomations({
    job: [
      calls(
        call('move_file', { path: 'a.txt', to: 'tidy.txt' }),
        call('write_file', { path: 'tidy.txt', content: 'new' }),
      ),
      'Done.',
    ],
  });
  const folder = tempFolder();
  const id = await app.watch(folder, { resultsFolder: folder });
  writeFiles(folder, { 'a.txt': 'a' });
  await app.answer('changes', 'approved');
  await until(() => taken(app, id)).toEqual(['a.txt']);
  expect(Object.keys(contents(folder)).sort()).toEqual(['Job - a.md', 'tidy.txt']);
  await app.whileClosed(() => {});
  await land(app, id, folder, 'b.txt');
  expect(await taken(app, id)).toEqual(['a.txt', 'b.txt']);
  expect((await app.shown(id)).queued).toBe(0);
});

test('two automations that feed each other go round once', async () => {
  const app = await startAutomations();
  const [left, right] = [tempFolder(), tempFolder()];
  const first = await app.watch(left, { name: 'One', resultsFolder: right });
  const second = await app.watch(right, { name: 'Two', resultsFolder: left });
  await land(app, first, left, 'a.txt');
  await until(() => taken(app, second)).toEqual(['One - a.md']);
  await land(app, first, left, 'b.txt');
  expect(await taken(app, first)).toEqual(['a.txt', 'b.txt']);
  expect(contents(left)).toHaveProperty(['Two - One - a.md']);
});

test.each([
  ['deleted', (folder) => rmSync(folder, { recursive: true })],
  ['moved', (folder) => renameSync(folder, `${folder}-moved`)],
])('a folder that is %s is said so, and watched again once it is back', async (_, remove) => {
  const app = await startAutomations();
  const folder = join(tempFolder({ 'in/old.txt': 'old' }), 'in');
  const id = await app.watch(folder);
  await land(app, id, folder, 'a.txt');
  remove(folder);
  await until(() => app.news.at(-1)).toMatchObject({
    title: 'Waiting: Job',
    body: expect.stringContaining('moved, deleted'),
  });
  mkdirSync(folder);
  await land(app, id, folder, 'b.txt');
  expect((await app.shown(id)).trouble).toBeUndefined();
});

test('a hundred files at once queue, may be renamed or deleted in line, and are told of together', async () => {
  const gate = Promise.withResolvers();
  const app = await startAutomations(() => gate.promise);
  const names = Array.from({ length: 100 }, (_, index) => `file-${index}.txt`);
  const folder = tempFolder(Object.fromEntries(names.map((name) => [name, name])));
  const id = await app.watch(folder, { includeExisting: true });
  await until(() => app.shown(id)).toMatchObject({ queued: 99, last: { run: { status: 'running' } } });
  expect(app.runtime.history.list()).toHaveLength(1);
  const [{ file }] = await app.history(id);
  const [other, ...rest] = names.filter((name) => name !== basename(file));
  for (const name of rest.slice(3)) rmSync(join(folder, name));
  renameSync(join(folder, other), join(folder, 'renamed.txt'));
  gate.resolve('Done.');
  await until(() => taken(app, id)).toContain('renamed.txt');
  expect(Object.keys(contents(app.results))).toHaveLength(5);
  expect((await app.states(id)).filter((state) => state === 'skipped')).toHaveLength(96);
  await until(() => app.news[0]?.body).toMatch(/^[45] runs have saved their results/);
});
