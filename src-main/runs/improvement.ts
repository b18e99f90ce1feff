import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { resourcePath } from '../base/locations.ts';
import { errorCode } from '../base/problem.ts';
import { clip } from '../base/text.ts';
import type { RunTree } from '../engine/run-tree.ts';
import { checkInWorkspace } from '../engine/tools/authoring.ts';
import type { Question } from '../inbox/types.ts';
import type { Finding, SkillCheck } from '../library/review/index.ts';
import type { Skill } from '../library/types.ts';
import { type Attachment, cloneTree } from '../workspace/attachments.ts';
import type { Change, ChangeSet } from '../workspace/change-types.ts';

export const OPTIMIZER = resourcePath('authoring', 'optimizer', 'entry.md');
export const OPTIMIZER_RUN = '@optimizer';
export const WITHHELD = 'The edits were not offered, because they would break the skill.';

const DIFFED_FILES = 20;
const DIFF_LENGTH = 20_000;

interface Improvement {
  /** Why the edits are not offered. */
  withheld?: string;
  words?: Partial<Question>;
  /** What to ask in place of applying all but these changes, where that would break the skill. */
  objectionTo?(except: string[]): Promise<Partial<Question> | undefined>;
  keepVersion(): Promise<unknown>;
}

async function checkEdited(tree: RunTree, skill: Skill, { name }: Attachment): Promise<SkillCheck> {
  const { checkAndValidate } = await import('../library/review/whole.ts');
  const { readStored } = await import('../library/editing/text-file.ts');
  const { skills, workspace } = tree.context;
  // A lone file goes back among its own neighbours, without any that the run wrote beside it.
  const editedAlone = async () => (await readStored(await workspace.locate(name)).catch(() => '')) ?? '';
  return skill.packageRoot === null && skill.kind !== 'command'
    ? checkAndValidate(skill, skills, new Map([[skill.path, await editedAlone()]]))
    : checkInWorkspace(tree.root, name);
}

/** The check of a copy of the skill's folder, to which only these changes are made. */
async function checkPartlyEdited(tree: RunTree, skill: Skill, { name }: Attachment, changes: Change[]) {
  const { checkAndValidate } = await import('../library/review/whole.ts');
  const { skillToCheck } = await import('../library/review/index.ts');
  const { filesOf } = await import('../library/editing/unit.ts');
  const { skills, workspace } = tree.context;
  const folder = await mkdtemp(join(tmpdir(), 'skillbook-edits-'));
  const put = async (source: string, path: string) => {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await cloneTree(await realpath(source), join(folder, path));
  };
  try {
    for (const { path } of await filesOf(skill)) await put(join(skill.folder, path), join(name, path));
    const files = changes.filter(({ isFolder }) => !isFolder);
    for (const { from, path } of files) await rm(join(folder, from ?? path), { recursive: true, force: true });
    for (const { kind, path } of files) if (kind !== 'deleted') await put(join(workspace.root, path), path);
    return await checkAndValidate(await skillToCheck(join(folder, name), skills), skills);
  } catch (error) {
    if (errorCode(error) !== 'skill-not-found') throw error;
    const message = 'Its main file would be missing.';
    return { errors: [{ code: 'skill-file-missing', message, file: basename(skill.path), line: 1 }] };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The errors that the edits would add, in words. */
async function newErrors({ context: { skills } }: RunTree, skill: Skill, after: { errors: Finding[] }) {
  const { checkAndValidate } = await import('../library/review/whole.ts');
  const known = (await checkAndValidate(skill, skills)).errors.map(({ code, file }) => `${code} ${file}`);
  const added = after.errors.filter(({ code, file }) => {
    const index = known.indexOf(`${code} ${file}`);
    if (index >= 0) known.splice(index, 1);
    return index < 0;
  });
  return added.map(({ file, line, message }) => `${file}, line ${line}: ${message}`);
}

async function diffOf({ context: { workspace } }: RunTree, { id, changes }: ChangeSet): Promise<string> {
  const parts: string[] = [];
  for (const change of changes.slice(0, DIFFED_FILES)) {
    const diff = await workspace.changes.diff(id, change.id).catch(() => undefined);
    const hunks = diff?.kind === 'text' ? diff.hunks : [];
    parts.push(
      `${change.kind}: ${change.path}`,
      ...hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines]),
    );
  }
  if (changes.length > DIFFED_FILES) parts.push(`and ${changes.length - DIFFED_FILES} more`);
  return clip(parts.join('\n'), DIFF_LENGTH);
}

/** What the review adds where the run is the optimizer's. The model is trusted with none of it. */
export async function improvementOf(tree: RunTree, set: ChangeSet): Promise<Improvement | undefined> {
  const { attachments, skills, home } = tree.context;
  const target = attachments.find(({ name }) => name);
  if (tree.root.skill.path !== OPTIMIZER || !target) return undefined;
  const { skillToCheck } = await import('../library/review/index.ts');
  const { Versions } = await import('../library/editing/versions.ts');
  const skill = await skillToCheck(target.source, skills).catch((error: unknown) => {
    if (errorCode(error) !== 'skill-not-found') throw error;
  });
  if (!skill) return undefined;

  const keepVersion = () => new Versions(home, skill).keep('improvement');
  const errors = await newErrors(tree, skill, await checkEdited(tree, skill, target));
  if (errors.length > 0) return { withheld: [WITHHELD, ...errors].join('\n'), keepVersion };
  const words = { title: `Accept the edits to “${skill.title}”?`, code: await diffOf(tree, set) };
  const objectionTo = async (except: string[]) => {
    // A lone file is either edited, as was checked, or left as it is.
    if (skill.packageRoot === null) return undefined;
    const ticked = set.changes.filter(({ id }) => !except.includes(id));
    const faults = await newErrors(tree, skill, await checkPartlyEdited(tree, skill, target, ticked));
    if (faults.length === 0) return undefined;
    const title = `Those edits alone would break “${skill.title}”, so none was made. Accept them all, or choose again`;
    return { ...words, title, body: faults.join('\n\n') };
  };
  return { words, objectionTo, keepVersion };
}
