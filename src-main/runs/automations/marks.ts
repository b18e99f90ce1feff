import type { BigIntStats } from 'node:fs';
import { lstat } from 'node:fs/promises';
import type { Store } from '../../store/store.ts';
import type { Statement } from '../../store/writes.ts';
import { identityOf } from '../../workspace/paths.ts';

const LOOKS_AT_ONCE = 200;

export interface Found {
  path: string;
  stats: BigIntStats;
}

/** Undefined for anything but a file that can be looked at. */
export async function findFile(path: string): Promise<Found | undefined> {
  const stats = await lstat(path, { bigint: true }).catch(() => undefined);
  return stats?.isFile() ? { path, stats } : undefined;
}

/** Looks at many at a time, yet leaves room for the app's other reading. */
export async function* findFiles(paths: string[]): AsyncGenerator<Found> {
  for (let start = 0; start < paths.length; start += LOOKS_AT_ONCE) {
    const found = await Promise.all(paths.slice(start, start + LOOKS_AT_ONCE).map(findFile));
    yield* found.filter((file) => file !== undefined);
  }
}

/** One version of a file, which is known again after its drive was plugged in anew, and after a rename. */
const versionMarks = ({ path, stats }: Found) =>
  [path, identityOf(stats)].map((where) => `${stats.size} ${stats.mtimeMs} ${where}`);

/** These also outlast an edit, and a save that swaps the file for a copy with the same date of birth. */
const lastingMarks = ({ path, stats }: Found) =>
  stats.birthtimeNs > 0n ? [identityOf(stats), `${stats.birthtimeNs} ${path}`] : [];

const marksOf = (file: Found) => JSON.stringify([...versionMarks(file), ...lastingMarks(file)]);

const MARKED = 'FROM file_marks WHERE mark IN (SELECT value FROM json_each(?))';
const MARK = 'INSERT OR REPLACE INTO file_marks SELECT value, ?, ?, ? FROM json_each(?)';

export const isKnown = (store: Store, automation: string, file: Found): boolean =>
  store.all(`SELECT 1 ${MARKED} AND automation = ?`, marksOf(file), automation).length > 0;

/** Whether it is still what a firing was queued for, but for changes that an automation made. */
export const isAsQueued = (store: Store, firing: string, file: Found): boolean =>
  store.all(`SELECT 1 ${MARKED} AND (firing = ? OR made)`, marksOf(file), firing).length > 0;

/** Only this version, since a scanner or an export may write the next file over it. */
export const markSeen = (automation: string, file: Found, firing: string | null = null): Statement => [
  MARK.replace('REPLACE', 'IGNORE'),
  automation,
  0,
  firing,
  JSON.stringify(versionMarks(file)),
];

export const forgetFileOf = (firing: string): Statement => ['DELETE FROM file_marks WHERE firing = ?', firing];

/** The automations whose work led to this file. */
export const makersOf = (store: Store, file: Found): string[] =>
  store.all<{ id: string }>(`SELECT DISTINCT automation AS id ${MARKED} AND made`, marksOf(file)).map(({ id }) => id);

/** None of its makers will take the file, so automations can feed one another but never go round in a circle. */
export const markMade = (makers: string[], file: Found, { onlyVersion = false } = {}): Statement[] =>
  makers.map((automation) => [
    MARK,
    automation,
    1,
    null,
    onlyVersion ? JSON.stringify(versionMarks(file)) : marksOf(file),
  ]);
