import Sqlite, { type Database } from 'better-sqlite3';
import { Problem } from '../../../../base/problem.ts';
import type { Cell } from '../types.ts';
import { parseDay } from './dates.ts';
import { parseAmount } from './numbers.ts';

const WAYS = [
  ['.', 'dmy'],
  [',', 'mdy'],
] as const;
/** Put before an amount whose currency matters, it upsets any result that takes the amount for a bare number. */
const TRACER = '987654321\u2063';

export const untraced = <Value>(cell: Value): Value | string =>
  typeof cell === 'string' ? cell.replace(TRACER, '') : cell;

interface Doubt {
  message: string;
  mixesUnits: boolean;
}

/**
 * As text, a doubtful column would be ordered, compared and multiplied wrongly without any error. So a query that
 * read one is run again with each meaning in place of the text, and its result stands only if it is the same.
 */
export class Doubts {
  readonly #database: Database;
  readonly #all: Doubt[] = [];
  /** Those that the query read. */
  readonly #met = new Set<Doubt>();
  /** The ways in which the query asked for each text to be read. */
  readonly #asked = new Map<string, Set<string>>();
  #trial: { doubt: Doubt; ways: readonly string[]; meanings: Map<Cell, Cell> } | undefined;

  constructor(database: Database) {
    this.#database = database;
    database.function('doubtful', { deterministic: true }, (index: number, cell: Cell) => {
      const [doubt, trial] = [this.#all[index] as Doubt, this.#trial];
      if (!trial) this.#met.add(doubt);
      if (trial?.doubt !== doubt || typeof cell !== 'string') return cell;
      if (!trial.meanings.has(cell))
        trial.meanings.set(cell, doubt.mixesUnits ? TRACER + cell : this.#meaningOf(cell, trial.ways));
      return trial.meanings.get(cell);
    });
  }

  /** The SQL through which a doubtful column is to be read. */
  guard(column: string, message: string, cells: Cell[]): string {
    const units = new Set([...new Set(cells)].flatMap((cell) => parseAmount(String(cell))?.unit ?? []));
    if (units.size > 1) {
      // LIKE is how a currency is picked.
      const like = new Sqlite(':memory:').prepare('SELECT ? LIKE ?').pluck();
      this.#database.function('like', (pattern: Cell, cell: Cell) => like.get(untraced(cell), pattern));
    }
    return `doubtful(${this.#all.push({ message, mixesUnits: units.size > 1 }) - 1}, ${column})`;
  }

  noteConversion(text: string, way: unknown): void {
    if (!this.#trial && way !== undefined && this.#met.size > 0)
      this.#asked.set(text, (this.#asked.get(text) ?? new Set<string>()).add(String(way)));
  }

  /** The rows of a query, which end in an error if a doubt could change them. */
  *checked(run: () => Iterable<Cell[]>): Generator<Cell[]> {
    this.#met.clear();
    this.#asked.clear();
    this.#trial = undefined;
    const rows: Cell[][] = [];
    for (const row of run()) {
      if (this.#all.length > 0) rows.push(row);
      yield row;
    }
    const unsettled = [...this.#met].filter((doubt) => !WAYS.every((ways) => this.#holds(rows, run, doubt, ways)));
    if (unsettled.length > 0)
      throw new Problem('unclear-column', unsettled.map(({ message }) => `Doubt: ${message}`).join('\n'));
  }

  #holds(rows: Cell[][], run: () => Iterable<Cell[]>, doubt: Doubt, ways: readonly string[]): boolean {
    const { meanings } = (this.#trial = { doubt, ways, meanings: new Map<Cell, Cell>() });
    let count = 0;
    for (const row of run()) {
      const isSame = (cell: Cell, index: number) => cell === row[index] || meanings.get(cell) === row[index];
      if (!rows[count++]?.every(isSame)) return false;
    }
    return count === rows.length;
  }

  #meaningOf(text: string, ways: readonly string[]): Cell {
    const asked = this.#asked.get(text);
    if (asked && asked.size > 1) return text;
    const meanings: Record<string, Cell | undefined> = parseAmount(text) ?? parseDay(text) ?? {};
    return (
      [...(asked ?? []), ...ways, ...WAYS.flat()].map((way) => meanings[way]).find((one) => one !== undefined) ?? text
    );
  }
}
