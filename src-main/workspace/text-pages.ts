import { isUtf8 } from 'node:buffer';
import { open, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Problem } from '../base/problem.ts';

export interface TextPage {
  text: string;
  page: number;
  pages: number;
}

const LONGEST_CHARACTER = 4;
const JUDGED_BYTES = 2 ** 20;

/** Moves forward to where a UTF-8 character begins. */
function characterStart(bytes: Buffer, offset: number): number {
  while (offset < bytes.length && ((bytes[offset] as number) & 0xc0) === 0x80) offset++;
  return offset;
}

export function decodeText(bytes: Uint8Array, name: string, options?: { ignoreBOM: boolean }): string {
  try {
    if (!bytes.includes(0)) return new TextDecoder('utf-8', { fatal: true, ...options }).decode(bytes);
  } catch {
    // Explained below.
  }
  throw new Problem(
    'not-text',
    `${name} is not UTF-8 text, so it cannot be read as text. Save it as UTF-8 text or CSV.`,
  );
}

export const noSuchPage = (name: string, pages: number): Problem =>
  new Problem('no-such-page', `${name} has only ${pages} page(s).`);

/** Judged by the first megabyte, so that every page of a file is read in the same way. */
export async function isPlainText(file: string): Promise<boolean> {
  const stats = await stat(file);
  if (!stats.isFile()) return false;
  const start = await bytesOfPage(file, stats.size, 1, JUDGED_BYTES);
  return isUtf8(start) && !start.includes(0) && start.toString('latin1', 0, 5) !== '%PDF-';
}

async function bytesOfPage(file: string, size: number, page: number, pageBytes: number): Promise<Buffer> {
  const handle = await open(file);
  try {
    const position = (page - 1) * pageBytes;
    const length = Math.min(size - position, pageBytes + LONGEST_CHARACTER);
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position);
    const bytes = buffer.subarray(0, bytesRead);
    return bytes.subarray(page > 1 ? characterStart(bytes, 0) : 0, characterStart(bytes, pageBytes));
  } finally {
    await handle.close();
  }
}

/** One page of a text file of any size, counted from 1. Only that page is read. */
export async function readTextPage(file: string, page: number, pageBytes: number): Promise<TextPage> {
  const name = basename(file);
  const stats = await stat(file);
  if (!stats.isFile())
    throw new Problem('not-a-file', `${name} is ${stats.isDirectory() ? 'a folder' : 'not a file'}.`);
  const pages = Math.max(1, Math.ceil(stats.size / pageBytes));
  if (page > pages) throw noSuchPage(name, pages);
  const bytes = await bytesOfPage(file, stats.size, page, pageBytes);
  return { text: decodeText(bytes, name, { ignoreBOM: page > 1 }), page, pages };
}
