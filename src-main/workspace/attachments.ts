import { constants } from 'node:fs';
import { cp } from 'node:fs/promises';
import { basename, parse } from 'node:path';
import { errorCode, Problem } from '../base/problem.ts';

export const MAX_ATTACHED_FILES = 50_000;

export interface Attachment {
  /** What it is called in the workspace. Empty for a folder whose contents are the workspace. */
  name: string;
  source: string;
}

/** Each path under its own name; namesakes are numbered, also where they differ only in case. */
export function nameAttachments(paths: string[], inUse: string[] = []): Attachment[] {
  const taken = new Set(inUse.map((name) => name.toLowerCase()));
  return [...new Set(paths)].map((source) => {
    const { name: stem, ext } = parse(source);
    let name = basename(source);
    for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${stem} (${copy})${ext}`;
    taken.add(name.toLowerCase());
    return { name, source };
  });
}

export function explainAttachment(error: unknown, source: string): unknown {
  const code = errorCode(error);
  if (code === 'ENOENT') return new Problem('bad-attachment', `There is no file or folder at ${source}.`);
  if (code === 'EACCES' || code === 'EPERM') return new Problem('bad-attachment', `Skillbook may not read ${source}.`);
  return error;
}

/** Clones where the file system can. Never hard links: a write through one would change the original. */
export const cloneTree = (source: string, target: string): Promise<void> =>
  cp(source, target, {
    recursive: true,
    preserveTimestamps: true,
    verbatimSymlinks: true,
    mode: constants.COPYFILE_FICLONE,
  });
