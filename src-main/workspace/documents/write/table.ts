export type Value = string | number | boolean | null | Value[] | { [key: string]: Value };

export interface Table {
  columns: string[];
  rows: Value[][];
  sheet?: string;
}

/** Made only where a formula was asked for, so that no data can pass for one. */
export class Formula {
  readonly source: string;

  constructor(source: string) {
    this.source = source.replace(/^=/, '');
  }
}

export type Entry = Value | Formula | undefined;

/** A table as it is written. Its first row is the header, unless it is being added to a table that has one. */
export interface Grid {
  rows: Entry[][];
  sheet?: string;
}

/** A file's new content, and what its writer should be told about it. */
export interface Made {
  bytes: Uint8Array;
  notes: string[];
}

export function textOf(entry: Entry): string {
  if (entry instanceof Formula) return `=${entry.source}`;
  return typeof entry === 'object' && entry ? JSON.stringify(entry) : String(entry ?? '');
}

export const widthOf = (rows: unknown[][]): number => rows.reduce((most, row) => Math.max(most, row.length), 0);

/** In Latin letters, of which a Chinese character takes two. */
export const displayWidth = (text: string): number => text.length + (text.match(/[\u2e80-\uffdc]/g)?.length ?? 0);
