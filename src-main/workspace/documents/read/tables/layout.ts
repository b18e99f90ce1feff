import { Problem } from '../../../../base/problem.ts';
import { oneLine } from '../../../../base/text.ts';
import type { Cell, Sheet } from '../types.ts';
import { parseDay } from './dates.ts';
import { parseAmount } from './numbers.ts';

/** A row that is not blank, and its number in the file. */
export interface Line {
  number: number;
  cells: Cell[];
  /** The title of its table, where several are joined. It becomes its last cell once totals have been told apart. */
  section?: Cell;
}

/** The part of a sheet that holds one table. */
export interface Block extends Sheet {
  lines: Line[];
}

const LOOKED_AT = 60;
const UNIT = /^([-%\p{Sc}]|\[\D{1,12}\]|\(\D{1,12}\))$/u;

function clean(cell: Cell | undefined): Cell {
  if (typeof cell !== 'string') return cell ?? null;
  // Text that looks the same must match in a join.
  const text = /[^ -~]/.test(cell) ? cell.normalize().replaceAll('\u00a0', ' ').trim() : cell.trim();
  // Quotes that a space after the delimiter hid, and the formula by which exports keep leading zeros.
  if (text.endsWith('"') && /^(\s+|=)"[^"]*"\s*$/.test(cell)) return text.slice(text.indexOf('"') + 1, -1) || null;
  return text || null;
}

export const linesOf = (grid: Cell[][]): Line[] =>
  grid
    .map((cells, index) => ({ number: index + 1, cells: Array.from(cells, clean) }))
    .filter(({ cells }) => cells.some((cell) => cell !== null));

export const filled = ({ cells }: Line): Cell[] => cells.filter((cell) => cell !== null);
export const quoted = (line: Line): string => `"${oneLine(filled(line).join(' '), 120)}"`;

export function kindOf(cell: Cell | undefined): 'number' | 'date' | 'label' {
  if (typeof cell !== 'string') return typeof cell === 'number' ? 'number' : 'label';
  return parseAmount(cell) ? 'number' : parseDay(cell) ? 'date' : 'label';
}

export const isLabels = (line: Line): boolean => line.cells.every((cell) => kindOf(cell) === 'label');
const isYear = (cell: Cell) => /^(19|20)\d\d$/.test(String(cell));

/** Headers may be years or dates too, but then they are unlike what is under them. */
function isData(line: Line, next: Line | undefined): boolean {
  const values = line.cells.map((cell, index) => ({ cell, index })).filter(({ cell }) => kindOf(cell) !== 'label');
  if (values.every(({ cell, index }) => isYear(cell) && !isYear(next?.cells[index] ?? null))) return false;
  return !next || values.some(({ cell, index }) => kindOf(cell) === kindOf(next.cells[index] ?? cell));
}

/** The header's index, or that of the first row of data where there is none. */
function findHeader(lines: Line[]): { index: number; isHeader: boolean } {
  const top = lines.slice(0, LOOKED_AT);
  const widths = top.map((line) => filled(line).length).sort((a, b) => b - a);
  const width = widths.find((one, index) => one > 1 && one === widths[index + 1]) ?? widths[0] ?? 0;
  const full = top.findIndex((line) => filled(line).length >= width);
  const [line, next] = top.slice(full) as [Line, Line?];
  const above = top.slice(0, full).findLastIndex((one) => !isData(one, next) && filled(one).length * 2 > width);
  if (isData(line, next))
    return above < 0 ? { index: width > 1 ? full : 0, isHeader: false } : { index: above, isHeader: true };
  // In a table of words alone, a header with a gap in it is told from a title by being adjacent and nearly full.
  const isGappy = top.slice(full).every(isLabels) && width > 2 && top[above]?.number === line.number - 1;
  if (width === 1 && next && next.number > line.number + 1 && top[2]?.number === next.number + 1)
    return { index: 1, isHeader: true };
  return { index: isGappy && next ? above : full, isHeader: true };
}

/** The one or two rows that name the columns. The upper of two has cells merged over the lower. */
function headerLines(lines: Line[], index: number, merges: NonNullable<Sheet['merges']>): Line[] {
  const isPair = (upper: Line | undefined, lower: Line | undefined) =>
    upper &&
    lower?.number === upper.number + 1 &&
    !isData(lower, lines[lines.indexOf(lower) + 1]) &&
    merges.some(
      ({ row, from, to }) =>
        row === upper.number - 1 &&
        (lower.cells[to] ?? null) !== null &&
        (filled(upper).length > 1 || lower.cells.slice(0, from).some((cell) => cell !== null)),
    );
  if (isPair(lines[index - 1], lines[index])) return lines.slice(index - 1, index + 1);
  return lines.slice(index, index + (isPair(lines[index], lines[index + 1]) ? 2 : 1));
}

