import { formatOf } from './formats.ts';
import type { Table } from './table.ts';

/** A new .xlsx or .csv file, going by its name. */
export async function tableFile(name: string, { columns, rows, sheet }: Table): Promise<Uint8Array> {
  const grid = { sheet, rows: [columns, ...rows] };
  if (formatOf(name) === 'xlsx') return (await import('./xlsx/index.ts')).writeWorkbook(name, [grid]).bytes;
  return (await import('./csv.ts')).csvOfRows(grid.rows, ',');
}
