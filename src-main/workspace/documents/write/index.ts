import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Problem } from '../../../base/problem.ts';
import { statIfThere } from '../../paths.ts';
import type { Workspace } from '../../workspace.ts';
import { WorkerPool } from '../worker-pool.ts';
import { type ChartRequest, MOST_POINTS } from './chart-data.ts';
import { adviceAgainst, extensionOf, formatOf } from './formats.ts';
import type { Jobs } from './jobs.ts';
import type { Made, Table } from './table.ts';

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

export interface Writing {
  content: string;
  sheet?: string;
  append?: boolean;
  /** Where else pictures may be. */
  readOnlyFolders?: string[];
  signal?: AbortSignal;
}

/** Whether the new content is made from the old. */
export const buildsOnOld = (file: string, append?: boolean): boolean => Boolean(append) || formatOf(file) === 'xlsx';

async function findPictures(workspace: Workspace, file: string, { content, readOnlyFolders, signal }: Writing) {
  const pictures = new Map<string, string>();
  if (!content.includes('![')) return pictures;
  const name = workspace.nameOf(file);
  for (const source of await pool.run('picturesIn', [content], writing(name, signal))) {
    const found = await workspace
      .find(join(dirname(name), source))
      .catch(() => workspace.find(source, readOnlyFolders));
    pictures.set(source, await workspace.contentOf(found));
  }
  return pictures;
}

/** What a located file is to hold, going by its extension. Nothing is written yet. */
export async function compose(workspace: Workspace, file: string, request: Writing): Promise<Made> {
  const { content, sheet, append, signal } = request;
  const [name, format, advice] = [workspace.nameOf(file), formatOf(file), adviceAgainst(file)];
  if (advice) throw new Problem('bad-format', `A .${extensionOf(file)} file cannot be written from text. ${advice}`);
  if (format === 'text' && !append) return { bytes: Buffer.from(content), notes: [] };

  const there = buildsOnOld(file, append) && (await statIfThere(file)) ? await workspace.contentOf(file) : undefined;
  const old = there && (await stat(there)).size > 0 ? there : undefined;
  if (old && format === 'pdf')
    throw new Problem('bad-format', 'A PDF cannot be added to. Write it again whole, or write a second file.');
  const pictures = format === 'docx' || format === 'pdf' ? await findPictures(workspace, file, request) : new Map();
  const { bytes, notes } = await pool.run(
    'compose',
    [{ name, content, sheet, append, old, pictures }],
    writing(name, signal),
  );
  return { bytes, notes: [...new Set(notes)] };
}

/** `data` is a table as text, or the file that holds one. */
export async function composeChart(
  name: string,
  request: ChartRequest,
  data: { text: string } | { file: string; sheet?: string },
  signal?: AbortSignal,
): Promise<Made> {
  const format = extensionOf(name);
  if (format !== 'png' && format !== 'svg')
    throw new Problem('bad-format', 'A chart is saved as .png or .svg. Put it in a document with ![](chart.png).');
  if ('text' in data) return pool.run('chart', [request, data.text, format], writing(name, signal));
  const { readRows } = await import('../read/index.ts');
  const { columns, rows, total, notes } = await readRows(data.file, { sheet: data.sheet, limit: MOST_POINTS, signal });
  if (total > rows.length)
    throw new Problem('bad-chart', `${total} rows are too many to draw. Sum them up with query_table first.`);
  const made = await pool.run('chart', [request, [columns, ...rows], format], writing(name, signal));
  return { ...made, notes: [...notes, ...made.notes] };
}
