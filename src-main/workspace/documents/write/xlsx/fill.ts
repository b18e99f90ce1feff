import { Problem } from '../../../../base/problem.ts';
import { all } from '../package.ts';
import { displayWidth, type Entry, textOf, widthOf } from '../table.ts';
import { holdsCodes, typed } from '../values.ts';
import { columnName, LAST_COLUMN, LAST_ROW } from './references.ts';
import { cellOf, type Sheet } from './sheet.ts';
import type { Workbook } from './workbook.ts';

const WIDEST = 60;
const INDENT_WIDTH = 2;
/** In points. */
const LINE_HEIGHT = 15;
const TALLEST = 409;
const TO_CENTS = /^=?ROUND\(.*, ?2\)$/i;
const FROZEN_HEADER = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';

const linesOf = (text: string): number =>
  text.split('\n').reduce((lines, line) => lines + Math.max(1, Math.ceil(displayWidth(line) / WIDEST)), 0);

export function mustFit(rows: number, columns: number): void {
  if (rows > LAST_ROW || columns > LAST_COLUMN + 1)
    throw new Problem('too-large', 'A sheet holds at most 1,048,576 rows of 16,384 columns. Write a .csv file.');
}

/** Takes away what belonged to a sheet's old cells. Returns the markup that keeps its charts and pictures. */
function clear(book: Workbook, name: string): string {
  const old = book.sheet(name);
  if (!old) return '';
  const relations = book.files.relations(old.part);
  if (relations.some(({ kind }) => kind === 'table' || kind === 'pivotTable')) {
    const advice = 'Add rows to it with append, or write to a new sheet.';
    throw new Problem('sheet-in-use', `The sheet ${name} holds an Excel table, which replacing would break. ${advice}`);
  }
  for (const relation of relations) if (relation.kind !== 'drawing') book.files.remove(relation);
  return all(old.frame, 'drawing').join('');
}

/** Writes a whole sheet: a bold, frozen header, and columns as wide as what they hold. */
export function fillSheet(book: Workbook, name: string, rows: Entry[][]): Sheet {
  const [header = [], ...body] = rows;
  const width = Math.max(1, widthOf(rows));
  mustFit(rows.length, width);
  const { styles, dateOffset } = book;
  const columns = Array.from({ length: width }, (_, index) => ({
    keepsText: holdsCodes(body, index),
    width: displayWidth(textOf(header[index])) + 1,
    /** The format with the most decimals, so that 7 lines up under 12.50. */
    format: '',
    hasFigures: false,
  }));
  const entries = body.map((row) =>
    columns.map((column, index) => {
      const entry = typed(row[index], column.keepsText);
      column.width = Math.max(column.width, entry.type === 'formula' ? 10 : displayWidth(textOf(row[index])));
      column.hasFigures ||= ['number', 'date', 'formula'].includes(entry.type);
      if (entry.type === 'formula' && TO_CENTS.test(entry.source)) column.format ||= '#,##0.00';
      if (entry.type === 'number' && /^[#,0.]+$/.test(entry.format ?? '')) {
        const decimals = (format: string) => format.split('.')[1] ?? '';
        const longest = [column.format, entry.format ?? ''].map(decimals).sort().at(-1);
        column.format = `${`${column.format}${entry.format}`.includes(',') ? '#,##0' : '0'}${longest && `.${longest}`}`;
      }
      return entry;
    }),
  );

  const indents = columns.map(({ hasFigures }, index) => !hasFigures && columns[index - 1]?.hasFigures);
  const widths = columns.map(({ width }, index) => {
    const fitted = Math.min(WIDEST, Math.max(9, width + 3)) + (indents[index] ? INDENT_WIDTH : 0);
    return `<col min="${index + 1}" max="${index + 1}" width="${fitted}" customWidth="1"/>`;
  });
  const sheet = book.putSheet(
    name,
    `<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><dimension ref="A1:${columnName(width - 1)}${rows.length || 1}"/>` +
      `<sheetViews><sheetView workbookViewId="0">${FROZEN_HEADER}</sheetView></sheetViews>` +
      `<cols>${widths.join('')}</cols><sheetData/><pageSetup paperSize="9" fitToHeight="0"/>${clear(book, name)}`,
  );
  const titles = columns.map(({ hasFigures }, index) =>
    cellOf(
      typed(textOf(header[index]), true),
      styles.derive(0, { header: true, right: hasFigures, indent: indents[index] }),
    ),
  );
  sheet.rows[1] = { attributes: '', cells: titles };
  entries.forEach((row, index) => {
    const cells = row.map((entry, column) => {
      if (entry.type === 'empty') return undefined;
      if (entry.type === 'text') {
        const wrap = entry.text.includes('\n') || displayWidth(entry.text) > WIDEST;
        // The text format keeps it text when someone edits the cell, too.
        return cellOf(
          entry,
          styles.derive(0, {
            wrap,
            indent: indents[column],
            format: /^[=+@-]|^\d+$/.test(entry.text) ? '@' : undefined,
          }),
        );
      }
      if (entry.type === 'date')
        return cellOf({ ...entry, value: entry.value - dateOffset }, styles.derive(0, { format: entry.format }));
      const own = entry.type === 'number' ? entry.format : undefined;
      // A shared format must not round a number that came with none.
      const keepsOwn = own ? /["%]/.test(own) : entry.type === 'number' && !Number.isInteger(entry.value);
      return cellOf(entry, styles.derive(0, { format: keepsOwn ? own : columns[column]?.format }));
    });
    // Not every spreadsheet app fits a row to its wrapped text on opening.
    const lines = row.reduce((most, entry) => Math.max(most, entry.type === 'text' ? linesOf(entry.text) : 1), 1);
    const height = Math.min(TALLEST, lines * LINE_HEIGHT);
    sheet.rows[index + 2] = { attributes: lines > 1 ? ` ht="${height}"` : '', cells };
  });
  return sheet;
}
