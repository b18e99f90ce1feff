import { constants, cp, lstat, realpath, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { cloneTree, explainAttachment } from '../../workspace/attachments.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { RunFolder } from '../run-folder.ts';

/** Links are left out, since a write through one would reach an original. Those `named` are copied whole instead. */
async function copyEarlier(earlier: Workspace, root: string, named: string[]): Promise<void> {
  const filter = async (path: string) => !(await lstat(path)).isSymbolicLink();
  await cp(earlier.root, root, { recursive: true, mode: constants.COPYFILE_FICLONE, filter });
  for (const path of named.filter(Boolean)) {
    const real = await earlier.find(path);
    await cloneTree(await earlier.contentOf(real), join(root, earlier.nameOf(real)));
  }
}

/** Fills the workspace of a step that runs alone: with an earlier run's files, and then those that were chosen. */
export async function copyForStep(
  folder: RunFolder,
  earlier: Workspace | undefined,
  named: string[],
  chosen: string[],
) {
  const { root } = folder.workspace({});
  // They may have been cleared away since. A step that needs one says so.
  if (earlier) await copyEarlier(earlier, root, named).catch(() => {});
  for (const source of chosen) {
    const target = join(root, basename(source));
    try {
      await rm(target, { recursive: true, force: true });
      await cloneTree(await realpath(source), target);
    } catch (error) {
      await rm(folder.path, { recursive: true, force: true });
      throw explainAttachment(error, source);
    }
  }
}
