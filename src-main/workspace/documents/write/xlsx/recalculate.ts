import { all } from '../package.ts';
import { evaluate, type Operand } from './evaluate.ts';
import { boundsOf, columnName, mapReferences, type Reference, referencesIn } from './references.ts';
import type { Cell, Sheet } from './sheet.ts';
import type { Workbook } from './workbook.ts';

/** The first row and the last that were written, by sheet. */
export type Written = Map<Sheet, { top: number; bottom: number }>;

/** Cells that may be looked at in all, since a column of running sums costs the square of its length. */
const EFFORT = 5_000_000;

/** Spells out defined names, and a table's columns such as `Costs[Amount]`, as ranges. */
function spellingOf(book: Workbook): (formula: string, sheet: string) => string {
  const ranges = new Map<string, string>();
  for (const name of all(book.root, 'definedName').filter((one) => !one.hasAttribute('localSheetId')))
    ranges.set(name.getAttribute('name')?.toLowerCase() ?? '', `(${name.textContent})`);
  for (const { name, part } of book.worksheets) {
    for (const table of book.files.relations(part, 'table').map(({ target }) => book.files.xml(target))) {
      const [area] = referencesIn(table.getAttribute('ref') ?? '').map(boundsOf);
      if (!area) continue;
      const top = area.top + Number(table.getAttribute('headerRowCount') ?? 1);
      const bottom = area.bottom - Number(table.getAttribute('totalsRowCount'));
      const range = (left: number, right: number) =>
        `'${name.replaceAll("'", "''")}'!${columnName(left)}${top}:${columnName(right)}${bottom}`;
      const key = table.getAttribute('displayName')?.toLowerCase() ?? '';
      ranges.set(key, range(area.left, area.right));
      all(table, 'tableColumn').forEach((column, index) => {
        const own = `[${column.getAttribute('name')?.toLowerCase()}]`;
        ranges.set(key + own, range(area.left + index, area.left + index));
        // A table's own totals leave its name out.
        if (book.files.relations(part, 'table').length === 1) ranges.set(`${name}!${own}`, ranges.get(key + own) ?? '');
      });
    }
  }
  if (ranges.size === 0) return (formula) => formula;
  const WORD = /"[^"]*"|'[^']*'|[\p{L}_][\p{L}\p{N}_.]*(\[[^[\]]*\]|[(![])?|(?<=[(,])\[[^[\]]*\]/gu;
  return (formula, sheet) =>
    formula.replace(
      WORD,
      (word) => ranges.get(word.toLowerCase()) ?? ranges.get(`${sheet}!${word.toLowerCase()}`) ?? word,
    );
}

/**
 * Spreadsheets recalculate on opening, but previews and other readers show the value stored with a formula.
 * So each one that the change touches is worked out again or else removed, and none is left wrong. Counts the removed.
 */
export function recalculate(book: Workbook, written: Written): number {
  const sheets = book.sheetsWithFormulas();
  const spelled = spellingOf(book);
  const states = new Map<Cell, 'visiting' | 'same' | 'changed' | 'unknown'>();
  let effort = 0;

  function look(
    reference: Reference,
    home: Sheet,
    isSubtotal: boolean,
  ): { operand: Operand; changed: boolean; known: boolean } {
    const sheet = reference.sheet ? book.sheet(reference.sheet) : home;
    if (!sheet) return { operand: [], changed: false, known: false };
    const { top, bottom, left, right } = boundsOf(reference);
    const area = written.get(sheet);
    let changed = area !== undefined && top <= area.bottom && bottom >= area.top;
    let known = true;
    const operand: Operand = [];
    for (let row = top; row <= Math.min(bottom, sheet.rows.length - 1); row++) {
      const cells = sheet.rows[row]?.cells ?? [];
      for (let column = left; column <= (left === right ? right : Math.min(right, cells.length - 1)); column++) {
        if (++effort > EFFORT) return { operand, changed: true, known: false };
        const cell = cells[column];
        const state = cell?.formula === undefined ? 'same' : settle(cell, sheet, row);
        changed ||= state === 'changed' || state === 'unknown';
        known &&=
          state !== 'visiting' &&
          state !== 'unknown' &&
          cell?.type !== 'e' &&
          (cell?.formula === undefined || Boolean(cell.value));
        // A subtotal leaves out hidden rows and other subtotals.
        if (isSubtotal)
          known &&=
            !/SUBTOTAL/i.test(cell?.formula ?? '') && !/hidden="(1|true)/.test(sheet.rows[row]?.attributes ?? '');
        const text = book.textOf(cell);
        operand.push(!cell?.value ? null : (cell.type ?? 'n') === 'n' ? Number(text) : text);
      }
    }
    return { operand, changed, known };
  }

  let depth = 0;
  function settle(cell: Cell, sheet: Sheet, row: number) {
    const before = states.get(cell);
    if (before) return before;
    if (depth > 500) return 'unknown';
    states.set(cell, 'visiting');
    depth++;
    const formula = spelled(cell.formula ?? '', sheet.name);
    const looks: ReturnType<typeof look>[] = [];
    const source = mapReferences(
      formula,
      (reference) => `§${looks.push(look(reference, sheet, /SUBTOTAL/i.test(formula))) - 1}`,
    );
    depth--;
    // What these read cannot be told from their text; a table's own row is the same as it was.
    const isBlind =
      /OFFSET\(|INDIRECT\(/i.test(formula) || (formula.includes('[') && !/#This Row|\[@|\[\d+\]/.test(formula));
    const area = written.get(sheet);
    const isNew = area !== undefined && row >= area.top && row <= area.bottom;
    const isStale = isBlind || isNew || looks.some(({ changed }) => changed);
    // Programs that write formulas without working them out store nothing, or 0.
    const isDue = isStale || !cell.value || cell.value === '<v>0</v>';
    const canTell = looks.every(({ known }) => known) && !cell.formulaAttributes?.includes('ref=');
    const value =
      isDue && canTell
        ? evaluate(
            source,
            looks.map(({ operand }) => operand),
          )
        : undefined;
    if (value !== undefined) Object.assign(cell, { type: undefined, value: `<v>${value}</v>` });
    else if (isStale) Object.assign(cell, { type: undefined, value: '' });
    const state = !isStale ? 'same' : value === undefined ? 'unknown' : 'changed';
    states.set(cell, state);
    return state;
  }

  let unknown = 0;
  for (const sheet of sheets)
    sheet.eachCell((cell, row) => {
      if (cell.formula !== undefined && settle(cell, sheet, row) === 'unknown') unknown++;
    });
  return unknown;
}
