import { basename } from 'node:path';
import { LRUCache } from 'lru-cache';
import { WorkerPool } from '../worker-pool.ts';
import type { How } from './contents.ts';
import { isTableName, stampOf } from './files.ts';
import type { Jobs } from './reader.worker.ts';
import type { Contents, Scan } from './types.ts';

const documentPool = new WorkerPool<Jobs>('workspace/documents/read/reader.worker', { size: 2 });
/** One process, which keeps its tables for as long as a model may think between queries. */
export const tablePool = new WorkerPool<Jobs>('workspace/documents/read/reader.worker', { idleMs: 120_000 });

const KEPT = { maxSize: 20_000_000, ttl: 600_000, ttlAutopurge: true };
const lengthOf = ({ parts }: Contents) =>
  parts.reduce((sum, part) => sum + (typeof part === 'string' ? part.length : 1), 1);
const documents = new LRUCache<string, Contents>({ ...KEPT, sizeCalculation: lengthOf });
const recognized = new LRUCache<string, string>({ ...KEPT, sizeCalculation: (text) => text.length });

const reading = (file: string, signal?: AbortSignal) => ({ signal, doing: `Reading ${basename(file)}` });

/** Parsed once for as long as the file is unchanged. */
export async function contentsOf(file: string, { signal, ...how }: How & { signal?: AbortSignal }): Promise<Contents> {
  const key = JSON.stringify([await stampOf(file), how]);
  const pool = isTableName(file) ? tablePool : documentPool;
  const contents = documents.get(key) ?? (await pool.run('contents', [file, how], reading(file, signal)));
  documents.set(key, contents);
  return contents;
}

export const scanName = ({ pdfPage }: Scan): string => (pdfPage ? `PDF page ${pdfPage}, a scan` : 'A picture');

/** The text that OCR finds, under a line that says where it came from. */
export async function recognize(file: string, scan: Scan, signal?: AbortSignal): Promise<string> {
  const key = `${await stampOf(file)} ${scan.pdfPage}`;
  let text = recognized.get(key);
  if (text === undefined) {
    const found = await documentPool.run('recognize', [file, scan], reading(file, signal));
    text = found
      ? `[${scanName(scan)}. Its text was read by OCR, and may have mistakes.]\n${found}`
      : `[${scanName(scan)}, in which OCR found no English or Chinese text.]`;
    recognized.set(key, text);
  }
  return text;
}

/** Saves it upright and at a size that models take. Returns its name in the folder, which is a hash of its bytes. */
export const savePicture = (file: string, scan: Scan, folder: string, signal?: AbortSignal): Promise<string> =>
  documentPool.run('savePicture', [file, scan, folder], reading(file, signal));
