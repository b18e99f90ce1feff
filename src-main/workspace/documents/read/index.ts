import { basename } from 'node:path';
import { Problem } from '../../../base/problem.ts';
import { noSuchPage } from '../../text-pages.ts';
import type { How } from './contents.ts';
import { paginate, pieces } from './pages.ts';
import { contentsOf, recognize, savePicture, scanName, tablePool } from './service.ts';
import type { PageRequest, QueryResult, Source } from './tables/query.ts';
import type { Rows } from './types.ts';

export type { Cell, Rows } from './types.ts';

const MOST_CHARACTERS = 5_000_000;
const MOST_SCANS = 100;
const QUERY_MS = 30_000;
const REMARK = /^\[(PDF page \d+|(?:PDF page \d+, a scan|A picture)[.,] .*OCR.*)\]$\n?/gm;

/** The whole text of a file that the caller may read, with OCR for scans and pictures. */
export async function readDocumentText(file: string, { signal }: { signal?: AbortSignal } = {}): Promise<string> {
  const { parts } = await contentsOf(file, { signal });
  const texts = parts.filter((part) => typeof part === 'string');
  const tooLong = (limit: string) =>
    new Problem('too-large', `${basename(file)} has more than ${limit}, too many to read at once. Split it up.`);
  if (texts.reduce((sum, text) => sum + text.length, 0) > MOST_CHARACTERS) throw tooLong('5 million characters');
  if (parts.length - texts.length > MOST_SCANS) throw tooLong(`${MOST_SCANS} scanned pages`);
  const read: string[] = [];
  for (const part of parts) read.push(typeof part === 'string' ? part : await recognize(file, part, signal));
  return read.join('\n\n');
}

/** The document's own words, in pieces of at most that many bytes. What was said of its scans is in `notes`. */
export async function readDocumentPieces(file: string, bytes: number, signal?: AbortSignal) {
  const notes: string[] = [];
  const text = (await readDocumentText(file, { signal })).replace(REMARK, (_, remark: string) => {
    if (remark.includes('OCR')) notes.push(remark);
    return '';
  });
  return { pieces: text.trim() ? [...pieces(text, bytes)] : [], notes };
}

export const outlineTable = (file: string, signal?: AbortSignal) =>
  tablePool.run('shape', [file], { signal, doing: `Reading ${basename(file)}` });

/** The first rows of a CSV file or a workbook's sheet: the first that is visible and has data, unless one is named. */
export function readRows(
  file: string,
  { sheet, limit, signal }: { sheet?: string; limit: number; signal?: AbortSignal },
): Promise<Rows> {
  return tablePool.run('rows', [file, sheet, limit], { signal, doing: `Reading ${basename(file)}` });
}

export interface PageOptions extends How {
  page: number;
  pageBytes: number;
  /** With it, scans and pictures are saved there for a model to see. Without it they are read by OCR. */
  picturesFolder?: string;
  signal?: AbortSignal;
}

/** One page of a document, counted from 1. `pictures` are names in the pictures folder. */
export async function readDocumentPage(file: string, { page, pageBytes, picturesFolder, signal, ...how }: PageOptions) {
  const { parts, ...nature } = await contentsOf(file, { signal, ...how });
  const pages = paginate(parts, pageBytes);
  const wanted = pages[page - 1];
  if (!wanted) throw noSuchPage(basename(file), pages.length);
  const [texts, pictures]: [string[], string[]] = [[], []];
  for (const part of wanted) {
    if (typeof part === 'string') texts.push(part);
    else if (!picturesFolder) texts.push(await recognize(file, part, signal));
    else {
      pictures.push(await savePicture(file, part, picturesFolder, signal));
      texts.push(`[${scanName(part)}, shown with this text.]`);
    }
  }
  return { text: texts.join('\n\n'), pages: pages.length, pictures, ...nature };
}

export async function queryTables(
  sources: Source[],
  sql: string,
  page: PageRequest,
  signal?: AbortSignal,
): Promise<QueryResult> {
  await tablePool.run('loadTables', [sources], {
    signal,
    doing: `Reading ${sources.map(({ name }) => name).join(', ')}`,
  });
  const advice = 'Make it simpler, and join tables only on columns that are equal.';
  return tablePool.run('query', [sources, sql, page], { signal, timeoutMs: QUERY_MS, doing: 'The query', advice });
}
