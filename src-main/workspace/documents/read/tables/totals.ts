import type { Cell } from '../types.ts';
import { type Line, quoted } from './layout.ts';
import { parseAmount } from './numbers.ts';

const WORD = String.raw`(grand |sub-? ?)?total(s|e|es)?|(gesamt|zwischen)?summe|gesamt|totaal|итого|[合总總小共][计計]|总额`;
const ONLY_WORD = new RegExp(`^(${WORD}|sum) ?[:：]?$`, 'iu');
const HAS_WORD = new RegExp(String.raw`(^|\s)(${WORD})($|[\s:：])|[合总總小][计計]`, 'iu');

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
  const labelOf = ({ cells }: Line) =>
    cells.find((cell) => typeof cell === 'string' && cell.length < 50 && (HAS_WORD.test(cell) || ONLY_WORD.test(cell)));
  const kept: Line[] = [];
  const totals: Line[] = [];
  let groupStart = 0;

  const addsUp = ({ cells }: Line, from: number) =>
    kept.length > from &&
    cells.some((cell, column) =>
      meaningsOf(cell).some((total, way) => {
        if (!total) return false;
        const sum = kept.slice(from).reduce((sum, line) => sum + (meaningsOf(line.cells[column])[way] ?? 0), 0);
        return Math.abs(sum - total) < 0.011;
      }),
    );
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
    if (isLikely && (addsUp(line, groupStart) || addsUp(line, 0))) {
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
  return { lines: kept, notes };
}
