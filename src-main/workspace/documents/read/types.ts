/** Dates are ISO text. */
export type Cell = string | number | boolean | null;

/** A sheet or a CSV file as it was saved. */
export interface Sheet {
  name?: string;
  hidden?: boolean;
  /** The first is row 1. */
  grid: Cell[][];
  /** Cells that are merged across columns, counted from 0. */
  merges?: { row: number; from: number; to: number }[];
  /** Set where the way the file was saved tells it. */
  decimalMark?: '.';
  notes: string[];
}

export interface Column {
  name: string;
  type: 'number' | 'date' | 'text';
  /** In SQL, the column that holds the text found among its numbers or dates. */
  textColumn?: string;
  /** Why it was left as text, where it can be read in two ways. */
  doubt?: string;
  /** A value that can, with what it means in each way. */
  unclear?: { type: 'number' | 'date'; text: string; readings: { way: string; meaning: string }[] };
}

/** The data in a sheet, without what surrounds it. */
export interface Table {
  sheet?: string;
  hidden?: boolean;
  columns: Column[];
  rows: Cell[][];
  /** For each column with a `textColumn`, that text by the index of its row. */
  strays: Map<Column, Map<number, string>>;
  notes: string[];
}

export interface Rows {
  sheet?: string;
  sheets: string[];
  columns: string[];
  rows: Cell[][];
  total: number;
  /** What was left out or converted, and any doubts. */
  notes: string[];
}

/** A picture, or a page of a PDF that has no text of its own. */
export interface Scan {
  pdfPage?: number;
}

export interface Contents {
  parts: (string | Scan)[];
  /** Only the shape and first rows of its tables. */
  isOutline?: boolean;
  isWebPage?: boolean;
}
