import { basename } from 'node:path';
import { Problem } from '../../../base/problem.ts';
import { contentsOf, recognize, tablePool } from './service.ts';
import type { Rows } from './types.ts';

export type { Cell, Rows } from './types.ts';

const MOST_CHARACTERS = 5_000_000;
const MOST_SCANS = 100;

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

/** The first rows of a CSV file or a workbook's sheet: the first that is visible and has data, unless one is named. */
export function readRows(
  file: string,
  { sheet, limit, signal }: { sheet?: string; limit: number; signal?: AbortSignal },
): Promise<Rows> {
  return tablePool.run('rows', [file, sheet, limit], { signal, doing: `Reading ${basename(file)}` });
}
