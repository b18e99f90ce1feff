import type { Value, Variables } from './format.ts';
import { asText } from './templates.ts';

type Cell = string | number | boolean | null;

function cellOf(value: Value): Cell {
  if (typeof value !== 'object' || value === null) return value;
  const isPlainList = Array.isArray(value) && value.every((each) => typeof each !== 'object');
  return isPlainList ? value.join('; ') : asText(value);
}

/** In the order that they come up. A record has lost the place of a name such as 2024, which goes last. */
export function namesIn(rows: Variables[]): string[] {
  const isNumber = (name: string) => Number(/^(0|[1-9]\d{0,8})$/.test(name));
  return [...new Set(rows.flatMap((row) => Object.keys(row)))].sort((a, b) => isNumber(a) - isNumber(b));
}

/** Records as a table. A last column `*`, like no columns at all, stands for every other name that any record has. */
export function gridOf({ rows, columns = [] }: { rows: Variables[]; columns?: string[] }): {
  columns: string[];
  rows: Cell[][];
} {
  const isOpen = (columns.at(-1) ?? '*') === '*';
  const names = isOpen ? [...new Set([...columns.slice(0, -1), ...namesIn(rows)])] : columns;
  const cells = rows.map((row) => names.map((name) => cellOf(Object.hasOwn(row, name) ? (row[name] as Value) : null)));
  return { columns: names, rows: cells };
}
