import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { errorCode, Problem } from '../base/problem.ts';
import type { BranchView } from '../engine/branch-view.ts';
import { skillToCheck } from '../library/review/index.ts';
import { checkAndValidate } from '../library/review/whole.ts';
import { fold } from '../library/values.ts';
import { saveFile } from '../workspace/workspace.ts';
import { installerOf } from './commands/install.ts';
import type { Runtime } from './runtime.ts';

// The skills that runs of the scaffold leave in their workspaces.

const MOST_FILES = 100;
const MOST_BYTES = 500_000;

/** By the file of the step that is at work. */
const STAGES = {
  'gather.md': 'gather',
  'design.md': 'design',
  'write-entry.md': 'write',
  'write-step.md': 'write',
  'write-function.md': 'write',
  'revise.md': 'revise',
  'validate.js': 'check',
  'repair.md': 'repair',
} as const;

export type Stage = (typeof STAGES)[keyof typeof STAGES];

const stageOf = ({ skill }: BranchView): Stage | undefined => STAGES[basename(skill) as keyof typeof STAGES];

function branchesOf({ history }: Runtime, id: string): BranchView[] {
  if (history.row(id).skill !== '@scaffold') throw new Problem('not-a-draft', 'This run did not write a skill.');
  return history.branches(id);
}

/** The draft's folder in the workspace, once it has been checked and nothing is changing it. */
function folderOf(runtime: Runtime, id: string): string | undefined {
  const check = branchesOf(runtime, id).findLast((view) => stageOf(view) === 'check');
  return runtime.history.row(id).status === 'running' ? undefined : check?.input;
}

const addedNote = ({ history }: Runtime, id: string) => join(history.folder(id).path, 'added.txt');

async function freeName({ library }: Runtime, name: string): Promise<string> {
  const taken = new Set((await library.list()).flatMap((skill) => [skill.name, skill.id].map(fold)));
  let free = name;
  for (let copy = 2; taken.has(fold(free)); copy++) free = `${name}-${copy}`;
  return free;
}

/** Read and checked afresh, since the files are the truth. */
export async function readDraft(runtime: Runtime, id: string) {
  const name = folderOf(runtime, id);
  if (!name) return undefined;
  const { history, library } = runtime;
  const workspace = history.workspace(id);
  const path = await workspace.locate(name);
  const skill = await skillToCheck(path, library).catch((error: unknown) => {
    if (errorCode(error) !== 'skill-not-found') throw error;
  });
  if (!skill) return undefined;
  const check = await checkAndValidate(skill, library);
  const files = await workspace.list(`${name}/**`, MOST_FILES);
  const added = await readFile(addedNote(runtime, id), 'utf8')
    .then((added) => library.load(added))
    .catch(() => undefined);
  const { title, description, inputs, example } = skill;
  const { status, summary } = history.row(id);
  return {
    path,
    skill: { id: skill.id, name: skill.name, title, description, inputs, example },
    /** With paths relative to the workspace. */
    files: files.map(({ path, size }) => ({ name: path.slice(name.length + 1), path, size })),
    ...check,
    /** What was changed, or that the model could not plan. */
    note:
      status === 'completed'
        ? summary.slice(0, Math.max(0, summary.lastIndexOf(`The skill is in ${name}:`))).trim()
        : '',
    valid: check.errors.length === 0,
    /** A name that the library does not have yet. */
    freeName: await freeName(runtime, skill.name),
    /** The library's id for it, if it has been added. */
    addedAs: added?.id,
  };
}

async function requireDraft(runtime: Runtime, id: string) {
  const draft = await readDraft(runtime, id);
  if (!draft) throw new Problem('no-draft', 'This skill has not been written yet.');
  return draft;
}

/** What the scaffold needs to change a draft in a new run, which leaves this one as it is. */
export async function copyOfDraft(runtime: Runtime, id: string) {
  const { path, files, skill } = await requireDraft(runtime, id);
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES)
    throw new Problem('draft-too-large', 'This draft is too large to change here. Add it, and edit it in Studio.');
  const workspace = runtime.history.workspace(id);
  const texts = files.map(
    async (file) => [file.name, await readFile(await workspace.find(file.path), 'utf8')] as const,
  );
  return { title: skill.title, draft: { folder: basename(path), files: Object.fromEntries(await Promise.all(texts)) } };
}

export async function addDraft(runtime: Runtime, id: string, { name, force }: { name?: string; force?: boolean }) {
  const { path, errors, skill, freeName } = await requireDraft(runtime, id);
  if (errors.length > 0) {
    const faults = errors.map(({ file, message }) => `${file}: ${message}`).join('\n');
    throw new Problem('skill-invalid', `This draft has faults, so it was not added.\n${faults}`);
  }
  const chosen = name ?? freeName;
  const installer = await installerOf(runtime);
  // Alone, so that what a model wrote cannot have anything fetched by naming it as a dependency.
  const preview = await installer.preview({ kind: 'path', address: path }, { alone: true });
  try {
    const choice = { name: chosen === skill.name ? undefined : chosen, force };
    const { skills, replaced } = await installer.install(preview.id, choice);
    const added = skills.at(-1) as (typeof skills)[number];
    await saveFile(addedNote(runtime, id), added.id);
    return { skill: added, replaced };
  } finally {
    await installer.discard(preview.id);
  }
}

/** The stages that have begun, in order. */
export function progressOf(runtime: Runtime, id: string): { stages: Stage[]; failed: Stage[] } {
  const stagesOf = (views: BranchView[]) => [...new Set(views.flatMap((view) => stageOf(view) ?? []))];
  const views = branchesOf(runtime, id);
  return { stages: stagesOf(views), failed: stagesOf(views.filter(({ status }) => status === 'failed')) };
}
