import type { Cell, Sheet } from '../types.ts';
import { type Block, filled, isLabels, kindOf, type Line, linesOf, quoted } from './layout.ts';
import { namesTotal } from './totals.ts';

const MOST_TABLES = 50;
const NO_FIGURE = /^([-–—?]+|n\/?a|tb[acd]|null|none)$/i;

function namesYears(line: Line): boolean {
  const years = line.cells.filter((cell) => kindOf(cell) !== 'label').map(Number);
  const follows = (year: number, index: number) => index === 0 || Math.abs(year - Number(years[index - 1])) === 1;
  return years.length > 1 && years.every((year, index) => year > 1900 && year < 2100 && follows(year, index));
}

/** Whether it has a word or a year over each figure of the row under it. */
export function isHeader(line: Line, next: Line | undefined): boolean {
  if (next?.number !== line.number + 1 || filled(line).length < 2 || !(isLabels(line) || namesYears(line)))
    return false;
  const over = next.cells.flatMap((cell, column) => (kindOf(cell) === 'label' ? [] : [line.cells[column] ?? null]));
  return over.length > 0 && over.every((cell) => cell !== null && !NO_FIGURE.test(String(cell)));
}

/** A new table starts after a blank row, with a header unlike the one before. Titles may stand above it. */
function stacked(lines: Line[]): Line[][] {
  const starts = [0];
  let header: string | undefined;
  let afterGap: number | undefined;
  for (const [index, line] of lines.entries()) {
    if (line.number > (lines[index - 1]?.number ?? -1) + 1) afterGap = index;
    if (header !== undefined && afterGap === undefined) continue;
    if (isHeader(line, lines[index + 1])) {
      const names = filled(line).join('\t');
      if (header !== undefined && header !== names && afterGap) starts.push(afterGap);
      header = names;
    }
    if (filled(line).length > 1) afterGap = undefined;
  }
  return starts.map((start, index) => lines.slice(start, starts[index + 1]));
}

/** An empty column may also be a spacer in one table. It parts two where one has a total beside the other's data. */
function abreast(lines: Line[]): Line[][] {
  const used: boolean[] = [];
  for (const { cells } of lines) cells.forEach((cell, column) => (used[column] ||= cell !== null));
  const part = (keeps: (column: number) => boolean) =>
    lines
      .map(({ number, cells }) => ({ number, cells: cells.map((cell, column) => (keeps(column) ? cell : null)) }))
      .filter((line) => filled(line).length > 0);
  const gaps = [...used.keys()].filter((gap) => used[gap - 2] && used[gap - 1] && !used[gap]).slice(0, MOST_TABLES);
  for (const gap of gaps) {
    const sides = [part((column) => column < gap), part((column) => column > gap)] as const;
    const [left, right] = sides.map((side) => side.findLast((line) => filled(line).length > 1));
    if (left && right && left.number !== right.number && [left, right].every(({ cells }) => cells.some(isWord)))
      if (namesTotal(left.number < right.number ? left : right)) return [sides[0], ...abreast(sides[1])];
  }
  return [lines];
}

const isWord = (cell: Cell) => typeof cell === 'string' && kindOf(cell) !== 'number';

/** Each table of a sheet as a sheet of its own, the longest first. */
export function blocksOf(sheet: Sheet): Block[] {
  const all = linesOf(sheet.grid);
  const blocks = stacked(all).flatMap(abreast);
  if (blocks.length < 2 || blocks.length > MOST_TABLES) return [{ ...sheet, lines: all }];
  const describe = (lines: Line[]) =>
    `${quoted(lines.find((line) => filled(line).length > 1) ?? (lines[0] as Line))} from row ${lines[0]?.number}`;
  return blocks
    .toSorted((a, b) => b.length - a.length)
    .map((lines) => {
      const others = blocks.filter((other) => other !== lines).map(describe);
      const note = `This is one of ${blocks.length} tables on the sheet, without ${others.slice(0, 8).join(', ')}.`;
      return { ...sheet, lines, notes: [...sheet.notes, note] };
    });
}
