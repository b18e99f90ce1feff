import { parse } from 'node:path';
import type { Table } from '../types.ts';

export interface NamedTable {
  /** The first is the one to tell of. Models guess the others. */
  names: string[];
  table: Table;
}

const KEY_NAME =
  /(^|[^a-z])(id|no|nr|code|ref)\.?$|(#|号|年份|年度|月份)$|^(invoice|order|account|day|month|(fiscal |tax )?year|年|月)$|[a-z][ _]number$/i;
const CAMEL_KEY = /[a-z](ID|Id|No|Number|Code)$/;

export const isKeyName = (name: string): boolean => KEY_NAME.test(name) || CAMEL_KEY.test(name);

const identifier = (text: string) =>
  text
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '')
    .replace(/^(?=\d|sqlite_|$)/, 't_');

export const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** A file's first sheet is named after the file, and also t1, t2 and so on. Its other sheets add their own names. */
export function nameTables(files: { name: string; tables: Table[] }[]): NamedTable[] {
  const taken = new Set<string>();
  const take = (name: string) => !taken.has(name.toLowerCase()) && Boolean(taken.add(name.toLowerCase()));
  const numbered = files.map((_, index) => [`t${index + 1}`].filter(take));
  const named = files.flatMap(({ name, tables }, fileIndex) =>
    tables.map((table, index) => {
      const stem = parse(name).name;
      const full = identifier(`${stem} ${table.sheet ?? ''}`);
      const base = index === 0 ? identifier(stem) : full;
      let own = base;
      for (let copy = 2; !take(own); copy++) own = `${base}_${copy}`;
      const guesses = [
        full,
        ...(table.sheet ? [table.sheet, identifier(table.sheet)] : []),
        ...(index === 0 ? [stem, name] : []),
      ];
      return { table, names: [own, ...(index === 0 ? (numbered[fileIndex] ?? []) : [])], guesses };
    }),
  );
  // A guess that fits two tables names neither.
  const isClear = (guess: string) =>
    named.filter(({ guesses }) => guesses.some((one) => one.toLowerCase() === guess.toLowerCase())).length === 1;
  return named.map(({ table, names, guesses }) => ({
    table,
    names: [...names, ...guesses.filter((guess) => isClear(guess) && !/^sqlite_/i.test(guess) && take(guess))],
  }));
}

export function describeTable({ names, table: { sheet, hidden, columns, rows } }: NamedTable): string {
  const from = sheet ? `${hidden ? 'hidden ' : ''}sheet ${quote(sheet)}, ` : '';
  return `Table ${names[0]} (${from}${rows.length} rows): ${columns.map(({ name, type }) => `${quote(name)} ${type}`).join(', ')}`;
}
