import { expect, test } from 'vitest';
import { WorkerPool } from '../../../src-main/workspace/documents/worker-pool.ts';
import { saved } from './support/files.ts';

const pool = new WorkerPool('workspace/documents/read/reader.worker', { megabytes: 250 });
const sources = [{ name: 'a.csv', file: saved('a.csv', 'n\n1\n') }];
const ask = (sql, options) =>
  pool.run('query', [sources, sql, { page: 1, rows: 1, characters: 100 }], { doing: 'The query', ...options });
const ENDLESS = 'WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT count(*) FROM c';

test('a job that hangs is ended by its time limit or by Stop, and the one waiting behind it still runs', async () => {
  const [slow, waiting] = [ask(ENDLESS, { timeoutMs: 200 }), ask('SELECT n FROM a')];
  await expect(slow).rejects.toThrow('The query was stopped after 0.2 seconds');
  expect((await waiting).rows).toEqual([[1]]);
  await expect(ask(ENDLESS, { signal: AbortSignal.timeout(100) })).rejects.toMatchObject({ name: 'TimeoutError' });
});

test('a job that exhausts memory gets a clear message', async () => {
  const hungry =
    'WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT 400) SELECT zeroblob(1e7) || n FROM c ORDER BY 1';
  await expect(ask(hungry)).rejects.toThrow('The query ran out of memory');
});
