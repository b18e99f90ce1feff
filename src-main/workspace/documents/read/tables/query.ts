import Sqlite, { type Database } from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { Problem, toFailure } from '../../../../base/problem.ts';
import { stampOf } from '../files.ts';
import type { Cell, Column, Table } from '../types.ts';
import { Doubts } from './doubts.ts';
import { addFunctions, withoutNoise } from './functions.ts';
import { tablesOf } from './load.ts';
import { describeTable, isKeyName, type NamedTable, nameTables, quote } from './names.ts';

export interface Source {
  /** What its tables are named after. */
  name: string;
  file: string;
}

export interface PageRequest {
  page: number;
  rows: number;
  characters: number;
}

export interface QueryResult {
  columns: string[];
  rows: Cell[][];
  total: number;
  pages: number;
  notes: string[];
}

/** What a worksheet holds under its header. */
const MOST_ROWS = 1_048_575;
const READING = /^(\s|--.*\n|\/\*[^]*?\*\/)*(select|with|values)\b/i;

/** One for each set of files, so that no query sees the tables of another run. */
const databases = new LRUCache<string, { database: Database; tables: NamedTable[]; doubts: Doubts }>({
  max: 3,
  dispose: ({ database }) => database.close(),
});

/**
 * Amounts are real, so that 5 / 2 is 2.5. Keys are whole, so that joined to text they do not end in ".0".
 * BLOB converts nothing, for a doubtful column's mix of text and numbers.
 */
const sqlType = ({ name, type, doubt }: Column) =>
  doubt ? 'BLOB' : type !== 'number' ? 'TEXT' : isKeyName(name) ? 'NUMERIC' : 'REAL';

/** SQLite counts text as 0 in arithmetic, and as more than any number in a comparison. NULL does neither. */
function withTextApart({ columns, rows, strays }: Table): Pick<Table, 'columns' | 'rows'> {
  if (strays.size === 0) return { columns, rows };
  const texts = [...strays.values()];
  const ofColumns = columns.map((column) => strays.get(column));
  return {
    columns: [
      ...columns,
      ...columns.flatMap(({ textColumn: name }): Column[] => (name ? [{ name, type: 'text' }] : [])),
    ],
    rows: rows.map((row, index) => [
      ...row.map((cell, column) => (ofColumns[column]?.has(index) ? null : cell)),
      ...texts.map((text) => text.get(index) ?? null),
    ]),
  };
}

function fill(database: Database, doubts: Doubts, { names, table }: NamedTable): void {
  const { columns, rows } = withTextApart(table);
  const views = names.map(quote);
  // A table with a doubtful column is seen only through views, which guard it.
  const stored = columns.some(({ doubt }) => doubt) ? quote(`${names[0]} (as saved)`) : views.shift();
  database.exec(
    `CREATE TABLE ${stored} (${columns.map((column) => `${quote(column.name)} ${sqlType(column)}`).join()})`,
  );
  const insert = database.prepare(`INSERT INTO ${stored} VALUES (${columns.map(() => '?').join()})`);
  for (const row of rows) insert.run(row.map((cell) => (typeof cell === 'boolean' ? String(cell) : cell)));
  const shown = columns.map(({ name, doubt }, index) => {
    const source = doubt
      ? doubts.guard(
          quote(name),
          doubt,
          rows.map((row) => row[index] ?? null),
        )
      : quote(name);
    return `${source} AS ${quote(name)}`;
  });
  for (const view of views) database.exec(`CREATE VIEW ${view} AS SELECT ${shown.join()} FROM ${stored}`);
}

export async function open(sources: Source[]) {
  const key = JSON.stringify(await Promise.all(sources.map(async ({ name, file }) => [name, await stampOf(file)])));
  let opened = databases.get(key);
  if (!opened) {
    const files = [];
    for (const { name, file } of sources) files.push({ name, tables: await tablesOf(file) });
    const [database, tables] = [new Sqlite(':memory:'), nameTables(files)];
    const doubts = new Doubts(database);
    database.transaction(() => tables.forEach((table) => fill(database, doubts, table)))();
    database.exec('PRAGMA temp_store = MEMORY; PRAGMA query_only = ON');
    addFunctions(database, doubts);
    databases.set(key, (opened = { database, tables, doubts }));
  }
  return opened;
}

const escaped = (name: string) => name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
const mention = (name: string) => `(?<![\\p{L}\\d_])["\`[]?${escaped(name)}["\`\\]]?(?![\\p{L}\\d_(])`;

export async function query(sources: Source[], sql: string, wanted: PageRequest): Promise<QueryResult> {
  const { database, tables, doubts } = await open(sources);
  const mentioned = tables.filter(({ names }) => names.some((name) => new RegExp(mention(name), 'iu').test(sql)));
  const notes = mentioned.flatMap(({ names, table }) =>
    table.notes.map((note) => (tables.length > 1 ? `${names[0]}: ${note}` : note)),
  );
  try {
    // Checked before it is prepared, which is when some PRAGMAs act.
    const statement = READING.test(sql) ? database.prepare<[], Cell[]>(sql) : undefined;
    if (!statement?.readonly) throw new Error('Only one SELECT can be run: the files are never changed');
    const columns = statement.columns();
    const result: QueryResult = { columns: columns.map(({ name }) => name), rows: [], total: 0, pages: 1, notes };
    let [count, length] = [0, 0];
    for (const found of doubts.checked(() => statement.raw().iterate())) {
      if (++result.total > MOST_ROWS)
        throw new Error('The result has over a million rows. Check the join, or add LIMIT');
      const row = found.map((cell, index) =>
        typeof cell === 'number' && !columns[index]?.column ? withoutNoise(cell) : cell,
      );
      const size = row.reduce<number>((sum, cell) => sum + String(cell).length + 3, 0);
      if (count > 0 && (count >= wanted.rows || length + size > wanted.characters))
        [result.pages, count, length] = [result.pages + 1, 0, 0];
      [count, length] = [count + 1, length + size];
      if (result.pages === wanted.page) result.rows.push(row);
    }
    return result;
  } catch (error) {
    if (error instanceof Problem && error.code === 'unclear-column') throw error;
    const message = toFailure(error).message.replace(/\.?$/, '.');
    throw new Problem('bad-query', [message, ...tables.map(describeTable)].join('\n'));
  }
}
