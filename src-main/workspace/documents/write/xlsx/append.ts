import { Problem } from '../../../../base/problem.ts';
import { fitColumns, HEADER_WITHIN } from '../columns.ts';
import { all } from '../package.ts';
import { type Entry, textOf } from '../table.ts';
import { holdsCodes, isTotalLabel, typed } from '../values.ts';
import { mustFit } from './fill.ts';
import { type Block, growTable } from './insert-rows.ts';
import { boundsOf, columnName, copied, referencesIn } from './references.ts';
import { type Cell, cellOf, type Sheet } from './sheet.ts';
import type { Workbook } from './workbook.ts';

const isTyped = (cell?: Cell) => Boolean(cell?.value) && cell?.formula === undefined;

/** Whether a formula sums up the rows above it, in its own column. */
function sumsUp(formula: string | undefined, row: number, column: number): boolean {
  if (!formula) return false;
  if (/SUBTOTAL\(\d+,[^,:]*\[/i.test(formula)) return true;
  const ranges = referencesIn(formula).filter(({ sheet, to }) => !sheet && to);
  return ranges.map(boundsOf).some(({ bottom, left, right }) => left === column && right === column && bottom < row);
}

/** The table's last row of data, its row of totals, and the first row below the data that holds anything of its own. */
function survey(book: Workbook, sheet: Sheet, { header, first, last }: Omit<Block, 'end'>) {
  let end = header;
  let totals: number | undefined;
  let below: number | undefined;
  for (let row = header + 1; row < sheet.rows.length; row++) {
    const cells = sheet.rows[row]?.cells.slice(first, last + 1) ?? [];
    const values = cells.filter(isTyped);
    const label = values.find((cell) => cell?.type && cell.type !== 'n');
    const hasFigures = values.some((cell) => (cell?.type ?? 'n') === 'n');
    const isLabelled =
      label === values[0] &&
      isTotalLabel(book.textOf(label)) &&
      values.filter((cell) => cell?.type && cell.type !== 'n').length === 1;
    // A row that is typed all along is data, even if one of its formulas looks up its own column.
    const isSum = values.length < 3 && !hasFigures && cells.some((cell, at) => sumsUp(cell?.formula, row, first + at));
    if (isLabelled || isSum) {
      if (totals && values.length + cells.filter((cell) => cell?.formula).length > 0 && below && end > totals) {
        const advice = 'Put them on a new sheet, or add them by hand.';
        throw new Problem(
          'several-totals',
          `Nothing was added: ${sheet.name} has groups with their own totals, so it is not clear where the rows belong. ${advice}`,
        );
      }
      totals ??= row;
      below ??= row;
    } else if (
      values.length > (row === end + 1 || first === last ? 0 : 1) &&
      (!totals || values.length > 2 || (last - first < 2 && hasFigures))
    ) {
      end = row;
      if (!totals) below = undefined;
    } else if (values.length) below ??= row;
  }
  if (!totals || end < totals) return { end, totals, below };
  // Whatever stands under the one row of totals is a note or another table.
  end = totals - 1;
  while (end > header && !sheet.rows[end]?.cells.slice(first, last + 1).some(isTyped)) end--;
  return { end, totals, below: totals };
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
    const keepsText =
      holdsCodes(rows, column) ||
      (holdsCodes([[isTyped(above) && above?.type ? book.textOf(above) : null]], 0) && above?.type !== 'n');
    rows.forEach((values, index) => {
      const row = (sheet.rows[end + 1 + index] ??= {
        attributes: model?.attributes.replace(/\shidden="\w+"/, '') ?? '',
        cells: [],
      });
      const ready = row.cells[column];
      let style = ready?.style || inherited;
      const value = values[column];
      const entry = typed(value, keepsText || (styles.kindOf(style) === 'text' && !/^-\d/.test(textOf(value))));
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
