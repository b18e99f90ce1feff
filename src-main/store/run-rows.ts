import type { Store } from './store.ts';
import type { SqlValue, Statement } from './writes.ts';

/** JSON columns stay text here; the runs layer gives them their types. */
export interface RunRow {
  id: string;
  skill: string;
  title: string;
  input: string;
  origin: string;
  status: 'running' | 'completed' | 'failed' | 'cancelled';
  paused: 0 | 1;
  created_at: number;
  ended_at: number | null;
  setup: string;
  summary: string;
  outcome: string | null;
  usage: string | null;
}

export function insertRun(row: Omit<RunRow, 'paused' | 'ended_at' | 'summary' | 'outcome' | 'usage'>): Statement {
  const columns = Object.keys(row);
  return [`INSERT INTO runs (${columns.join()}) VALUES (${columns.map(() => '?').join()})`, ...Object.values(row)];
}

export function updateRun(id: string, changes: Partial<RunRow>): Statement {
  const assignments = Object.keys(changes).map((column) => `${column} = ?`);
  return [`UPDATE runs SET ${assignments.join()} WHERE id = ?`, ...Object.values(changes), id];
}

export const readRun = (store: Store, id: string): RunRow | undefined =>
  store.all<RunRow>('SELECT * FROM runs WHERE id = ?', id)[0];

/** What stands before the skill's id in a run of its tests. Such runs are in no list. */
export const TEST_RUN = '@test:';

export interface RunFilter {
  /** Every word must occur in the title, input or result. */
  query?: string;
  skill?: string;
  unfinished?: boolean;
  limit?: number;
  offset?: number;
}

// GLOB with both cases of each letter, because LIKE folds only ASCII.
const anyCase = (word: string): string =>
  Array.from(word, (letter) => {
    const cases = new Set([letter, letter.toLowerCase(), letter.toUpperCase()].filter((one) => [...one].length === 1));
    return cases.size > 1 || '*?['.includes(letter) ? `[${[...cases].join('')}]` : letter;
  }).join('');

const MAX_QUERY_WORDS = 12;

/** Newest first. */
export function readRuns(store: Store, { query = '', skill, unfinished, limit = -1, offset = 0 }: RunFilter): RunRow[] {
  const words = query.split(/\s+/).filter(Boolean).slice(0, MAX_QUERY_WORDS);
  const tests = words.map((word): Statement => [
    `(title || ' ' || input || ' ' || summary) GLOB ?`,
    `*${anyCase(word)}*`,
  ]);
  tests.push(skill ? ['skill = ?', skill] : ['skill NOT GLOB ?', `${TEST_RUN}*`]);
  if (unfinished) tests.push([`status = 'running'`]);
  const where = tests.map(([sql]) => sql).join(' AND ');
  const params = tests.flatMap(([, ...values]): SqlValue[] => values);
  const sql = `SELECT * FROM runs WHERE ${where} ORDER BY created_at DESC, rowid DESC LIMIT ? OFFSET ?`;
  return store.all<RunRow>(sql, ...params, limit, offset);
}

export const readRunIds = (store: Store): string[] =>
  store.all<{ id: string }>('SELECT id FROM runs').map(({ id }) => id);

/** The runs with work left that the given kind of process last drove, and all with orders that nobody carried out. */
export function readRunsToResume(store: Store, origin: string): string[] {
  const sql = `SELECT id FROM runs WHERE status = 'running' AND origin = ? UNION SELECT run_id FROM orders`;
  return store.all<{ id: string }>(sql, origin).map(({ id }) => id);
}

/** An order is how any process asks a run's owner to do something. It is deleted once carried out. */
export const insertOrder = (runId: string, order: object): Statement => [
  'INSERT INTO orders (run_id, body) VALUES (?, ?)',
  runId,
  JSON.stringify(order),
];

export const deleteOrder = (id: number): Statement => ['DELETE FROM orders WHERE id = ?', id];

export function readOrders<Order>(store: Store, runId: string, afterId = 0): { id: number; order: Order }[] {
  return store
    .all<{ id: number; body: string }>(
      'SELECT id, body FROM orders WHERE run_id = ? AND id > ? ORDER BY id',
      runId,
      afterId,
    )
    .map(({ id, body }) => ({ id, order: JSON.parse(body) as Order }));
}
