import type { Cell } from '../types.ts';
import { filled, type Line, quoted } from './layout.ts';
import { parseAmount } from './numbers.ts';

const WORD = String.raw`(grand |sub-? ?)?total(s|e|es)?|(gesamt|zwischen)?summe|gesamt|totaal|итого|[合总總小共][计計]|总额`;
const ONLY_WORD = new RegExp(`^(${WORD}|sum) ?[:：]?$`, 'iu');
const HAS_WORD = new RegExp(String.raw`(^|\s)(${WORD})($|[\s:：])|[合总總小][计計]`, 'iu');
const AVERAGE = /^(average|avg\.?|mean|durchschnitt|mittelwert|moyenne|promedio|平均值?) ?[:：]?$/iu;
const STATISTIC = /^(count|median|min(imum)?|max(imum)?) ?:?$/i;

const labelOf = ({ cells }: Line) =>
  cells.find((cell) => typeof cell === 'string' && cell.length < 50 && (HAS_WORD.test(cell) || ONLY_WORD.test(cell)));
export const namesTotal = (line: Line): boolean => labelOf(line) !== undefined;

function meaningsOf(cell: Cell | undefined): [number?, number?] {
  if (typeof cell === 'number') return [cell, cell];
  const amount = typeof cell === 'string' ? parseAmount(cell) : undefined;
  return [amount?.['.'], amount?.[',']];
}

/**
 * Leaves out the rows that total others, which would be counted twice. A customer can be called Total too,
 * so a row must also add up, or be the last and lack what the others have.
 */
export function withoutTotals(lines: Line[]): { lines: Line[]; notes: string[] } {
  const kept: Line[] = [];
  const totals: Line[] = [];
  let groupStart = 0;

  /** For each figure of a row, whether it is the sum of those kept since `from`, or else their mean. */
  const matches = ({ cells }: Line, from: number, { isMean = false, isRounded = false } = {}) =>
    cells.flatMap((cell, column) => {
      const meanings = meaningsOf(cell);
      if (!meanings.some(Boolean)) return [];
      return meanings.some((total, way) => {
        if (!total) return false;
        const parts = kept.slice(from).flatMap((line) => meaningsOf(line.cells[column])[way] ?? []);
        const sum = parts.reduce((sum, part) => sum + part, 0) / (isMean ? parts.length : 1);
        // An export rounds each figure, and its total is that of the unrounded ones.
        const rounding = isRounded ? Math.min(Math.abs(total) / 200, parts.length / 2) : 0;
        return parts.length > 0 && Math.abs(sum - total) < Math.max(0.011, rounding);
      });
    });
  /** It lacks a description, date or the like that the rows before it all have. */
  const isSparse = ({ cells }: Line) =>
    cells.some((cell, column) => cell === null && kept.slice(-20).every((line) => line.cells[column] !== null));
  const wordsIn = ({ cells }: Line) =>
    cells.filter((cell) => typeof cell === 'string' && meaningsOf(cell).every((one) => one === undefined)).length;

  const notes: string[] = [];
  let misses = 0;
  for (const [index, line] of lines.entries()) {
    const label = misses < 10 || index >= lines.length - 3 ? labelOf(line) : undefined;
    const isLast = index === lines.length - 1;
    const isPlain = ONLY_WORD.test(String(label));
    const isLikely = label
      ? isPlain || isSparse(line) || (isLast && kept.length > 2 && wordsIn(line) === 1)
      : isLast && kept.length > 1 && wordsIn(line) === 0 && isSparse(line);
    const addsUp = (from: number) => matches(line, from, { isRounded: isPlain }).includes(true);
    // Where only its name marks it out, as with "North Total" among the names, every figure must add up.
    const isSubtotal = () => {
      const figures = label && wordsIn(line) === 1 && kept.length > groupStart + 1 ? matches(line, groupStart) : [];
      return figures.length > 0 && figures.every(Boolean);
    };
    const isStatistic = () => {
      const name = index >= lines.length - 6 && wordsIn(line) === 1 ? String(filled(line)[0]) : '';
      if (totals.length > 0 && totals.at(-1) === lines[index - 1]) return AVERAGE.test(name) || STATISTIC.test(name);
      return AVERAGE.test(name) && matches(line, 0, { isMean: true, isRounded: true }).includes(true);
    };
    if ((isLikely && (addsUp(groupStart) || addsUp(0))) || isSubtotal() || isStatistic()) {
      totals.push(line);
      groupStart = kept.length;
    } else if (isPlain && isLast && kept.length > 0 && isSparse(line)) {
      notes.push(
        `Left out as a total: row ${line.number}, ${quoted(line)}. Doubt: it is not the sum of the rows above it.`,
      );
    } else {
      if (isPlain && misses === 0)
        notes.push(
          `Doubt: row ${line.number}, ${quoted(line)}, is called a total but is not the sum of the rows above it. It was kept.`,
        );
      if (label) misses++;
      kept.push(line);
    }
  }
  const last = totals.at(-1);
  if (last)
    notes.push(
      `Left out as a total: row ${last.number}, ${quoted(last)}${totals.length > 1 ? `, and ${totals.length - 1} more` : ''}.`,
    );
  for (const { cells, section } of kept) if (section !== undefined) cells.push(section);
  return { lines: kept, notes };
}
