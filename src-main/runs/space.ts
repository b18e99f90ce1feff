import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isNamedInUse } from '../store/in-use.ts';
import type { Store } from '../store/store.ts';
import type { RunSpace } from '../workspace/change-types.ts';
import { freeRunFolder, measureRunFolder } from '../workspace/run-space.ts';
import type { Records } from './transcript.ts';

export type Space = RunSpace & { examples: number };

/** The copies made by "Try with an example" that no unfinished run or automation names. */
async function* spareExamples(store: Store): AsyncGenerator<string> {
  const folder = join(store.home, 'examples');
  for (const name of await readdir(folder).catch(() => [])) if (!isNamedInUse(store, name)) yield join(folder, name);
}

/** The disk space that runs use for their files and for Undo, and that spare examples use. */
export async function measureSpace({ history, store }: Records): Promise<Space> {
  const total = { files: 0, undo: 0, examples: 0 };
  for await (const copy of spareExamples(store)) total.examples += (await measureRunFolder(copy)).files;
  for (const id of history.ids()) {
    const { files, undo } = await measureRunFolder(history.folder(id).path);
    total.files += files;
    total.undo += undo;
  }
  return total;
}

/** Only of runs that have ended, and that no process is using. */
export async function freeSpace({ history, store }: Records, what: keyof Space): Promise<void> {
  if (what === 'examples') {
    for await (const copy of spareExamples(store)) await rm(copy, { recursive: true, force: true });
    return;
  }
  for (const id of history.ids()) {
    const folder = history.folder(id);
    const release = folder.own();
    try {
      if (release && history.row(id).status !== 'running') await freeRunFolder(folder.path, what);
    } finally {
      release?.();
    }
  }
}
