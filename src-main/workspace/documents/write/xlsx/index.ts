import { Problem } from '../../../../base/problem.ts';
import type { Grid, Made } from '../table.ts';
import { appendRows } from './append.ts';
import { fillSheet } from './fill.ts';
import { recalculate, type Written } from './recalculate.ts';
import { LAST_ROW } from './references.ts';
import { isSameName, Workbook } from './workbook.ts';

const LONGEST_NAME = 31;

const legalName = (name: string) =>
  name
    .replace(/[\\/?*[\]:\p{Cc}]/gu, '-')
    .slice(0, LONGEST_NAME)
    .toWellFormed()
    .replace(/^['\s]+|['\s]+$/g, '');

/** With no sheet named, a workbook's only one is meant. */
function onlySheet(book: Workbook, name: string): string | undefined {
  const names = book.worksheets.filter(({ hidden }) => !hidden).map((sheet) => sheet.name);
  if (names.length <= 1) return names[0];
  throw new Problem('which-sheet', `${name} has the sheets ${names.join(', ')}. Name one, or a new one, with sheet.`);
}

/** Writes each grid to its sheet, or adds it below what is there. The workbook's other sheets stay. */
export function writeWorkbook(name: string, grids: Grid[], old?: Uint8Array, append = false): Made {
  const book = new Workbook(name, old);
  const notes: string[] = [];
  const written: Written = new Map();
  grids.forEach(({ sheet: wanted = '', rows }, index) => {
    let title = legalName(wanted) || (grids.length === 1 && onlySheet(book, name)) || `Sheet${index + 1}`;
    if ([...written.keys()].some((sheet) => isSameName(sheet.name, title)))
      title = `${title.slice(0, LONGEST_NAME - 4)} ${index + 1}`;
    if (wanted && title !== wanted) notes.push(`The sheet is named ${title}.`);
    const sheet = append ? book.sheet(title) : undefined;
    if (sheet?.rows.some((row) => row?.cells.some((cell) => cell?.value))) {
      const area = appendRows(book, sheet, rows, notes);
      written.set(sheet, area);
      notes.unshift(`The new rows are ${area.top} to ${area.bottom} of ${sheet.name}.`);
    } else {
      if (old && !book.sheet(title)) notes.push(`${title} is a new sheet.`);
      written.set(fillSheet(book, title, rows), { top: 1, bottom: LAST_ROW });
    }
  });
  const unknown = recalculate(book, written);
  if (unknown) notes.push(`${unknown} formula(s) will show their result once the file is opened in a spreadsheet app.`);
  return { bytes: book.save(), notes };
}
