import type { Failure } from '../base/problem.ts';

/** What a commit is announced as, to this process and to others. */
export type Topic = 'runs' | 'inbox' | 'orders' | 'settings' | 'automations';

export type SqlValue = string | number | null;
export type Statement = [sql: string, ...params: SqlValue[]];

export interface WriteOptions {
  topic: Topic;
  /** Flush to the disk itself, so that the write survives a power cut. Every write survives a crash of the process. */
  sync?: boolean;
  /** Once a write of a chain fails, its later ones fail too, so that a journal never has a gap. */
  chain?: string;
}

export interface Write extends WriteOptions {
  statements: Statement[];
}

/** The rows changed by the write's statements, or why it was not made. */
export type WriteOutcome = number | Failure;
