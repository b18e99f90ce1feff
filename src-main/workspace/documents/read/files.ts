import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Problem } from '../../../base/problem.ts';

export const isCsvName = (file: string): boolean => /\.(csv|tsv|tab)$/i.test(file);
export const isTableName = (file: string): boolean => isCsvName(file) || /\.(xls[xmb]?|ods)$/i.test(file);
export const isWebPageName = (file: string): boolean => /\.x?html?$/i.test(file);
export const isBinaryName = (file: string): boolean =>
  /\.(pdf|doc[xm]?|ppt[xm]?|xls[xmb]|od[stp]|png|jpe?g|gif|webp|bmp|hei[cf]|avif|tiff?)$/i.test(file);

/** Changes whenever the file does. */
export async function stampOf(file: string): Promise<string> {
  const stats = await stat(file, { bigint: true }).catch(() => undefined);
  if (!stats) throw new Problem('file-not-found', `There is no file ${basename(file)}.`);
  if (!stats.isFile())
    throw new Problem('not-a-file', `${basename(file)} is ${stats.isDirectory() ? 'a folder' : 'not a file'}.`);
  return [file, stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join(' ');
}
