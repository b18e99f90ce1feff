import type { CellObject } from '@e965/xlsx';
import { isCsvName, stampOf } from '../read/files.ts';
import { type Opened, withFile } from '../read/open.ts';

const PAGE_ROWS = 100;
/** Only these are parsed until someone turns past them. */
const FIRST_ROWS = 1001;
const MOST_COLUMNS = 60;
const LONGEST_CELL = 500;

interface Shown {
  sheets: string[];
  sheet?: string;
  rows: string[][];
  total: number;
}

/** A formula that has not been worked out yet shows as itself. */
const shown = (cell?: CellObject) =>
  cell?.f && (cell.t === 'z' || cell.v === undefined) ? `=${cell.f}` : (cell?.w ?? String(cell?.v ?? ''));

/** As a spreadsheet shows it: with its titles, its totals and its number formats. */
async function readSheet({ name, bytes, kind }: Opened, wanted: string | undefined, isWhole: boolean): Promise<Shown> {
  if (kind === 'text' && isCsvName(name)) {
    const rows = (await import('../read/tables/csv.ts')).readCsv(name, bytes).grid as string[][];
    while (rows.at(-1)?.every((cell) => !cell)) rows.pop();
    return { sheets: [], rows, total: rows.length };
  }
  const { read, utils } = await import('@e965/xlsx');
  const options = { dense: true, sheetStubs: true, cellHTML: false, dateNF: 'yyyy-mm-dd' };
  const book = read(bytes, { ...options, sheets: wanted, sheetRows: isWhole ? 0 : FIRST_ROWS });
  const sheets = book.SheetNames.filter((_, index) => !book.Workbook?.Sheets?.[index]?.Hidden);
  const sheet = wanted ?? sheets[0] ?? '';
  const { '!data': data = [], '!fullref': whole } = book.Sheets[sheet] ?? {};
  const rows = Array.from(data as CellObject[][], (row = []) => Array.from(row.slice(0, MOST_COLUMNS + 1), shown));
  while (rows.at(-1)?.every((cell) => !cell)) rows.pop();
  const goesOn = whole && rows.length > FIRST_ROWS - PAGE_ROWS;
  return { sheets, sheet, rows, total: goesOn ? utils.decode_range(whole).e.r + 1 : rows.length };
}

let kept: (Shown & { key: string }) | undefined;

/** The first row comes with every page, as its header. */
export async function sheetPage(file: string, wanted: string | undefined, page: number) {
  const [start, end] = [1 + page * PAGE_ROWS, 1 + (page + 1) * PAGE_ROWS];
  const key = `${await stampOf(file)} ${wanted}`;
  if (kept?.key !== key || kept.rows.length < Math.min(end, kept.total))
    kept = { key, ...(await withFile(file, (opened) => readSheet(opened, wanted, end > FIRST_ROWS))) };
  const rows = [kept.rows[0] ?? [], ...kept.rows.slice(start, end)];
  const width = Math.max(...rows.map((row) => row.findLastIndex(Boolean) + 1));
  const [header = [], ...body] = rows.map((row) =>
    Array.from({ length: Math.min(width, MOST_COLUMNS) }, (_, column) => (row[column] ?? '').slice(0, LONGEST_CELL)),
  );
  const { sheets, sheet, total } = kept;
  return {
    sheets,
    sheet,
    header,
    rows: body,
    page,
    pageRows: PAGE_ROWS,
    total: Math.max(0, total - 1),
    isCut: width > MOST_COLUMNS,
  };
}
