import { mkdirSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Runtime } from '../../../src-main/api/runtime.ts';
import { tempFolder, writeFiles } from '../../support/folders.ts';
import { call, calls, finish } from '../../support/scripted-model.ts';
import { contents, daily, setClock, startAutomations, until } from './support.ts';

test('it fires by itself on time, saves the summary beside a namesake, and tells once', async () => {
  setClock('2027-05-03T08:59:59.950Z');
  const app = await startAutomations(() => 'All quiet.');
  writeFiles(app.results, { 'Job - 2027-05-03 09.00.md': 'mine' });
  const id = await app.schedule(daily(), { input: 'Look around' });
  await app.wake();
  expect(await app.history(id)).toEqual([]);
  setClock('2027-05-03T09:00Z');
  await until(() => app.news).toMatchObject([
    { title: 'Finished: Job', body: 'Saved as Job - 2027-05-03 09.00 (2).md' },
  ]);
  expect(contents(app.results)).toEqual({
    'Job - 2027-05-03 09.00.md': 'mine',
    'Job - 2027-05-03 09.00 (2).md': 'All quiet.\n',
  });
  expect(await app.history(id)).toMatchObject([{ cause: 'schedule', state: 'completed' }]);
  expect(app.model.requests[0].task).toContain('Look around');
  expect((await app.shown(id)).upcoming[0]).toBe(Date.parse('2027-05-04T09:00Z'));
});

test('times missed in sleep or while closed are caught up once, and those in a pause are not', async () => {
  setClock('2027-05-03T08:00Z');
  const app = await startAutomations();
  const id = await app.schedule();
  setClock('2027-05-07T15:00Z');
  await app.wake();
  await until(() => app.states(id)).toEqual(['completed']);
  await app.whileClosed(() => setClock('2027-06-01T15:00Z'));
  await until(() => app.states(id)).toEqual(['completed', 'completed']);
  await app.invoke('automations.setPaused', { id, paused: true });
  setClock('2027-06-05T15:00Z');
  await app.invoke('automations.setPaused', { id, paused: false });
  await app.wake();
  expect(await app.history(id)).toMatchObject([
    { cause: 'missed', dueAt: Date.parse('2027-05-03T09:00Z') },
    { cause: 'missed', dueAt: Date.parse('2027-05-08T09:00Z') },
  ]);
});

test('a day’s run is not repeated on going west, nor lost on going east', async () => {
  setClock('2027-05-03T06:00Z', 'Europe/Berlin');
  const app = await startAutomations();
  const id = await app.schedule();
  const visit = async (instant, zone, runs) => {
    setClock(instant, zone);
    await app.wake();
    await until(() => app.states(id)).toEqual(Array(runs).fill('completed'));
  };
  await visit('2027-05-03T07:00Z', 'Europe/Berlin', 1);
  await visit('2027-05-03T12:00Z', 'America/New_York', 1);
  await visit('2027-05-03T13:00Z', 'America/New_York', 1);
  expect((await app.shown(id)).upcoming[0]).toBe(Date.parse('2027-05-04T13:00Z'));
  await visit('2027-05-04T03:00Z', 'Asia/Tokyo', 2);
  expect((await app.shown(id)).upcoming[0]).toBe(Date.parse('2027-05-05T00:00Z'));
});

test('a question reaches the person, and no run piles up behind it, even with a second process', async () => {
  setClock('2027-05-03T08:00Z');
  const app = await startAutomations({ job: [calls(call('ask_user', { question: 'Go?' })), finish('Went.')] });
  const id = await app.schedule();
  const other = await Runtime.open({ origin: 'cli', env: app.env });
  onTestFinished(() => other.close());
  const rival = await other.serveAutomations();
  for (const day of ['03', '04']) {
    setClock(`2027-05-${day}T09:00Z`);
    await Promise.all([rival.wake(), app.wake()]);
    await app.request();
  }
  await expect(app.invoke('automations.runNow', { id })).rejects.toThrow('already under way');
  await app.answer('approval', 'approved');
  await until(() => app.states(id)).toEqual(['completed', 'skipped']);

  await app.runtime.close();
  setClock('2027-05-05T09:00Z');
  await rival.wake();
  expect(other.history.list().map(({ origin }) => origin)).toEqual(['cli', 'app']);
});

test('three failures in a row pause it and say why; once mended it can be tried and resumed', async () => {
  const app = await startAutomations();
  const id = await app.schedule();
  rmSync(app.results, { recursive: true });
  for (let tries = 1; tries <= 3; tries++) {
    await app.invoke('automations.runNow', { id });
    await until(() => app.news).toHaveLength(tries);
  }
  expect(app.news.map(({ title }) => title)).toEqual(['Failed: Job', 'Failed: Job', 'Paused: Job']);
  expect(app.news[2].body).toMatch(/3 times in a row. The folder for results.*is not there/);
  expect(await app.shown(id)).toMatchObject({ state: 'failing', upcoming: [] });
  expect(app.model.requests).toEqual([]);

  mkdirSync(app.results);
  await app.invoke('automations.runNow', { id });
  await until(() => app.news.at(-1).title).toBe('Finished: Job');
  await app.invoke('automations.setPaused', { id, paused: false });
  expect(await app.shown(id)).toMatchObject({ state: 'on', failures: 0 });
});

test('several files go into one folder under their own names, and a remembered grant holds', async () => {
  setClock('2027-05-03T08:00Z');
  const write = (path, content) => call('write_file', { path, content });
  const app = await startAutomations({
    job: [calls(write('report.md', 'r'), write('charts/a.svg', 'c'), write('log.txt', 'edited')), 'Done.'],
  });
  const own = tempFolder({ 'log.txt': 'as it was' });
  const id = await app.schedule(daily(), { name: '../A/B: c', attachments: [`${own}/log.txt`] });
  await app.invoke('automations.runNow', { id });
  await app.request('changes');
  expect(contents(own)).toEqual({ 'log.txt': 'as it was' });
  await app.answer('changes', 'approved', undefined, { always: true });
  await until(() => app.states(id)).toEqual(['completed']);
  expect(contents(app.results)).toEqual({
    'A B  c - 2027-05-03 08.00/report.md': 'r',
    'A B  c - 2027-05-03 08.00/charts/a.svg': 'c',
  });

  writeFiles(own, { 'log.txt': 'again' });
  await app.invoke('automations.runNow', { id });
  await until(() => app.states(id)).toEqual(['completed', 'completed']);
  expect(contents(own)).toEqual({ 'log.txt': 'edited' });
});

test('mistakes are refused when it is saved', async () => {
  const app = await startAutomations();
  await expect(app.schedule(daily('25:00'))).rejects.toThrow('such as 09:30');
  await expect(app.schedule(daily(), { skill: 'nothing' })).rejects.toThrow('nothing');
  await expect(app.watch(`${app.results}/gone`)).rejects.toThrow('is not there');
  await expect(app.watch(app.home)).rejects.toThrow('own folder');
  expect(await app.invoke('automations.list')).toEqual([]);
});
