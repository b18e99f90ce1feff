import { Problem } from '../../base/problem.ts';
import type { Value } from '../../flow/format.ts';
import type { Effect } from '../../flow/protocol.ts';
import { gridOf } from '../../flow/tables.ts';
import type { Branch } from '../branch.ts';

const MOST_ROWS = 100_000;

export async function readForFlow(branch: Branch, { path, as, sheet }: Effect & { type: 'read' }): Promise<Value> {
  const { signal, context } = branch;
  const { readDocumentText, readRows } = await import('../../workspace/documents/read/index.ts');
  const file = await context.workspace.contentOf(await context.workspace.find(path, branch.skillFolders));
  if (as === 'text') return readDocumentText(file, { signal });
  const { columns, rows, total, notes } = await readRows(file, { sheet, limit: MOST_ROWS, signal });
  if (total > MOST_ROWS)
    throw new Problem('too-large', `${path} has ${total} rows, and a flow reads ${MOST_ROWS} at most.`);
  if (notes.length > 0) branch.record({ type: 'branch.noted', text: `${path}: ${notes.join(' ')}` });
  return rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, row[index] ?? null])));
}

/** It replaces the table whole, so doing it again after a crash is harmless. */
export async function saveTable({ signal, context }: Branch, effect: Effect & { type: 'table' }): Promise<string> {
  const { workspace, journal } = context;
  const { writeTable } = await import('../../workspace/documents/write/index.ts');
  await journal.committed();
  await writeTable(workspace, effect.path, { ...gridOf(effect), sheet: effect.sheet }, { signal });
  return workspace.nameOf(await workspace.locate(effect.path));
}
