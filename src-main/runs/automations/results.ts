import { constants } from 'node:fs';
import { chmod, copyFile, link, lstat, mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, parse, posix } from 'node:path';
import { errorCode, Problem } from '../../base/problem.ts';
import { ROOT } from '../../engine/events.ts';
import { listTree } from '../../workspace/listing.ts';
import { statIfThere } from '../../workspace/paths.ts';
import type { Change } from '../../workspace/change-types.ts';
import type { History } from '../history.ts';
import { findFile, markMade } from './marks.ts';
import { save, updateFiring } from './rows.ts';
import { checkFolder, type Host } from './starting.ts';
import type { Automation, Firing } from './types.ts';

const MOST_FILES = 10_000;
/** Two such parts, a number and an ending fit every drive's limit of 255 bytes. */
const LONGEST_PART_BYTES = 100;

function namePart(text: string): string {
  const letters = [...text.replace(/[\p{Cc}<>:"/\\|?*]+/gu, ' ').slice(0, LONGEST_PART_BYTES)];
  while (Buffer.byteLength(letters.join('')) > LONGEST_PART_BYTES) letters.pop();
  return (
    letters
      .join('')
      .toWellFormed()
      .replace(/^[\s.~]+|[\s.]+$/g, '') || 'Result'
  );
}

/** Says which run a result is from: the file that began it, or else the local time. */
function nameFor(stem: string, { file }: Firing, startedAt: number): string {
  const time = new Date(startedAt).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' }).replace(':', '.');
  const label = file ? parse(file).name : time;
  return stem.includes(label) ? namePart(stem) : `${namePart(stem)} - ${namePart(label)}`;
}

/** The changes to the person's files that a run has offered, and which of them they accepted. */
export async function changesOf(history: History, runId: string): Promise<{ offered: Change[]; accepted: Change[] }> {
  const decided = history.last(runId, ROOT, 'changes.decided');
  if (!decided) return { offered: [], accepted: [] };
  const { changes } = await history.workspace(runId).changes.get(decided.setId);
  const except = new Set(decided.except);
  return { offered: changes, accepted: changes.filter(({ id }) => decided.accepted && !except.has(id)) };
}

/**
 * The one file that the run gave as its result, or else all that it made: a long list may have been cut short.
 * What it did to the person's own files is for the review, and is no result.
 */
async function resultFiles(history: History, runId: string): Promise<string[]> {
  const workspace = history.workspace(runId);
  const { offered } = await changesOf(history, runId);
  const own = new Set(offered.filter(({ kind }) => kind !== 'added').map(({ path }) => path));
  const files: string[] = [];
  for (const { path } of history.summary(runId).artifacts) {
    const real = await workspace.find(path);
    const inside = (await lstat(real)).isDirectory() ? await listTree(real, MOST_FILES) : [{ path: '' }];
    files.push(...inside.map((entry) => posix.join(workspace.nameOf(real), entry.path)));
  }
  if (files.length !== 1) for (const { path } of await workspace.produced(own.size + MOST_FILES + 1)) files.push(path);
  return [...new Set(files)].filter((path) => !own.has(path));
}

async function copyDurably(source: string, target: string): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  await copyFile(source, target, constants.COPYFILE_FICLONE);
  // Some drives keep no modes.
  await chmod(target, ((await lstat(target)).mode & 0o777) | 0o600).catch(() => {});
  const file = await open(target, 'r+');
  await file.sync().finally(() => file.close());
}

/** One file stands alone. Several get a folder, so that they keep their names and their links to each other. */
async function stage(history: History, runId: string, { name }: Automation, firing: Firing, staging: string) {
  const { summary, createdAt } = history.summary(runId);
  const workspace = history.workspace(runId);
  const files = await resultFiles(history, runId);
  if (files.length > MOST_FILES) throw new Problem('too-many-files', 'It made more than 10,000 files.');
  await rm(staging, { recursive: true, force: true });
  await mkdir(staging);
  const only = files.length === 1 ? parse(files[0] as string) : undefined;
  const ending = files.length === 0 ? '.md' : (only?.ext ?? '');
  const staged = join(staging, nameFor(only?.name ?? name, firing, createdAt) + ending);
  if (files.length === 0) await writeFile(staged, `${summary}\n`, { flush: true });
  for (const path of files) {
    await copyDurably(await workspace.contentOf(await workspace.find(path)), only ? staged : join(staged, path));
  }
  return staged;
}

/** False where the name is taken. Unlike a rename, a link replaces nothing, so it is used where the drive has them. */
async function place(staged: string, target: string, isFile: boolean): Promise<boolean> {
  try {
    if (isFile) return await link(staged, target).then(() => true);
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
  }
  if (await statIfThere(target)) return false;
  await rename(staged, target);
  return true;
}

/**
 * Puts a finished run's results in the chosen folder, and resolves with where. They are copied under a hidden name
 * first, and then appear in one step, so after a crash the hidden copy tells whether that step was taken.
 */
export async function deliver(host: Host, automation: Automation, firing: Firing, makers: string[]): Promise<string> {
  const { store, history } = host;
  const staging = firing.staged ? dirname(firing.staged) : join(automation.resultsFolder, `.skillbook-${firing.id}`);
  const folder = dirname(staging);
  await checkFolder(folder, 'results');
  const left = firing.staged ? await statIfThere(firing.staged) : undefined;
  let result = firing.result && (!left || (left.isFile() && left.nlink > 1)) ? firing.result : undefined;
  try {
    const staged = firing.staged ?? (await stage(history, firing.runId as string, automation, firing, staging));
    const file = await findFile(staged);
    const { name, ext } = file ? parse(staged) : { name: basename(staged), ext: '' };
    for (let copy = 1; !result; copy++) {
      const path = join(folder, copy === 1 ? name + ext : `${name} (${copy})${ext}`);
      if (await statIfThere(path)) continue;
      const marks = file ? markMade(makers, { ...file, path }) : [];
      await save(store, [updateFiring(firing.id, { staged, result: path }), ...marks]);
      if (await place(staged, path, Boolean(file))) result = path;
    }
  } catch (error) {
    // Or else the copy, once removed, would be taken for a delivered one.
    await save(store, [updateFiring(firing.id, { staged: null, result: null })]);
    await rm(staging, { recursive: true, force: true });
    throw error;
  }
  await rm(staging, { recursive: true, force: true });
  return result;
}
