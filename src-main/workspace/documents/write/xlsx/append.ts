import { Problem } from '../../../../base/problem.ts';
import { oneLine } from '../../../../base/text.ts';
import { isHeader } from '../../read/tables/blocks.ts';
import { parseDay } from '../../read/tables/dates.ts';
import { parseAmount } from '../../read/tables/numbers.ts';
import { fitColumns, HEADER_WITHIN } from '../columns.ts';
import { all } from '../package.ts';
import { type Entry, textOf } from '../table.ts';
import { holdsCodes, isTotalLabel, type Typed, typed } from '../values.ts';
import { mustFit } from './fill.ts';
import { type Block, growTable } from './insert-rows.ts';
import { boundsOf, columnName, copied, referencesIn } from './references.ts';
import { type Cell, cellOf, type Sheet } from './sheet.ts';
import type { Workbook } from './workbook.ts';

const isTyped = (cell?: Cell) => Boolean(cell?.value) && cell?.formula === undefined;
const isText = (cell?: Cell) => (cell?.type ?? 'n') !== 'n';

/** Whether a formula sums up the rows above it, in its own column. */
function sumsUp(formula: string | undefined, row: number, column: number): boolean {
  if (!formula) return false;
  if (/SUBTOTAL\(\d+,[^,:]*\[/i.test(formula)) return true;
  const ranges = referencesIn(formula).filter(({ sheet, to }) => !sheet && to);
  return ranges.map(boundsOf).some(({ bottom, left, right }) => left === column && right === column && bottom < row);
}

/** What a row below the header is. A lone value is data only where it follows data. */
function kindOf(book: Workbook, sheet: Sheet, row: number, { first, last, end }: Block) {
  const cellsAt = (number: number) => sheet.rows[number]?.cells.slice(first, last + 1) ?? [];
  const cells = cellsAt(row);
  const values = cells.filter(isTyped);
  const words = values.filter(isText);
  const isSum = cells.some((cell, at) => sumsUp(cell?.formula, row, first + at));
  if (isSum && values.length === words.length && words.length < 3) return 'totals';
  const isLabelled = words.length === 1 && words[0] === values[0] && isTotalLabel(book.textOf(words[0]));
  // Total is also a name, of a filling station for one.
  if (isLabelled && (isSum || cellsAt(row + 1).filter(isTyped).length < 2)) return 'totals';
  if (values.length === 0) return 'empty';
  return values.length > 1 || row === end + 1 || first === last ? 'data' : 'note';
}

function startsTable(book: Workbook, sheet: Sheet, row: number, { first, last }: Omit<Block, 'end'>): boolean {
  const lineAt = (number: number) => ({
    number,
    cells: Array.from(sheet.rows[number]?.cells.slice(first, last + 1) ?? [], (cell) => book.textOf(cell) || null),
  });
  return isHeader(lineAt(row), lineAt(row + 1));
}

/** A value for a column of figures, in any notation that has one meaning, such as 12,50 or 15.01.2026. */
function figureOf(text: string, kind: string): Typed | undefined {
  if (kind === 'time') {
    const [, hours, minutes, seconds = 0] = /^(\d+):([0-5]\d)(?::([0-5]\d))?$/.exec(text) ?? [];
    return hours
      ? { type: 'number', value: (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) / 86_400 }
      : undefined;
  }
  const [day, amount] = [parseDay(text), parseAmount(text)];
  const readings = kind === 'date' ? [day?.dmy, day?.mdy] : [amount?.['.'], amount?.[',']];
  const [meaning, another] = new Set(readings.filter((one) => one !== undefined));
  return meaning === undefined || another !== undefined ? undefined : typed(meaning);
}

/** The table's last row of data, its row of totals, and the first row below the data that holds anything of its own. */
function survey(book: Workbook, sheet: Sheet, block: Omit<Block, 'end'>) {
  let end = block.header;
  let totals: number | undefined;
  let below: number | undefined;
  let goesOn = false;
  for (let row = end + 1; row < sheet.rows.length; row++) {
    const kind = kindOf(book, sheet, row, { ...block, end });
    if (kind === 'data' && row > end + 1 && end > block.header && startsTable(book, sheet, row, block))
      return { end, totals, below: below ?? row };
    if (kind === 'totals' && goesOn) {
      const cause = `${sheet.name} has groups with their own totals, so it is not clear where the rows belong`;
      throw new Problem('several-totals', `Nothing was added: ${cause}. Put them on a new sheet.`);
    }
    if (kind === 'totals') totals ??= row;
    if (kind === 'data' && !totals) [end, below] = [row, undefined];
    else if (kind !== 'empty') below ??= row;
    goesOn ||= kind === 'data' && totals !== undefined;
  }
  return { end, totals, below };
}

/** Adds rows to the table on a sheet, in the look of its last row and with its formulas. Returns where they are. */
export function appendRows(book: Workbook, sheet: Sheet, given: Entry[][], notes: string[]) {
  const top = Array.from({ length: HEADER_WITHIN }, (_, index) =>
    Array.from(sheet.rows[index + 1]?.cells ?? [], (cell) => book.textOf(cell)),
  );
  const { rows, first, last, header: headerIndex } = fitColumns(top, given, `the sheet ${sheet.name}`);
  const header = headerIndex + 1;
  const { end, totals, below } = survey(book, sheet, { header, first, last });
  const added = rows.length;
  // Empty rows are filled if there are enough, and one is left above a note.
  const inserted = below !== undefined && below - end - 1 < added + Number(below > end + 1 && !totals) ? added : 0;
  mustFit(Math.max(sheet.rows.length - 1 + inserted, end + added), last + 1);
  growTable(book, sheet, { header, end, first, last, added, inserted });

  const { styles, dateOffset } = book;
  const model = end > header ? sheet.rows[end] : undefined;
  const columnStyle = (column: number) => {
    const covers = (from: string | null, to: string | null) => Number(from) <= column + 1 && column + 1 <= Number(to);
    const format = all(sheet.frame, 'col').find((col) => covers(col.getAttribute('min'), col.getAttribute('max')));
    return Number(format?.getAttribute('style') ?? 0);
  };
  for (let column = first; column <= last; column++) {
    const above = model?.cells[column];
    const inherited = above?.style ?? columnStyle(column);
    const holdsFigures = Boolean(above?.value) && !isText(above);
    let stray: string | undefined;
    const keepsText = holdsCodes(rows, column) || (isText(above) && holdsCodes([[book.textOf(above)]], 0));
    rows.forEach((values, index) => {
      const row = (sheet.rows[end + 1 + index] ??= {
        attributes: model?.attributes.replace(/\shidden="\w+"/, '') ?? '',
        cells: [],
      });
      const ready = row.cells[column];
      let style = ready?.style || inherited;
      const value = values[column];
      let entry = typed(value, keepsText || (styles.kindOf(style) === 'text' && !/^-\d/.test(textOf(value))));
      if (entry.type === 'text' && holdsFigures && styles.kindOf(style) !== 'text') {
        const isCode = /^\d+$/.test(entry.text) && holdsCodes([[entry.text]], 0);
        entry = (!isCode && figureOf(entry.text.trim(), styles.kindOf(style))) || entry;
        if (entry.type === 'text') stray ??= `${columnName(column)}${end + 1 + index}, “${oneLine(entry.text, 40)}”,`;
      }
      if (entry.type === 'empty' && ready?.formula !== undefined) return;
      if (entry.type === 'empty' && above?.formula && !above.formulaAttributes?.includes('ref=')) {
        row.cells[column] = { style, value: '', formula: copied(above.formula, index + 1) };
        return;
      }
      if (entry.type === 'date') entry.value -= dateOffset;
      if (
        (entry.type === 'date' && styles.kindOf(style) !== 'date') ||
        (entry.type === 'number' &&
          styles.kindOf(style) === 'general' &&
          (!above?.value || entry.format?.includes('%')))
      )
        style = styles.derive(style, { format: entry.format });
      row.cells[column] = cellOf(entry, style);
    });
    if (stray) notes.push(`${stray} is text in a column of figures, so formulas do not count it. Tell the person.`);
  }

  if (totals) {
    const row = totals + inserted;
    const stale = (sheet.rows[row]?.cells ?? []).flatMap((cell, column) => {
      if (!cell || column < first || column > last) return [];
      if (cell.formula === undefined)
        return cell.value && (cell.type ?? 'n') === 'n' ? `${columnName(column)}${row}` : [];
      const areas = referencesIn(cell.formula)
        .filter((one) => !one.sheet)
        .map(boundsOf);
      const misses = areas.some(({ top, bottom }) => top > header && bottom < end + added);
      return misses ? `${columnName(column)}${row}` : [];
    });
    if (stale.length)
      notes.push(
        `The total in ${stale.join(', ')} is not a sum over a range, so it does not count the new rows. Tell the person.`,
      );
  }
  return { top: end + 1, bottom: end + added };
}
