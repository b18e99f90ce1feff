import { Problem } from '../../../base/problem.ts';
import { type Entry, textOf, widthOf } from './table.ts';
import { isFigure } from './values.ts';

export const HEADER_WITHIN = 30;

const plain = (name: Entry) =>
  textOf(name)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_]+/g, '');

export interface Fit {
  /** The header's index among the top rows. */
  header: number;
  first: number;
  last: number;
  /** The new rows, each value under its own column. */
  rows: Entry[][];
}

/** Finds the header among a table's top rows, and lines new rows up with it: by name, or in order if they have none. */
export function fitColumns(top: string[][], given: Entry[][], name: string): Fit {
  const [names = [], ...body] = given;
  const wanted = names.map(plain);
  const matches = (row: string[]) => wanted.filter((one) => one && row.some((cell) => plain(cell) === one)).length;
  const words = (row: string[]) => row.filter((cell) => cell && !isFigure(cell)).length;
  const best = (score: (row: string[]) => number) => top.map(score).indexOf(Math.max(...top.map(score)));
  const likeliest = best(words);
  const matched = best(matches);
  // A row with figures in it is data, unless the header has the same figures, such as years.
  const isNamed = !names.some(isFigure) || (matched <= likeliest && matches(top[matched] ?? []) === names.length);
  const header = isNamed && matches(top[matched] ?? []) > 0 ? matched : likeliest;
  const cells = Array.from(top[header] ?? [], (cell = '') => cell);

  const free = cells.map(plain) as (string | undefined)[];
  const start = Math.max(0, cells.findIndex(Boolean));
  const places = Array.from({ length: widthOf(given) }, (_, index) => {
    if (!isNamed) return start + index < cells.length ? start + index : -1;
    const place = wanted[index] === undefined ? -1 : free.indexOf(wanted[index]);
    free[place] = undefined;
    return place;
  });
  const stray = places.findIndex((place, index) => place < 0 && given.some((row) => textOf(row[index])));
  if (stray >= 0) {
    const cause =
      isNamed && names[stray] ? `has no column “${textOf(names[stray])}”` : 'has fewer columns than these rows';
    const advice = `Start the content with a header row of its own names: ${cells.filter(Boolean).join(', ')}.`;
    throw new Problem('other-columns', `Nothing was added: ${name} ${cause}. ${advice}`);
  }

  const used = places.filter((place) => place >= 0);
  let [first, last] = [Math.min(...used), Math.max(...used)];
  while (cells[first - 1]) first--;
  while (cells[last + 1]) last++;
  const sources = Array.from({ length: last + 1 }, (_, column) => places.indexOf(column));
  const rows = (isNamed ? body : given).map((row) => sources.map((source) => row[source]));
  if (rows.length === 0) throw new Problem('no-rows', 'Nothing was added: the content has a header but no rows.');
  return { header, first, last, rows };
}
