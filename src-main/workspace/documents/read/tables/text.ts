import { basename } from 'node:path';
import { oneLine } from '../../../../base/text.ts';
import { markdownTable } from '../markdown.ts';
import type { Contents, Sheet } from '../types.ts';
import { sheetsOf, tablesOf } from './load.ts';
import { describeTable, nameTables } from './names.ts';

const FIRST_ROWS = 5;

/** Everything in the sheet, titles and totals too, each row under its number. */
function sheetText({ name, hidden, grid, notes }: Sheet): string {
  const rows = grid.flatMap((row, index) =>
    row.some((cell) => cell !== null && cell !== '') ? [[index + 1, ...row]] : [],
  );
  const width = rows.reduce((widest, row) => Math.max(widest, row.length - 1), 0);
  const letters = (index: number): string =>
    index < 0 ? '' : letters(Math.floor(index / 26) - 1) + String.fromCharCode(65 + (index % 26));
  const table =
    width > 0
      ? markdownTable([['', ...Array.from({ length: width }, (_, index) => letters(index))], ...rows])
      : '[Empty.]';
  return [name && `## Sheet: ${name}${hidden ? ' (hidden)' : ''}`, ...notes.map((note) => `[${note}]`), table]
    .filter(Boolean)
    .join('\n');
}

export async function outlineOf(file: string): Promise<Contents> {
  const tables = nameTables([{ name: basename(file), tables: await tablesOf(file) }]).map((named) => {
    const { columns, rows, notes } = named.table;
    const first = rows.slice(0, FIRST_ROWS).map((row) => row.map((cell) => oneLine(String(cell ?? ''), 80)));
    return [describeTable(named), ...notes, markdownTable([columns.map(({ name }) => name), ...first])].join('\n');
  });
  return { parts: tables, isOutline: true };
}

export async function workbookText(file: string, outlineOver: number): Promise<Contents> {
  const sheets = await sheetsOf(file);
  // Each cell takes three characters at the least, so the largest workbooks need not be written out to be measured.
  const least = sheets.reduce((sum, { grid }) => grid.reduce((length, row) => length + row.length * 3, sum), 0);
  const parts = least > outlineOver ? undefined : sheets.map(sheetText);
  return parts && parts.join('').length <= outlineOver ? { parts } : outlineOf(file);
}
