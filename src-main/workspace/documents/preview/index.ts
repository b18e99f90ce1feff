import { basename } from 'node:path';
import { WorkerPool } from '../worker-pool.ts';
import type { Jobs } from './preview.worker.ts';

/** Its own, so that the window never waits behind a run's reading. */
const pool = new WorkerPool<Jobs>('workspace/documents/preview/preview.worker');

const showing = (file: string) => ({ doing: `Showing ${basename(file)}` });

/** Pages count from 0. */
export const drawPage = (file: string, page: number) => pool.run('draw', [file, page], showing(file));

export const sheetPage = (file: string, sheet: string | undefined, page: number) =>
  pool.run('sheet', [file, sheet, page], showing(file));

export type SheetPage = Awaited<ReturnType<typeof sheetPage>>;
