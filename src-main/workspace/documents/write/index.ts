import { Problem } from '../../../base/problem.ts';
import type { Workspace } from '../../workspace.ts';
import { WorkerPool } from '../worker-pool.ts';
import { formatOf } from './formats.ts';
import type { Jobs } from './jobs.ts';
import type { Table } from './table.ts';

export type { Table } from './table.ts';

const pool = new WorkerPool<Jobs>('workspace/documents/write/writing.worker', { size: 2 });

const writing = (name: string, signal?: AbortSignal) => ({
  signal,
  doing: `Writing ${name}`,
  advice: 'Split it into smaller files.',
});

/** Makes a new .xlsx or .csv file in place of any that is there. No value becomes a formula. */
export async function writeTable(
  workspace: Workspace,
  path: string,
  table: Table,
  { signal }: { signal?: AbortSignal } = {},
): Promise<void> {
  if (!['xlsx', 'csv'].includes(formatOf(path)))
    throw new Problem('bad-format', `A table is saved as .xlsx or .csv, and ${path} is neither.`);
  const file = await workspace.locate(path);
  await workspace.write(file, await pool.run('table', [path, table], writing(path, signal)));
}
