export interface Change {
  id: string;
  kind: 'added' | 'edited' | 'renamed' | 'deleted';
  /** In the workspace, with forward slashes. For a deletion, where the file was. */
  path: string;
  /** For a rename, the old path. */
  from?: string;
  /** The real file or folder that applying makes, replaces or deletes. */
  target: string;
  isFolder?: boolean;
  size: number;
  /** For a rename: the content or the mode changed too. */
  alsoEdited?: boolean;
}

export interface ChangeSet {
  id: string;
  changes: Change[];
  counts: Record<Change['kind'], number>;
}

export interface Conflict {
  path: string;
  target: string;
  /** In plain words. */
  reason: string;
}

export interface ApplyReport {
  applied: number;
  /** The changes that were unticked. */
  skipped: number;
  conflicts: Conflict[];
}

export interface ChangeStatus {
  /** `applied` for as long as anything is left to undo; `freed` once the Undo copies are gone. */
  state: 'none' | 'applied' | 'undone' | 'freed';
  /** The changes now in effect. */
  applied: number;
  /** Of the latest apply or undo. */
  conflicts: Conflict[];
  /** The latest was an undo, and the conflicts are what it had to leave. */
  partlyUndone?: true;
  unfinished?: 'apply' | 'undo';
}

export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  /** Each begins with a space, `+`, `-`, or `\` for the note on a missing last line break. */
  lines: string[];
}

/** A `document` is compared by the text that is read from it. */
export type ChangeDiff = ({ kind: 'text' | 'document'; hunks: Hunk[] } | { kind: 'binary' | 'too-large' }) & {
  /** Sizes in bytes. */
  before: number;
  after: number;
  /** Permission bits, where they change. */
  modes?: { before: number; after: number };
};

export interface AttachReport {
  copiedBytes: number;
  /** How many files appear as links to their originals. */
  linked: number;
  /** What is missing from the workspace, and will never be changed. */
  leftAlone: { path: string; why: 'unreadable' | 'special' | 'in-the-cloud' }[];
}

/** Bytes really used. */
export interface RunSpace {
  files: number;
  undo: number;
}
