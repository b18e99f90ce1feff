import { dirname, join } from 'node:path';
import { z } from 'zod';
import { Problem } from '../../base/problem.ts';
import { sha256 } from '../../base/text.ts';
import type { Made } from '../../workspace/documents/write/table.ts';
import { statIfThere } from '../../workspace/paths.ts';
import { saveFile } from '../../workspace/workspace.ts';
import type { Branch } from '../branch.ts';
import type { ToolOutcome } from '../events.ts';
import { check } from './file-step.ts';

/** Text. Rows given as a JSON value, not as JSON text, are taken too. */
export const content = z.preprocess((value) => (typeof value === 'object' ? JSON.stringify(value) : value), z.string());

async function isNew(file: string, name: string): Promise<boolean> {
  const existing = await statIfThere(file);
  if (existing && !existing.isFile() && !existing.isSymbolicLink())
    throw new Problem('not-a-file', `${name} is a folder.`);
  return !existing;
}

const told = (verb: string, name: string, created: boolean, notes: string[]): ToolOutcome => ({
  text: [`${created ? 'Wrote' : verb} ${name}.`, ...notes].join(' '),
  created: created ? name : undefined,
});

/** Writes a located file whole, which is harmless to repeat. */
export async function save(branch: Branch, key: string, file: string, make: () => Promise<Made>): Promise<ToolOutcome> {
  const { workspace } = branch.context;
  const name = workspace.nameOf(file);
  const before = await check(branch, key, async () => ((await isNew(file, name)) ? 'nothing' : 'file'));
  const { bytes, notes } = await make();
  await workspace.write(file, bytes);
  return told('Wrote', name, before === 'nothing', notes);
}

/**
 * Writes a located file from what it holds, exactly once. The new version waits beside it while the journal records
 * that, and then takes its place in one step. So after a crash, the change is still to do just if it still waits.
 */
export function change(
  branch: Branch,
  key: string,
  file: string,
  verb: string,
  make: () => Promise<Made>,
): Promise<ToolOutcome> {
  const { workspace } = branch.context;
  const name = workspace.nameOf(file);
  const waiting = join(dirname(file), `.${sha256(`${branch.id} ${key}`).slice(0, 16)}.pending`);
  let outcome: ToolOutcome | undefined;
  const prepare = async () => {
    const created = await isNew(file, name);
    const { bytes, notes } = await make();
    await saveFile(waiting, bytes);
    return (outcome = told(verb, name, created, notes));
  };
  const abandon = async (error: unknown): Promise<never> => {
    if (!branch.signal.aborted) await workspace.remove(waiting);
    throw error;
  };
  // One change at a time, or parallel branches would undo each other's.
  return branch.tree.editSlot.use(branch.signal, async () => {
    const { found } = await branch.step('tool.checked', key, async () => ({ found: JSON.stringify(await prepare()) }));
    await branch.context.journal.committed({ sync: true });
    if (!(await statIfThere(waiting))) return JSON.parse(found) as ToolOutcome;
    // One from before a crash is made again, since another branch may have changed the file meanwhile.
    const done = outcome ?? (await prepare().catch(abandon));
    await workspace.replace(file, waiting);
    return done;
  });
}
