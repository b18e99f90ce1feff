import type { Store } from './store.ts';

/** Whether an unfinished run or an automation was given a path that has this name in it. */
export function isNamedInUse(store: Store, name: string): boolean {
  const sql = `SELECT 1 FROM runs WHERE status = 'running' AND instr(setup, ?)
    UNION ALL SELECT 1 FROM automations WHERE instr(definition, ?) LIMIT 1`;
  return store.all(sql, name, name).length > 0;
}
