import Database from 'better-sqlite3';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { invokerFor } from '../../../src-main/api/invoke.ts';
import { Runtime } from '../../../src-main/api/runtime.ts';
import { migrate } from '../../../src-main/store/migrate.ts';
import { initial } from '../../../src-main/store/migrations/0001-initial.ts';
import { tempFolder } from '../../support/folders.ts';
import { call, calls } from '../../support/scripted-model.ts';
import { daily, setClock, startAutomations, until } from './support.ts';

/** Each reply costs ten cents. */
async function startPriced(reply) {
  const app = await startAutomations(async (asked) => ({ ...(await reply(asked)), usage: { completion_tokens: 100 } }));
  await app.invoke('models.setPrice', {
    ref: 'scripted@custom',
    rates: { input: 0, output: 1000, cacheRead: 0, cacheWrite: 0 },
  });
  return app;
}

test('the cap counts runs in flight, holds the rest until tomorrow, and leaves other runs alone', async () => {
  setClock('2027-05-03T10:00Z', 'Asia/Tokyo');
  const gate = Promise.withResolvers();
  const app = await startPriced(() => gate.promise);
  expect(await app.invoke('spending.cap')).toEqual({ capUsd: 5, spentUsd: 0 });
  await app.invoke('spending.setCap', { capUsd: 1.15 });
  const [first, second] = [await app.schedule(), await app.schedule()];
  await app.invoke('automations.runNow', { id: first });
  await app.invoke('automations.runNow', { id: second });
  await until(() => app.shown(second)).toMatchObject({ queued: 1, trouble: { code: 'turn' } });
  gate.resolve({ text: 'Done.' });
  await until(() => app.states(second)).toEqual(['completed']);

  await app.invoke('automations.runNow', { id: first });
  await until(() => app.news.at(-1).body).toContain('today’s cap of $1.15');
  expect(await app.run('job')).toMatchObject({ status: 'completed' });
  expect((await app.invoke('spending.cap')).spentUsd).toBeCloseTo(0.2);
  setClock('2027-05-03T15:00Z', 'Asia/Tokyo');
  await app.wake();
  await until(async () => (await app.states(first)).filter((state) => state === 'completed')).toHaveLength(2);
  expect(await app.invoke('spending.byDay', { days: 2 })).toMatchObject([
    { day: '2027-05-04', skills: [{ skill: 'job', costUsd: expect.closeTo(0.1) }] },
    { day: '2027-05-03', skills: [{ skill: 'job', costUsd: expect.closeTo(0.3) }] },
  ]);
});

test('a run whose budget is above the cap stops at the cap, and asks', async () => {
  const app = await startPriced(({ turn }) => calls(call('write_file', { path: 'n.txt', content: `${turn}` })));
  await app.invoke('spending.setCap', { capUsd: 0.8 });
  await app.invoke('automations.runNow', { id: await app.schedule(daily(), { budgetUsd: 50 }) });
  expect((await app.request('limit')).body).toContain('past their daily cap of $0.80');
  expect((await app.invoke('spending.cap')).spentUsd).toBeCloseTo(0.3);
});

test('version 1 data is kept, and what it spent falls on the local day of each reply', async () => {
  setClock('2027-05-04T12:00Z', 'Asia/Kolkata');
  const home = tempFolder();
  await migrate(join(home, 'skillbook.db'), [initial]);
  const db = new Database(join(home, 'skillbook.db'));
  db.exec(`INSERT INTO settings VALUES ('budgetUsd', '7');
    INSERT INTO grants VALUES ('g', 'owner', 'host', 'example.com', '', 'Brief', 1);
    INSERT INTO runs (id, skill, title, input, origin, status, created_at, setup)
      VALUES ('r', 'brief', 'Brief', 'Hello', 'cli', 'completed', 1, '{}')`);
  const usage = (costUsd) => ({ usage: { costUsd, totalTokens: 10, estimated: false } });
  const events = [
    ['2027-05-03T18:29Z', 'model.replied', usage(0.25)],
    ['2027-05-03T18:30Z', 'model.replied', usage(0.5)],
    ['2027-05-03T18:31Z', 'search.charged', usage(1)],
    ['2027-05-03T18:32Z', 'branch.started', { args: usage(9) }],
  ];
  for (const [seq, [at, type, data]] of events.entries()) {
    db.prepare(`INSERT INTO events VALUES ('r', ?, 'root', ?, ?, ?)`).run(
      seq + 1,
      Date.parse(at),
      type,
      JSON.stringify(data),
    );
  }
  db.close();

  const runtime = await Runtime.open({ origin: 'cli', env: { SKILLBOOK_HOME: home } });
  onTestFinished(() => runtime.close());
  expect(await invokerFor(runtime, 'cli')('spending.byDay', { days: 2 })).toMatchObject([
    { day: '2027-05-04', skills: [{ title: 'Brief', costUsd: 1.5, totalTokens: 20 }] },
    { day: '2027-05-03', skills: [{ title: 'Brief', costUsd: 0.25 }] },
  ]);
  expect(runtime.history.list()).toMatchObject([{ id: 'r', input: 'Hello' }]);
  expect(runtime.history.events('r', 'root')).toHaveLength(4);
  expect([runtime.preferences.get().budgetUsd, runtime.grants.list().length]).toEqual([7, 1]);
  expect(readdirSync(join(home, 'backups'))).toEqual([expect.stringContaining('-v1-')]);
});
