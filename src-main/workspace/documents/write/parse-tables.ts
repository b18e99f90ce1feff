import Papa from 'papaparse';
import { Problem, toFailure } from '../../../base/problem.ts';
import { type Entry, Formula, type Grid } from './table.ts';

const RULE = /^ *\|? *:?-+:? *(\| *:?-+:? *)+\|? *$|^ *\| *:?-+:? *\| *$/m;
const FORMULA_KEY = '$formula';

const isRecord = (value: unknown): value is Record<string, Entry> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Formula);

function rowsOf(value: unknown): Entry[][] | undefined {
  if (isRecord(value) && Array.isArray(value.columns) && Array.isArray(value.rows))
    return value.rows.every(Array.isArray) ? [value.columns, ...value.rows] : rowsOf(value.rows);
  if (!Array.isArray(value)) return undefined;
  if (value.every(Array.isArray)) return value;
  if (!value.every(isRecord)) return undefined;
  const names = [...new Set(value.flatMap(Object.keys))];
  return [names, ...value.map((row) => names.map((name) => (Object.hasOwn(row, name) ? row[name] : null)))];
}

function revive(_key: string, value: unknown, context?: { source?: string }): unknown {
  // Past 15 digits a spreadsheet's number is no longer the one that was written.
  if (typeof value === 'number' && /^\d{16,}$/.test(context?.source ?? '')) return context?.source;
  return isRecord(value) && typeof value[FORMULA_KEY] === 'string' ? new Formula(value[FORMULA_KEY]) : value;
}

function fromJson(text: string): Grid[] {
  const shape = 'Give a list of rows, such as [{"Name":"Tea","Price":3.5}], or CSV text.';
  let value: unknown;
  try {
    value = JSON.parse(text, revive);
  } catch (error) {
    throw new Problem('bad-table', `The content is not valid JSON (${toFailure(error).message}). ${shape}`);
  }
  const rows = rowsOf(value);
  if (rows) return [{ rows }];
  if (!isRecord(value)) throw new Problem('bad-table', `The content is not a table. ${shape}`);
  const sheets = Object.entries(value).map(([sheet, inner]) => ({ sheet, rows: rowsOf(inner) }));
  return sheets.every(({ rows }) => rows) ? (sheets as Grid[]) : [{ rows: rowsOf([value]) ?? [] }];
}

const cellsOf = (line: string) =>
  line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) =>
      cell
        .trim()
        .replace(/^(\*\*|`)(.+)\1$/, '$2')
        .replace(/<br\s*\/?>/gi, '\n')
        .replaceAll('\\|', '|'),
    );

/** Each table is a sheet, named by the heading above it. */
function fromMarkdown(text: string, notes: string[]): Grid[] {
  const lines = text.split(/\r?\n/);
  const grids: Grid[] = [];
  let heading: string | undefined;
  let open: Grid | undefined;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (open && line.includes('|')) open.rows.push(cellsOf(line));
    else if (RULE.test(lines[index + 1] ?? '')) {
      grids.push((open = { sheet: heading, rows: [cellsOf(line)] }));
      heading = undefined;
      index++;
    } else {
      open = undefined;
      if (/^#+ /.test(line)) heading = line.replace(/^#+ +/, '').trim();
      else if (line.trim()) notes.push('Text outside the tables was left out.');
    }
  }
  return grids;
}

/** The delimiter of the first line that has one, outside quotes. */
export function delimiterOf(text: string): string {
  const line = /^.*[,;\t].*$/m.exec(text.slice(0, 100_000).replace(/"[^"]*"/g, ''))?.[0] ?? '';
  return [',', ';', '\t'].sort((one, other) => line.split(other).length - line.split(one).length)[0] ?? ',';
}

export function splitCsv(text: string, delimiter: string): string[][] {
  const { data, errors } = Papa.parse<string[]>(text.replace(/[\r\n]+$/, '').replaceAll('\r\n', '\n'), { delimiter });
  const broken = errors.find(({ type }) => type === 'Quotes');
  if (!broken) return data;
  const advice = 'Put quotes round the whole value, and write a quote inside it as two.';
  throw new Problem('bad-table', `Row ${(broken.row ?? 0) + 1} has a quotation mark that is not closed. ${advice}`);
}

function fromCsv(text: string): Grid {
  const delimiter = delimiterOf(text);
  const rows = splitCsv(text, delimiter);
  const width = rows[0]?.length ?? 0;
  const long = width > 1 ? rows.findIndex((row) => row.slice(width).some(Boolean)) : -1;
  if (long >= 0) {
    const advice = `Put quotes round a value that has “${delimiter}” in it.`;
    throw new Problem('bad-table', `Row ${long + 1} has more values than the first row. ${advice}`);
  }
  // Semicolons part the values where the comma is the decimal mark.
  if (delimiter !== ';') return { rows };
  const point = (cell: string) =>
    /^-?(\d+|\d{1,3}(\.\d{3})+),\d+$/.test(cell) ? cell.replaceAll('.', '').replace(',', '.') : cell;
  return { rows: rows.map((row) => row.map(point)) };
}

const unfenced = (content: string) =>
  /^\s*```\w*\n(.*?)\n```\s*$/s.exec(content)?.[1] ?? content.replace(/^\uFEFF/, '');
const isJson = (text: string) => /^\s*(\[\s*[[{\]]|\{\s*")/.test(text);

export const isCsv = (content: string): boolean =>
  unfenced(content) === content.replace(/^\uFEFF/, '') && !isJson(content) && !RULE.test(content.slice(0, 20_000));

/** The tables in CSV text, Markdown or JSON. */
export function parseTables(content: string, notes: string[]): Grid[] {
  const text = unfenced(content).replace(/^[\r\n]+/, '');
  if (isJson(text)) return fromJson(text);
  const grids = RULE.test(text.slice(0, 20_000)) ? fromMarkdown(text, notes) : [];
  return grids.length ? grids : [fromCsv(text)];
}
