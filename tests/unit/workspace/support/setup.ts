import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import * as tools from '../../../../src-main/engine/tools/files.ts';
import { read_file } from '../../../../src-main/engine/tools/read-file.ts';
import { nameAttachments } from '../../../../src-main/workspace/attachments.ts';
import { Workspace } from '../../../../src-main/workspace/workspace.ts';
import { tempFolder } from '../../../support/folders.ts';

export const sh = (cwd, script) => execFileSync('bash', ['-ec', script], { cwd, encoding: 'utf8', stdio: 'pipe' });

export function emptyRun(runFolder = tempFolder()) {
  mkdirSync(join(runFolder, 'workspace'), { recursive: true });
  return { runFolder, workspace: new Workspace(join(runFolder, 'workspace'), runFolder) };
}

/** A run with things from the user's folder attached. `before` is a script that prepares that folder. */
export async function attachedRun(files, { attach = ['docs'], before = '', home = tempFolder(files), runFolder } = {}) {
  if (before) sh(home, before);
  const run = emptyRun(runFolder);
  const { workspace } = run;
  const report = await workspace.attach(nameAttachments(attach.map((name) => resolve(home, name))));
  return {
    ...run,
    home,
    report,
    changes: workspace.changes,
    original: snapshot(home),
    user: (script) => sh(home, script),
    /** Runs a script in the workspace, and freezes what it changed. */
    script(script) {
      sh(workspace.root, script);
      return workspace.changes.freeze();
    },
  };
}

/** Calls a file tool with no run around it. */
export function useTool(workspace, name, input) {
  const branch = {
    context: { workspace, outputsFolder: workspace.root, journal: { committed() {} } },
    skillFolders: [],
    tree: { editSlot: { use: (_, work) => work() } },
    step: (_type, _key, work) => work(),
  };
  return { ...tools, read_file }[name].run(input, branch, 'key');
}

function walk(folder, describe, prefix = '') {
  return readdirSync(join(folder, prefix)).flatMap((name) => {
    const path = join(prefix, name);
    const stats = lstatSync(join(folder, path), { bigint: true });
    return [[path, describe(join(folder, path), stats)], ...(stats.isDirectory() ? walk(folder, describe, path) : [])];
  });
}

const contentOf = (file, stats) => {
  if (stats.isSymbolicLink()) return `-> ${readlinkSync(file)}`;
  return !stats.isFile() ? '/' : stats.size > 2 ** 20 ? `${stats.size} bytes` : readFileSync(file, 'latin1');
};

/** Bytes, names, modes and times, the folder's own too. */
export function snapshot(folder) {
  const describe = (file, stats) => `${contentOf(file, stats)} ${stats.mode.toString(8)} ${stats.mtimeNs / 1000n}`;
  return Object.fromEntries([['', describe(folder, lstatSync(folder, { bigint: true }))], ...walk(folder, describe)]);
}

/** Each file's text. */
export const texts = (folder) => Object.fromEntries(walk(folder, contentOf).filter(([, text]) => text !== '/'));

/** Bytes, names and modes, reading through stand-in links. */
export function tree(folder) {
  const describe = (file, own) => {
    const stats = own.isSymbolicLink() && readlinkSync(file).startsWith('/') ? statSync(file, { bigint: true }) : own;
    return `${contentOf(file, stats)} ${stats.mode.toString(8)}`;
  };
  return existsSync(folder) ? Object.fromEntries(walk(folder, describe)) : {};
}

export const summary = (set) =>
  set?.changes.map(
    ({ kind, from, path, isFolder, alsoEdited }) =>
      `${kind}${alsoEdited ? '+edited' : ''} ${from ? `${from} > ` : ''}${path}${isFolder ? '/' : ''}`,
  );

export const idOf = (set, path) => set.changes.find((change) => change.path === path).id;

function childArguments(nth, { workspace, runFolder }, job, ...args) {
  const request = JSON.stringify({ nth, job, site: { root: workspace.root, runFolder }, args });
  return [join(import.meta.dirname, 'killed.ts'), request];
}

export const applyInChild = (run, setId) =>
  promisify(execFile)(process.execPath, childArguments(0, run, 'apply', setId, []));

/** Does a job in a process that kills itself at its nth call that writes. Returns whether it got that far. */
export function killedAt(nth, run, job, ...args) {
  const { signal, status, stderr } = spawnSync(process.execPath, childArguments(nth, run, job, ...args));
  if (signal !== 'SIGKILL' && status !== 0) throw new Error(String(stderr));
  return signal === 'SIGKILL';
}

/** A drive of its own for the length of a test, or undefined where this user may mount none. */
export function smallDrive(size) {
  const folder = tempFolder();
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${size}`, 'tmpfs', folder]).status !== 0) return undefined;
  onTestFinished(() => void spawnSync('umount', [folder]));
  return folder;
}
