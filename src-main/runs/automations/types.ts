/** Times are `HH:MM` on this computer's clock, wherever it is. Days of the week count from Sunday, 0. */
export type Schedule =
  | { every: 'interval'; minutes: number }
  | { every: 'week'; days: number[]; time: string }
  | { every: 'month'; day: number; time: string };

export type Trigger = { type: 'schedule'; schedule: Schedule } | { type: 'folder'; folder: string };

/** What the person has saved. Paths are absolute. */
export interface Definition {
  name: string;
  skill: string;
  trigger: Trigger;
  input: string;
  args: Record<string, string | number | boolean>;
  attachments: string[];
  model?: string;
  /** For each run. */
  budgetUsd: number;
  resultsFolder: string;
}

/** Why an automation that is on is not getting on with its work. */
export interface Trouble {
  code: 'folder' | 'cloud' | 'cap' | 'turn';
  message: string;
}

export interface Automation extends Definition {
  id: string;
  /** `failing` is a pause that repeated failure brought about. */
  state: 'on' | 'paused' | 'failing' | 'deleted';
  /** In a row. */
  failures: number;
  /** The first time not yet dealt with, and the time zone in which it was worked out. */
  next?: { at: number; zone: string };
  trouble?: Trouble;
}

/** One occasion for a run, and what came of it. */
export interface Firing {
  id: string;
  automation: string;
  cause: 'schedule' | 'missed' | 'file' | 'person';
  dueAt: number;
  file: string | null;
  /** The automations whose work led to that file, as JSON. */
  makers: string;
  state: 'queued' | 'running' | 'completed' | 'failed' | 'cancelled' | 'skipped';
  runId: string | null;
  /** A finished copy of the results, which only has to be given its name. */
  staged: string | null;
  result: string | null;
  message: string | null;
}

/** Something to tell the person, in plain text. */
export interface News {
  automation: string;
  title: string;
  body: string;
  /** Where it is about one run. */
  runId?: string;
}
