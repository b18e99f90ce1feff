import { Problem } from '../../../base/problem.ts';
import { type Entry, textOf, widthOf } from './table.ts';
import { isTotalLabel, typed } from './values.ts';

type ChartType = 'bar' | 'line' | 'pie' | 'scatter';

export interface ChartRequest {
  type: ChartType;
  title?: string;
  /** The column of labels, then those of values. */
  columns?: string[];
}

export interface ChartData {
  labelName: string;
  labels: string[];
  series: { name: string; values: (number | null)[]; isPercent: boolean }[];
  notes: string[];
}

export const MOST_POINTS = 200_000;
const MOST_BARS = 60;
const MOST_SERIES = 10;
const MOST_SLICES = 10;
const SUMMARISE = 'Sum the rows up with query_table first.';

const fail = (message: string) => new Problem('bad-chart', message);

export function numberIn(entry: Entry): number | null {
  const value = /^-?\d+$/.test(textOf(entry)) ? typed(Number(entry)) : typed(entry);
  return value.type === 'number' ? value.value : null;
}

/** One row for each label, in the order in which they first come. */
function summed({ labels, series, ...rest }: ChartData): ChartData {
  const places = new Map([...new Set(labels)].map((label, index) => [label, index]));
  if (places.size === labels.length) return { labels, series, ...rest };
  const sums = series.map((one) => {
    const values: (number | null)[] = Array.from(places, () => null);
    one.values.forEach((value, row) => {
      const place = places.get(labels[row] ?? '') ?? 0;
      if (value !== null) values[place] = (values[place] ?? 0) + value;
    });
    return { ...one, values };
  });
  const notes = [...rest.notes, `Rows with the same ${rest.labelName} were added up.`];
  return { ...rest, labels: [...places.keys()], series: sums, notes };
}

/** Largest first, and the smallest as one. */
function sliced(data: ChartData): ChartData {
  const [first] = data.series as [ChartData['series'][number]];
  const slices = data.labels.map((label, row) => ({ label, value: first.values[row] ?? 0 }));
  if (slices.some(({ value }) => value < 0)) throw fail('A pie cannot show numbers below zero. Draw a bar chart.');
  slices.sort((one, other) => other.value - one.value);
  if (slices.length > MOST_SLICES) {
    const rest = slices.splice(MOST_SLICES - 1);
    const label = /\p{Script=Han}/u.test(data.labels.join('')) ? `其余 ${rest.length} 项` : `${rest.length} others`;
    slices.push({ label, value: rest.reduce((sum, { value }) => sum + value, 0) });
  }
  const notes = data.series.length > 1 ? [...data.notes, `A pie shows one column: ${first.name}.`] : data.notes;
  const series = [{ ...first, values: slices.map(({ value }) => value) }];
  return { ...data, labels: slices.map(({ label }) => label), series, notes };
}

/** Picks what to draw from a table whose first row is its header. */
export function chartData(table: Entry[][], { type, columns = [] }: ChartRequest): ChartData {
  const [header = [], ...all] = table.filter((row) => row.some((entry) => textOf(entry)));
  const names = Array.from({ length: widthOf([header]) }, (_, index) => textOf(header[index]).trim());
  if (
    names.length < 2 ||
    all.length === 0 ||
    (type === 'scatter' ? header : header.slice(1)).every(
      (name) => numberIn(name) !== null && !/^(19|20)\d\d$/.test(textOf(name)),
    )
  )
    throw fail('The data needs a header row and a row for each point, such as "Month,Sales\\nJan,120\\nFeb,135".');
  const chosen = columns.map((name) => {
    const index = names.findIndex((other) => other.toLowerCase() === name.trim().toLowerCase());
    if (index < 0) throw fail(`There is no column “${name}”. The columns are ${names.join(', ')}.`);
    return index;
  });
  const hasNumbers = (column: number) =>
    all.filter((row) => numberIn(row[column]) !== null).length * 2 >= all.filter((row) => textOf(row[column])).length &&
    all.some((row) => textOf(row[column]));
  const numeric = [...names.keys()].filter(hasNumbers);
  // One column of numbers alone is the values, not the labels.
  if (chosen.length === 0 || (chosen.length === 1 && chosen[0] && numeric.includes(chosen[0])))
    chosen.unshift(type === 'scatter' ? (numeric[0] ?? 0) : 0);
  const [x = 0] = chosen;
  const ys = chosen.length > 1 ? chosen.slice(1) : numeric.filter((column) => column !== x);
  if (ys.length === 0) throw fail(`No column besides ${names[x]} holds numbers.`);
  if (ys.length > MOST_SERIES) throw fail(`Pick at most ${MOST_SERIES} columns of numbers, with columns.`);

  const rows = all.filter((row) => !isTotalLabel(textOf(row[x])));
  for (const column of type === 'scatter' ? [x, ...ys] : ys) {
    const odd = rows.find(
      (row) => numberIn(row[column]) === null && !/^(|-|–|—|n\/a)$/i.test(textOf(row[column]).trim()),
    );
    if (odd)
      throw fail(
        `${names[column]} has “${textOf(odd[column]).slice(0, 40)}”, which is not a plain number such as 1234.5.`,
      );
  }
  const data: ChartData = {
    labelName: names[x] ?? '',
    labels: rows.map((row) => textOf(row[x])),
    series: ys.map((column) => ({
      name: names[column] ?? '',
      values: rows.map((row) => numberIn(row[column])),
      isPercent: rows.some((row) => textOf(row[column]).endsWith('%')),
    })),
    notes: rows.length < all.length ? ['The row of totals was left out.'] : [],
  };
  if (type === 'scatter') return data;
  const grouped = summed(data);
  if (type === 'bar' && grouped.labels.length > MOST_BARS)
    throw fail(`${grouped.labels.length} bars are too many to read (at most ${MOST_BARS}). ${SUMMARISE}`);
  return type === 'pie' ? sliced(grouped) : grouped;
}
