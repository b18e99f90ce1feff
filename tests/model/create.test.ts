import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { invokerFor } from '../../src-main/api/invoke.ts';
import { Runtime } from '../../src-main/api/runtime.ts';
import { tempFolder } from '../support/folders.ts';
import { embeddedEnv } from './embedded.ts';

// Records how a real model fares at writing a skill. Whether the skill is any good takes a reader, so it is printed.
// What must hold for every model: the run ends, and the library gains the draft only if it is valid.

test.each([
  'Turn rough meeting notes into a short list of decisions and actions.',
  'Review a letter: check its tone and its spelling side by side, then give one verdict.',
])('create: %s', async (description) => {
  const runtime = await Runtime.open({
    origin: 'cli',
    env: { ...process.env, ...embeddedEnv, SKILLBOOK_HOME: tempFolder() },
  });
  onTestFinished(() => runtime.close());
  const invoke = invokerFor(runtime, 'cli');
  const declined = new Set();
  const stop = runtime.store.subscribe('inbox', () => {
    for (const { id } of runtime.inbox.open().filter(({ id }) => !declined.has(id))) {
      declined.add(id);
      void invoke('inbox.answer', { id, decision: 'rejected', text: 'Assume what is most usual.' });
    }
  });
  const id = await invoke('scaffold.start', { description, limits: { maxTurns: 4, timeoutSeconds: 500 } });
  await (await runtime.runs()).released(id);
  stop();

  const run = await invoke('runs.get', { id });
  const { draft } = await invoke('scaffold.get', { id });
  const report = [
    `${run.status} in ${Math.round((run.endedAt - run.createdAt) / 1000)} s, ${run.usage.requests} requests, ${declined.size} questions`,
    ...run.branches.map(({ title, status, turns, summary }) => `${title} (${status}, ${turns} turns): ${summary}`),
    ...(draft?.files ?? []).map(({ name }) => `--- ${name}\n${readFileSync(join(draft.path, name), 'utf8')}`),
  ];
  console.log(report.join('\n'));

  expect(run.status).toBe(draft?.valid ? 'completed' : 'failed');
  await invoke('scaffold.add', { id }).catch(({ message }) => console.log(message));
  expect(await invoke('library.list', { type: 'custom' })).toHaveLength(draft?.valid ? 1 : 0);
});
