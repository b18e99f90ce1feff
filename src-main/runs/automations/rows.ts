import { newId } from '../../base/ids.ts';
import { Problem } from '../../base/problem.ts';
import type { Store } from '../../store/store.ts';
import type { SqlValue, Statement } from '../../store/writes.ts';
import type { Automation, Definition, Firing, Trouble } from './types.ts';

interface AutomationRow extends Pick<Automation, 'id' | 'state' | 'failures'> {
  definition: string;
  next_at: number | null;
  zone: string | null;
  trouble: string | null;
}

export const save = (store: Store, statements: Statement[]): Promise<number> =>
  store.write(statements, { topic: 'automations', sync: true });

const toAutomation = ({ definition, next_at, zone, trouble, ...row }: AutomationRow): Automation => ({
  ...(JSON.parse(definition) as Definition),
  ...row,
  next: next_at !== null && zone ? { at: next_at, zone } : undefined,
  trouble: trouble ? (JSON.parse(trouble) as Trouble) : undefined,
});

export const readAutomations = (store: Store): Automation[] =>
  store.all<AutomationRow>(`SELECT * FROM automations WHERE state != 'deleted' ORDER BY rowid`).map(toAutomation);

/** A deleted one stays on file for the sake of its last run. */
export function readAutomation(store: Store, id: string, { evenDeleted = false } = {}): Automation {
  const [row] = store.all<AutomationRow>('SELECT * FROM automations WHERE id = ?', id);
  if (row && (evenDeleted || row.state !== 'deleted')) return toAutomation(row);
  throw new Problem('automation-not-found', `There is no automation with the id ${id}.`);
}

function update(table: string, id: string, changes: Record<string, SqlValue>): Statement {
  const assignments = Object.keys(changes).map((column) => `${column} = ?`);
  return [`UPDATE ${table} SET ${assignments.join()} WHERE id = ?`, ...Object.values(changes), id];
}

export const updateAutomation = (id: string, changes: Partial<AutomationRow>): Statement =>
  update('automations', id, changes);

export const updateFiring = (
  id: string,
  changes: Partial<Pick<Firing, 'state' | 'staged' | 'result' | 'message'> & { run_id: string | null; told: 1 }>,
): Statement => update('firings', id, changes);

export function readFirings(store: Store, condition: string, ...params: SqlValue[]): Firing[] {
  const columns =
    'id, automation, cause, due_at AS dueAt, file, makers, state, run_id AS runId, staged, result, message';
  return store.all<Firing>(`SELECT ${columns} FROM firings WHERE ${condition}`, ...params);
}

export const runningFirings = (store: Store): Firing[] => readFirings(store, `state = 'running'`);

/** What the person has asked for goes first. */
export function firstQueued(store: Store, automation: string, { onlyAskedFor = false }): Firing | undefined {
  const condition = `state = 'queued' AND automation = ? ORDER BY cause != 'person', rowid LIMIT 1`;
  return readFirings(store, condition, automation).find(({ cause }) => cause === 'person' || !onlyAskedFor);
}

export const isAutomated = (store: Store, runId: string): boolean =>
  readFirings(store, `run_id = ? AND state = 'running'`, runId).length > 0;

export const isBusy = (store: Store, automation: string): boolean =>
  readFirings(store, `state IN ('queued', 'running') AND automation = ? LIMIT 1`, automation).length > 0;

type Occasion = Pick<Firing, 'automation' | 'cause' | 'dueAt'> &
  Partial<Pick<Firing, 'id' | 'file' | 'makers' | 'message'>>;

/** With a message, it is recorded as skipped for that reason. */
export function insertFiring(occasion: Occasion): Statement {
  const { id = newId(), automation, cause, dueAt, file = null, makers = '[]', message = null } = occasion;
  const sql = `INSERT INTO firings (id, automation, cause, due_at, file, makers, state, message, told)
    SELECT ?, id, ?, ?, ?, ?, ?, ?, ? FROM automations WHERE id = ? AND state != 'deleted'`;
  return [sql, id, cause, dueAt, file, makers, message ? 'skipped' : 'queued', message, message ? 1 : 0, automation];
}
