import type { Store } from './store.ts';
import type { Statement } from './writes.ts';

// The tables of the journal. What events and branch views hold is the engine's business.

export interface EventHeader {
  seq: number;
  branch: string;
  at: number;
}

type EventRow = EventHeader & { type: string; data: string };

const EVENT_COLUMNS = 'SELECT seq, branch, at, type, data FROM events';

const toEvent = <Event>({ data, ...header }: EventRow) => ({ ...JSON.parse(data), ...header }) as Event & EventHeader;

export function appendEvent(runId: string, { seq, branch, at }: EventHeader, event: { type: string }): Statement {
  const { type, ...data } = event;
  return ['INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)', runId, seq, branch, at, type, JSON.stringify(data)];
}

export function readEvents<Event>(store: Store, runId: string, branch: string, afterSeq = 0, limit = -1) {
  const sql = `${EVENT_COLUMNS} WHERE run_id = ? AND branch = ? AND seq > ? ORDER BY seq LIMIT ?`;
  return store.all<EventRow>(sql, runId, branch, afterSeq, limit).map(toEvent<Event>);
}

export function readEventsOf<Event>(store: Store, runId: string, branch: string, types: string[]) {
  const sql = `${EVENT_COLUMNS} WHERE run_id = ? AND branch = ? AND type IN (${types.map(() => '?').join()}) ORDER BY seq`;
  return store.all<EventRow>(sql, runId, branch, ...types).map(toEvent<Event>);
}

export function readLastEvent<Event>(store: Store, runId: string, branch: string, type: string) {
  const sql = `${EVENT_COLUMNS} WHERE run_id = ? AND branch = ? AND type = ? ORDER BY seq DESC LIMIT 1`;
  return store.all<EventRow>(sql, runId, branch, type).map(toEvent<Event>)[0];
}

export function saveBranchView(runId: string, view: { id: string; seq: number }): Statement {
  const sql =
    'INSERT INTO branches VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET seq = excluded.seq, view = excluded.view';
  return [sql, runId, view.id, view.seq, JSON.stringify(view)];
}

/** The views that changed after `afterSeq`, in the order in which their branches began. */
export function readBranchViews<View>(store: Store, runId: string, afterSeq = 0): View[] {
  const sql = 'SELECT view FROM branches WHERE run_id = ? AND seq > ? ORDER BY rowid';
  return store.all<{ view: string }>(sql, runId, afterSeq).map(({ view }) => JSON.parse(view) as View);
}

export const saveText = (hash: string, text: string): Statement => [
  'INSERT OR IGNORE INTO texts VALUES (?, ?)',
  hash,
  text,
];

export function readText(store: Store, hash: string): string {
  const [row] = store.all<{ text: string }>('SELECT text FROM texts WHERE hash = ?', hash);
  if (!row) throw new Error(`The journal refers to a text that is not stored: ${hash}`);
  return row.text;
}
