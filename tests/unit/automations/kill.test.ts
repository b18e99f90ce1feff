import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startNode } from '../../support/cli.ts';
import { tempFolder, writeFiles } from '../../support/folders.ts';
import { contents, startAutomations, until } from './support.ts';

const POINTS = [
  'before the run is on record',
  'in the middle of the run',
  'before the result is in place',
  'once the result is in place',
];

test('killed at each step, a file still gets one run and one result', { timeout: 90_000 }, async () => {
  let isHeld = true;
  const app = await startAutomations(() => ({ text: 'The result.', hold: isHeld ? new Promise(() => {}) : undefined }));
  const folder = tempFolder();
  const id = await app.watch(folder);
  const env = { ...app.env, NODE_COMPILE_CACHE: tempFolder() };
  await app.whileClosed(async () => {
    writeFiles(folder, { 'a.txt': 'a' });
    for (const point of POINTS) {
      const { exited, child } = startNode([join(import.meta.dirname, 'killed.ts'), point], { env });
      const { stderr } = await exited;
      expect(child.signalCode, stderr).toBe('SIGKILL');
      if (point === 'in the middle of the run') isHeld = false;
    }
  });
  await until(() => app.news).toMatchObject([{ title: 'Finished: Job' }]);
  expect(contents(app.results)).toEqual({ 'Job - a.md': 'The result.\n' });
  expect(await app.states(id)).toEqual(['completed']);
  expect(app.runtime.history.list()).toHaveLength(1);
});
