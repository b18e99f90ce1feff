import type { Database } from 'better-sqlite3';
import { Problem } from '../../../../base/problem.ts';
import { oneLine } from '../../../../base/text.ts';
import { parseDay } from './dates.ts';
import { type Doubts, untraced } from './doubts.ts';
import { parseAmount } from './numbers.ts';

/**
 * A calculated number without binary noise. Subtraction leaves noise within the 15 digits that are otherwise good, as
 * in 1000.1 - 1000. It is told from a real small difference by being no larger than the number's last binary digits.
 */
export function withoutNoise(value: number): number {
  if (Number.isInteger(value) || !Number.isFinite(value)) return value;
  const short = Number(value.toFixed(4)) + 0;
  const error = Math.abs(value - short);
  const isNoise = error < 1e-6 && Number.isInteger(value / 2 ** Math.floor(Math.log2(error / 4)));
  return isNoise ? short : Number(value.toPrecision(15));
}

/** Kahan and Neumaier's sum, which does not lose the small parts of a long column. */
class Sum {
  count = 0;
  #sum = 0;
  #lost = 0;
  #largest = 1e-80;

  add(cell: unknown, sign: 1 | -1): void {
    if (cell === null) return;
    if (typeof cell !== 'number') {
      // SQLite would count "1,234" as 1, and "unknown" as 0.
      const advice = `Convert it with to_number(column), or leave it out with WHERE typeof(column) != 'text'.`;
      throw new Problem('bad-query', `"${oneLine(String(cell), 40)}" is text, so it cannot be added up. ${advice}`);
    }
    const value = cell * sign;
    const sum = this.#sum + value;
    this.#lost += Math.abs(this.#sum) >= Math.abs(value) ? this.#sum - sum + value : value - sum + this.#sum;
    this.#sum = sum;
    this.#largest = Math.max(this.#largest, Math.abs(sum), Math.abs(value));
    this.count += sign;
  }

  /** To the 15 digits that its largest part had. */
  get value(): number {
    const places = Math.max(0, 14 - Math.floor(Math.log10(this.#largest)));
    return withoutNoise(Number((this.#sum + this.#lost).toFixed(places)));
  }
}

const SUMS: Record<string, (sum: Sum) => number | null> = {
  sum: ({ count, value }) => (count ? value : null),
  total: ({ value }) => value,
  avg: ({ count, value }) => (count ? value / count : null),
};

function choose(
  text: string,
  meanings: Record<string, unknown> | undefined,
  ways: string[],
  way: unknown,
  usage: string,
) {
  if (!meanings) return null;
  const possible = new Set(
    (way === undefined ? ways : [String(way)]).map((one) => meanings[one]).filter((one) => one !== undefined),
  );
  if (possible.size === 1) return [...possible][0];
  throw new Problem(
    'bad-query',
    `"${text}" ${possible.size ? 'can be read in two ways' : 'cannot be read that way'}. Use ${usage}.`,
  );
}

export function addFunctions(database: Database, doubts: Doubts): void {
  for (const [name, result] of Object.entries(SUMS)) {
    database.aggregate<Sum>(name, {
      start: () => new Sum(),
      step: (sum, cell) => sum.add(cell, 1),
      inverse: (sum, cell) => (sum.add(cell, -1), sum),
      result,
      deterministic: true,
    });
  }
  const options = { varargs: true, deterministic: true };
  database.function('to_number', options, (cell: unknown, mark: unknown) => {
    if (typeof cell !== 'string') return cell;
    doubts.noteConversion(cell, mark);
    const usage = `to_number(column, '.') or to_number(column, ','), naming the decimal mark`;
    return choose(cell, parseAmount(untraced(cell).replace(/^0+(?=\d)/, '')), ['.', ','], mark, usage);
  });
  database.function('to_date', options, (cell: unknown, order: unknown) => {
    const text = String(cell);
    doubts.noteConversion(text, order);
    return choose(text, parseDay(text), ['dmy', 'mdy'], order, `to_date(column, 'dmy') or to_date(column, 'mdy')`);
  });
  // SQLite's own know only English letters.
  database.function('lower', { deterministic: true }, (cell: unknown) =>
    cell === null ? null : String(cell).toLowerCase(),
  );
  database.function('upper', { deterministic: true }, (cell: unknown) =>
    cell === null ? null : String(cell).toUpperCase(),
  );
}
