import { basename } from 'node:path';
import { LRUCache } from 'lru-cache';
import { Problem } from '../../../../base/problem.ts';
import { stampOf } from '../files.ts';
import { type Opened, withFile } from '../open.ts';
import type { Rows, Sheet, Table } from '../types.ts';
import { blocksOf } from './blocks.ts';
import { typeColumns } from './columns.ts';
import { type Block, layOut } from './layout.ts';
import { withoutTotals } from './totals.ts';

const MOST_CELLS = 10_000_000;
/** SQLite's own limit. */
const MOST_COLUMNS = 2000;

const cellsIn = (sheets: Sheet[]) => sheets.reduce((sum, { grid }) => grid.reduce((n, row) => n + row.length, sum), 1);
/** A file is often read and then queried. */
const parsed = new LRUCache<string, { sheets: Sheet[]; tables?: Table[] }>({
  max: 8,
  maxSize: MOST_CELLS,
  sizeCalculation: ({ sheets }) => cellsIn(sheets),
});

async function parse({ name, bytes, kind }: Opened): Promise<Sheet[]> {
  if (kind === 'workbook') return (await import('./workbook.ts')).readWorkbook(bytes);
  const start = bytes
    .toString('latin1', 0, 200)
    .replace(/^\xef\xbb\xbf/, '')
    .trimStart();
  if (kind !== 'text' || /^(\{\s*"|\[\s*[[{])/.test(start))
    throw new Problem('not-a-table', `${name} is not a table. Tables are CSV, TSV, XLSX, XLS or ODS files.`);
  if (!/^<(\?xml|!doctype|html|table|meta|head|style)/i.test(start))
    return [(await import('./csv.ts')).readCsv(name, bytes)];
  // Banks export web pages and XML under the name .xls.
  if (!bytes.includes('<table') && !bytes.includes('<TABLE') && !bytes.includes('Worksheet'))
    throw new Problem(
      'not-a-table',
      `${name} holds a web page or XML, with no table in it. Save or download it again.`,
    );
  const { text } = (await import('../decode.ts')).decode(bytes, { name, isWebPage: true });
  return (await import('./workbook.ts')).readWorkbook(Buffer.from(`\uFEFF${text}`));
}

async function load(file: string) {
  const stamp = await stampOf(file);
  const entry = parsed.get(stamp) ?? { sheets: await withFile(file, parse) };
  if (cellsIn(entry.sheets) > MOST_CELLS)
    throw new Problem('too-large', `${basename(file)} has more than 10 million cells, which is too many. Split it up.`);
  parsed.set(stamp, entry);
  return entry;
}

export const sheetsOf = async (file: string): Promise<Sheet[]> => (await load(file)).sheets;

function tidy(sheet: Block, fileName: string): Table {
  const layout = layOut(sheet, fileName);
  if (layout.names.length > MOST_COLUMNS)
    throw new Problem('too-large', `${fileName} has more than 2,000 columns. Split it up.`);
  const { lines, notes: totals } = withoutTotals(layout.lines);
  const { columns, notes, strays } = typeColumns(layout.names, lines, sheet.decimalMark);
  const rows = lines.map(({ cells }) => cells);
  return {
    sheet: sheet.name,
    hidden: sheet.hidden,
    columns,
    rows,
    strays,
    notes: [...sheet.notes, ...layout.notes, ...totals, ...notes],
  };
}

/** The sheets that have data, with cover sheets and hidden ones last. */
export async function tablesOf(file: string): Promise<[Table, ...Table[]]> {
  const entry = await load(file);
  entry.tables ??= entry.sheets
    .flatMap(blocksOf)
    .map((sheet) => tidy(sheet, basename(file)))
    .filter(({ columns }) => columns.length > 0);
  const rank = ({ hidden, columns, rows }: Table) => (hidden ? 2 : Number(columns.length < 2 || rows.length === 0));
  const [first, ...rest] = entry.tables.toSorted((a, b) => rank(a) - rank(b));
  if (!first) throw new Problem('empty', `${basename(file)} has no rows.`);
  return [first, ...rest];
}

export async function rowsOf(file: string, sheet: string | undefined, limit: number): Promise<Rows> {
  const tables = await tablesOf(file);
  const sheets = [...new Set(tables.flatMap((table) => table.sheet ?? []))];
  const table =
    sheet && sheets.length > 0 ? tables.find((one) => one.sheet?.toLowerCase() === sheet.toLowerCase()) : tables[0];
  if (!table)
    throw new Problem(
      'no-such-sheet',
      `${basename(file)} has no sheet "${sheet}" with data. It has: ${sheets.join(', ')}.`,
    );
  const { columns, rows, notes } = table;
  return {
    sheet: table.sheet,
    sheets,
    columns: columns.map(({ name }) => name),
    rows: rows.slice(0, limit),
    total: rows.length,
    notes,
  };
}

/** The file's main table, without its rows. */
export async function shapeOf(file: string) {
  const [{ sheet, columns, rows, notes }, another] = await tablesOf(file);
  return {
    columns,
    total: rows.length,
    notes: another && sheet ? [`Only the sheet "${sheet}" was read.`, ...notes] : notes,
  };
}
