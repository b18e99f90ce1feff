import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { Problem } from '../base/problem.ts';
import { cloneTree } from '../workspace/attachments.ts';
import { statIfThere } from '../workspace/paths.ts';
import { type BranchResult, branchResults } from './branch-results.ts';
import { type Records, transcript } from './transcript.ts';

export const META_FILE = '_meta.json';
export const RESULT_FILE = '_result.json';

export const writeJson = (file: string, value: unknown): Promise<void> =>
  writeFile(file, `${JSON.stringify(value, null, 2)}\n`);

/** Undefined where the file is missing or cut short. */
export async function readJson(file: string): Promise<unknown> {
  try {
    return JSON.parse(await readFile(file, 'utf8'));
  } catch {
    return undefined;
  }
}

export async function exportedRunId(folder: string): Promise<string | undefined> {
  return ((await readJson(join(folder, META_FILE))) as { runId?: string } | undefined)?.runId;
}

/** Each branch is a folder, with its forks in folders numbered from 0. Only an ended branch has a result. */
export async function writeResultTree(folder: string, result: BranchResult): Promise<void> {
  const { runId, branchId, skill, input, status, trace } = result;
  await mkdir(folder, { recursive: true });
  for (const child of result.forkGroups.flatMap(({ branches }) => branches)) {
    await writeResultTree(join(folder, child.branchId.slice(branchId.length + 1)), child);
  }
  const { startedAt, endedAt } = trace;
  await writeJson(join(folder, META_FILE), { runId, branchId, skill, input, status, startedAt, endedAt });
  if (status === 'running') await rm(join(folder, RESULT_FILE), { force: true });
  else await writeJson(join(folder, RESULT_FILE), result);
}

/** The result tree, a transcript and the result's files. Only an earlier export of the same run is written over. */
export async function exportRun(records: Records, runId: string, folder: string): Promise<void> {
  const { history } = records;
  const result = branchResults(history, runId);
  const existing = await statIfThere(folder);
  const isFree = !existing || (!existing.isFile() && (await readdir(folder)).length === 0);
  if (!isFree && (await exportedRunId(folder)) !== runId) {
    throw new Problem('folder-in-use', `${folder} is not an empty folder. Choose a new or empty one.`);
  }
  await writeResultTree(folder, result);
  await writeFile(join(folder, 'transcript.md'), transcript(records, runId));
  const workspace = history.workspace(runId);
  for (const { path } of result.artifacts) {
    if (!(await statIfThere(path))) continue;
    await cloneTree(await workspace.contentOf(path), join(folder, 'files', relative(workspace.root, path)));
  }
}
