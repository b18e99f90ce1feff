import type { Value, Variables } from './format.ts';
import { asText } from './templates.ts';

type Cell = string | number | boolean | null;

function cellOf(value: Value): Cell {
  if (typeof value !== 'object' || value === null) return value;
  const isPlainList = Array.isArray(value) && value.every((each) => typeof each !== 'object');
  return isPlainList ? value.join('; ') : asText(value);
}

/** Records as a table. Without `columns`, it has every name that any record has, in the order that they come up. */
export function gridOf({ rows, columns }: { rows: Variables[]; columns?: string[] }): {
  columns: string[];
  rows: Cell[][];
} {
  const names = columns?.length ? columns : [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const cells = rows.map((row) => names.map((name) => cellOf(Object.hasOwn(row, name) ? (row[name] as Value) : null)));
  return { columns: names, rows: cells };
}
