import Sqlite, { type Database } from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { Problem, toFailure } from '../../../../base/problem.ts';
import { stampOf } from '../files.ts';
import type { Cell, Column } from '../types.ts';
import { addFunctions, withoutNoise } from './functions.ts';
import { tablesOf } from './load.ts';
import { describeTable, type NamedTable, nameTables, quote } from './names.ts';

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
const KEY_NAME = /(^|[^a-z])(id|no|nr|number|code|ref|year|month|day|invoice|order|account)$|[a-z]I[dD]$|[#号年月]/i;

/** One for each set of files, so that no query sees the tables of another run. */
const databases = new LRUCache<string, { database: Database; tables: NamedTable[] }>({
  max: 3,
  dispose: ({ database }) => database.close(),
});

/** Amounts are real, so that 5 / 2 is 2.5. Keys are whole, so that joined to text they do not end in ".0". */
const sqlType = ({ name, type }: Column) => (type !== 'number' ? 'TEXT' : KEY_NAME.test(name) ? 'NUMERIC' : 'REAL');

function fill(database: Database, { names, table: { columns, rows } }: NamedTable): void {
  const [own, ...others] = names.map(quote);
  database.exec(`CREATE TABLE ${own} (${columns.map((column) => `${quote(column.name)} ${sqlType(column)}`).join()})`);
  const insert = database.prepare(`INSERT INTO ${own} VALUES (${columns.map(() => '?').join()})`);
  for (const row of rows) insert.run(row.map((cell) => (typeof cell === 'boolean' ? String(cell) : cell)));
  for (const other of others) database.exec(`CREATE VIEW ${other} AS SELECT * FROM ${own}`);
}

export async function open(sources: Source[]) {
  const key = JSON.stringify(await Promise.all(sources.map(async ({ name, file }) => [name, await stampOf(file)])));
  let opened = databases.get(key);
  if (!opened) {
    const files = [];
    for (const { name, file } of sources) files.push({ name, tables: await tablesOf(file) });
    const [database, tables] = [new Sqlite(':memory:'), nameTables(files)];
    database.transaction(() => tables.forEach((table) => fill(database, table)))();
    database.exec('PRAGMA temp_store = MEMORY; PRAGMA query_only = ON');
    addFunctions(database);
    databases.set(key, (opened = { database, tables }));
  }
  return opened;
}

const escaped = (name: string) => name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
const mention = (name: string) => `(?<![\\p{L}\\d_])["\`[]?${escaped(name)}["\`\\]]?(?![\\p{L}\\d_(])`;

/** As text, a doubtful column would be ordered, compared and multiplied wrongly without any error. */
function refuseDoubts(sql: string, tables: NamedTable[]): void {
  const unconverted = sql.replace(/to_(date|number)\s*\(("[^"]*"|[^()"])*\)/gi, '0');
  for (const { name, doubt } of tables.flatMap(({ table }) => table.columns)) {
    const before = String.raw`(\b(date|datetime|strftime|julianday|min|max|sum|total|avg|round|abs|cast)\s*\([^()]*|order by\s+|[<>]=?\s*|[^\s(,]\s*[-+*/]\s*)(\w+\.)?`;
    const use = new RegExp(String.raw`${before}${mention(name)}|${mention(name)}\s*([-+*/<>]|between\b)`, 'iu');
    if (doubt && use.test(unconverted)) throw new Problem('unclear-column', `Doubt: ${doubt}`);
  }
}

export async function query(sources: Source[], sql: string, wanted: PageRequest): Promise<QueryResult> {
  const { database, tables } = await open(sources);
  const mentioned = tables.filter(({ names }) => names.some((name) => new RegExp(mention(name), 'iu').test(sql)));
  refuseDoubts(sql, mentioned);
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
    for (const found of statement.raw().iterate()) {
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
    const message = toFailure(error).message.replace(/\.?$/, '.');
    throw new Problem('bad-query', [message, ...tables.map(describeTable)].join('\n'));
  }
}
