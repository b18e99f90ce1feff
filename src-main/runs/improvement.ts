import { resourcePath } from '../base/locations.ts';
import { errorCode } from '../base/problem.ts';
import { clip } from '../base/text.ts';
import type { RunTree } from '../engine/run-tree.ts';
import { checkInWorkspace } from '../engine/tools/authoring.ts';
import type { Question } from '../inbox/types.ts';
import type { Finding } from '../library/review/index.ts';
import type { Skill } from '../library/types.ts';
import type { Attachment } from '../workspace/attachments.ts';
import type { ChangeSet } from '../workspace/change-types.ts';

export const OPTIMIZER = resourcePath('authoring', 'optimizer', 'entry.md');
export const WITHHELD = 'The edits were not offered, because they would break the skill.';

const DIFFED_FILES = 20;
const DIFF_LENGTH = 20_000;

interface Improvement {
  /** Why the edits are not offered. */
  withheld?: string;
  words?: Partial<Question>;
  keepVersion(): Promise<unknown>;
}

/** The errors that applying the edits would add. */
async function newErrors(tree: RunTree, skill: Skill, { name }: Attachment): Promise<Finding[]> {
  const { checkAndValidate } = await import('../library/review/whole.ts');
  const { readStored } = await import('../library/editing/text-file.ts');
  const { skills, workspace } = tree.context;
  // A lone file goes back among its own neighbours, without any that the run wrote beside it.
  const editedAlone = async () => (await readStored(await workspace.locate(name)).catch(() => '')) ?? '';
  const after =
    skill.packageRoot === null && skill.kind !== 'command'
      ? await checkAndValidate(skill, skills, new Map([[skill.path, await editedAlone()]]))
      : await checkInWorkspace(tree.root, name);
  const known = (await checkAndValidate(skill, skills)).errors.map(({ code, file }) => `${code} ${file}`);
  return after.errors.filter(({ code, file }) => {
    const index = known.indexOf(`${code} ${file}`);
    if (index >= 0) known.splice(index, 1);
    return index < 0;
  });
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
  const errors = (await newErrors(tree, skill, target)).map(
    ({ file, line, message }) => `${file}, line ${line}: ${message}`,
  );
  if (errors.length > 0) return { withheld: [WITHHELD, ...errors].join('\n'), keepVersion };
  return { words: { title: `Accept the edits to “${skill.title}”?`, code: await diffOf(tree, set) }, keepVersion };
}