function uniqueNames(labels: string[]): string[] {
  const taken = new Set<string>();
  return labels.map((label, index) => {
    const base = label.replace(/\s+/g, ' ') || `column${index + 1}`;
    let name = base;
    for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${base}_${copy}`;
    taken.add(name.toLowerCase());
    return name;
  });
}

/** The titles of tables that have the same header, such as Income and Expenses, each after a blank row. */
function sectionTitles(lines: Line[], isHeader: (line: Line) => boolean): Line[] {
  const titles = lines.filter((line, index) => {
    const [before, after] = [lines[index - 1], lines[index + 1]];
    return after && isHeader(after) && filled(line).length === 1 && before?.number !== line.number - 1;
  });
  return new Set(titles.map(quoted)).size > 1 ? titles : [];
}

/** Finds the table in a sheet: its names, and its rows without titles, blanks, repeated headers and footnotes. */
export function layOut(
  { name: sheetName, lines: all, merges = [] }: Block,
  fileName: string,
): { names: string[]; lines: Line[]; notes: string[] } {
  if (all.length === 0) return { names: [], lines: [], notes: [] };
  const notes: string[] = [];
  const { index, isHeader } = findHeader(all);
  const header = isHeader ? headerLines(all, index, merges) : [];
  const start = header[0] ? all.indexOf(header[0]) : index;
  if (start > 0) notes.push(`Left out above the table: ${all.slice(0, Math.min(start, 8)).map(quoted).join(', ')}.`);
  if (!isHeader) notes.push('It has no header row, so the columns are numbered.');

  const named = header.at(-1)?.cells ?? [];
  const isRepeat = ({ cells }: Line) => named.length > 1 && named.every((cell, column) => cell === cells[column]);
  const titles = sectionTitles(all, isRepeat);
  const titled = new Set(titles);
  const lines = all.slice(start + header.length).filter((line) => !isRepeat(line) && !titled.has(line));
  if (isHeader && lines[0] && lines[1] && filled(lines[0]).every((cell) => UNIT.test(String(cell))))
    notes.push(`Left out as units: ${lines.splice(0, 1).map(quoted).join()}.`);
  const end = lines.findLastIndex((line) => filled(line).length > 1 || typeof filled(line)[0] === 'number') + 1;
  const isFootnote = (line: Line, at: number) =>
    line.number > (lines[end + at - 1] as Line).number + 1 ||
    /^[#*(`]|^[\p{L} ]{2,20}(: |：)/u.test(String(filled(line)[0]));
  const footnote = end > 0 && lines.length - end < 20 ? lines.slice(end).findIndex(isFootnote) : -1;
  if (footnote >= 0)
    notes.push(
      `Left out below the table: ${lines
        .splice(end + footnote)
        .map(quoted)
        .join(', ')}.`,
    );

  const labelAt = (column: number) => {
    const parts = header.map(({ number, cells }) => {
      const merge = merges.find(({ row, from, to }) => row === number - 1 && from <= column && column <= to);
      return cells[merge?.from ?? column] ?? '';
    });
    return [...new Set(parts)].join(' ').trim();
  };
  const width = lines.reduce((widest, { cells }) => Math.max(widest, cells.length), named.length);
  const kept = Array.from({ length: width }, (_, column) => column).filter(
    (column) => labelAt(column) || lines.some(({ cells }) => (cells[column] ?? null) !== null),
  );
  // In a CSV file this is a delimiter without quotes around it, which shifts the values after it.
  const isWide = ({ cells }: Line) => cells.some((cell, column) => column >= named.length && cell !== null);
  const wide = isHeader && !sheetName && lines.find(isWide);
  if (wide) {
    const advice = 'Put quotation marks around values that contain the separator, or add the missing column name.';
    throw new Problem(
      'ragged-row',
      `Row ${wide.number} of ${fileName}, ${quoted(wide)}, has more values than there are column names. ${advice}`,
    );
  }
  for (const line of lines) line.cells = kept.map((column) => line.cells[column] ?? null);
  if (titles.length === 0) return { names: uniqueNames(kept.map(labelAt)), lines, notes };

  const names = uniqueNames([...kept.map(labelAt), 'Section']);
  const sections = titles.slice(0, 8).map(quoted).join(', ');
  notes.push(
    `It joins tables with the same header, which the added column "${names.at(-1)}" tells apart: ${sections}.`,
  );
  for (const line of lines) {
    const title = titles.findLast(({ number }) => number < line.number);
    line.section = title ? (filled(title)[0] ?? null) : null;
  }
  return { names, lines, notes };
}
