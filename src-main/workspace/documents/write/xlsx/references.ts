export const LAST_ROW = 1_048_576;
export const LAST_COLUMN = 16_383;

export const columnName = (index: number): string =>
  (index >= 26 ? columnName(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));

export function columnIndex(name: string): number {
  let index = 0;
  for (const letter of name.toUpperCase()) index = index * 26 + letter.charCodeAt(0) - 64;
  return index - 1;
}

/** Rows count from 1 and columns from 0. A whole column has no row, and a whole row no column. */
export interface Corner {
  row?: number;
  column?: number;
  fixedRow: boolean;
  fixedColumn: boolean;
}

export interface Reference {
  sheet?: string;
  from: Corner;
  to?: Corner;
}

const CELL = String.raw`\$?[A-Z]{1,3}\$?\d+`;
const AREA = String.raw`${CELL}(?::${CELL})?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+`;
const SHEET = String.raw`'(?:[^']|'')+'|(?:\[\d+\])?[\p{L}\p{N}_.]+`;
// Quoted text and a table's column names come as matches of their own, so that nothing inside them is taken for a cell.
const REFERENCE = new RegExp(
  String.raw`"(?:[^"]|"")*"|(?<![\p{L}\p{N}_.$])(?:(${SHEET})!)?(${AREA})(?![\p{L}\p{N}_.(!\[])|\[[^\[\]]*\]`,
  'giu',
);

function cornerOf(text: string): Corner {
  const [, fixedColumn, letters, fixedRow, digits] = /^(?:(\$?)([A-Z]+))?(?:(\$?)(\d+))?$/i.exec(text) ?? [];
  return {
    column: letters ? columnIndex(letters) : undefined,
    row: digits ? Number(digits) : undefined,
    fixedColumn: Boolean(fixedColumn),
    fixedRow: Boolean(fixedRow),
  };
}

const cornerText = ({ row, column, fixedRow, fixedColumn }: Corner) =>
  (column === undefined ? '' : `${fixedColumn ? '$' : ''}${columnName(column)}`) +
  (row === undefined ? '' : `${fixedRow ? '$' : ''}${Math.min(row, LAST_ROW)}`);

/** `change` edits each reference in place, or returns the text to put for it. */
export function mapReferences(formula: string, change: (reference: Reference) => string | undefined): string {
  return formula.replace(REFERENCE, (whole, sheet: string | undefined, area: string | undefined) => {
    if (!area) return whole;
    const [from, to] = area.split(':').map(cornerOf) as [Corner, Corner?];
    if ((from.column ?? 0) > LAST_COLUMN) return whole;
    const reference = { sheet: sheet?.replace(/^'|'$/g, '').replaceAll("''", "'"), from, to };
    return (
      change(reference) ??
      `${sheet ? `${sheet}!` : ''}${cornerText(reference.from)}${reference.to ? `:${cornerText(reference.to)}` : ''}`
    );
  });
}

export function referencesIn(formula: string): Reference[] {
  const found: Reference[] = [];
  mapReferences(formula, (reference) => void found.push(reference));
  return found;
}

export const boundsOf = ({ from, to = from }: Reference) => ({
  top: from.row ?? 1,
  bottom: to.row ?? LAST_ROW,
  left: from.column ?? 0,
  right: to.column ?? LAST_COLUMN,
});

/** The formula as it reads when copied so many rows down and columns across. */
export const copied = (formula: string, rows: number, columns = 0): string =>
  mapReferences(formula, ({ from, to }) => {
    for (const corner of to ? [from, to] : [from]) {
      if (corner.row !== undefined && !corner.fixedRow) corner.row += rows;
      if (corner.column !== undefined && !corner.fixedColumn) corner.column += columns;
    }
    return undefined;
  });
