import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { sha256 } from '../../../base/text.ts';
import { serve } from '../worker-pool.ts';
import { readContents } from './contents.ts';
import { withFile } from './open.ts';
import type { PageRequest, Source } from './tables/query.ts';
import type { Scan } from './types.ts';

/** In pixels. Providers scale larger pictures down themselves; OCR wants about 200 to the inch. */
const FOR_MODELS = 1568;
const FOR_OCR = 2400;
const SMALLEST_FOR_OCR = 1400;

const draw = (file: string, scan: Scan, longestSide: number, smallest = 0) =>
  withFile(file, async (opened) => (await import('./pictures.ts')).drawScan(opened, scan, longestSide, smallest));

const jobs = {
  contents: readContents,

  async recognize(file: string, scan: Scan) {
    return (await import('./ocr.ts')).recognizeText(await draw(file, scan, FOR_OCR, SMALLEST_FOR_OCR));
  },

  async savePicture(file: string, scan: Scan, folder: string) {
    const jpeg = await (await draw(file, scan, FOR_MODELS)).encode('jpeg', 85);
    const name = `picture-${sha256(jpeg).slice(0, 16)}.jpg`;
    const { default: writeAtomically } = await import('write-file-atomic');
    await mkdir(folder, { recursive: true });
    await writeAtomically(join(folder, name), jpeg);
    return name;
  },

  async rows(file: string, sheet: string | undefined, limit: number) {
    return (await import('./tables/load.ts')).rowsOf(file, sheet, limit);
  },

  async shape(file: string) {
    return (await import('./tables/load.ts')).shapeOf(file);
  },

  /** Apart from the query, whose time limit is shorter. */
  async loadTables(sources: Source[]) {
    await (await import('./tables/query.ts')).open(sources);
  },

  async query(sources: Source[], sql: string, page: PageRequest) {
    return (await import('./tables/query.ts')).query(sources, sql, page);
  },
};

export type Jobs = typeof jobs;

serve(jobs);
