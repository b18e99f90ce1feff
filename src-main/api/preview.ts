import { readFile, stat } from 'node:fs/promises';
import { errorCode } from '../base/problem.ts';
import type { SheetPage } from '../workspace/documents/preview/index.ts';
import { isCsvName, isTableName } from '../workspace/documents/read/files.ts';
import { readTextPage } from '../workspace/text-pages.ts';
import { describeFile } from '../workspace/workspace.ts';

const TEXT_BYTES = 200_000;
const IMAGE_BYTES = 20 * 2 ** 20;
const IMAGE_TYPES = /^image\/(png|jpeg|gif|webp|svg\+xml)$/;
const DRAWN = /\.(pdf|hei[cf]|avif|bmp|png|jpe?g|webp)$/i;
const READ_AS_TEXT = /\.(doc[xm]|ppt[xm])$/i;

export type Preview =
  | { kind: 'text' | 'markdown' | 'document'; text: string; truncated: boolean }
  | { kind: 'image'; dataUrl: string }
  | { kind: 'page'; dataUrl: string; page: number; pages: number }
  | ({ kind: 'table' } & SheetPage)
  | { kind: 'none' };

/** Pages count from 0. */
export interface Part {
  sheet?: string;
  page?: number;
}

const previews = () => import('../workspace/documents/preview/index.ts');

export async function previewFile(file: string, { sheet, page = 0 }: Part = {}): Promise<Preview> {
  const { type } = await describeFile(file);
  const stats = await stat(file);
  if (!stats.isFile()) return { kind: 'none' };
  if (stats.size === 0) return { kind: 'text', text: '', truncated: false };
  if (IMAGE_TYPES.test(type) && stats.size <= IMAGE_BYTES) {
    return { kind: 'image', dataUrl: `data:${type};base64,${await readFile(file, 'base64')}` };
  }
  if (DRAWN.test(file)) {
    const { dataUrl, pages } = await (await previews()).drawPage(file, page);
    return pages ? { kind: 'page', dataUrl, page, pages } : { kind: 'image', dataUrl };
  }
  if (READ_AS_TEXT.test(file)) {
    const text = await (await import('../workspace/documents/read/index.ts')).readDocumentText(file);
    return { kind: 'document', text: text.slice(0, TEXT_BYTES), truncated: text.length > TEXT_BYTES };
  }
  try {
    if (isTableName(file)) return { kind: 'table', ...(await (await previews()).sheetPage(file, sheet, page)) };
  } catch (error) {
    // What is not a sound table can still be shown as the text that it is.
    if (!isCsvName(file)) throw error;
  }
  try {
    const { text, pages } = await readTextPage(file, 1, TEXT_BYTES);
    return { kind: type === 'text/markdown' ? 'markdown' : 'text', text, truncated: pages > 1 };
  } catch (error) {
    if (errorCode(error) === 'not-text') return { kind: 'none' };
    throw error;
  }
}
