import { resourcePath } from '../base/locations.ts';
import { isInside } from '../base/paths.ts';
import { permissionOf } from '../engine/permissions.ts';
import { RunQuestion } from '../engine/run-question.ts';
import type { RunTree } from '../engine/run-tree.ts';
import type { Answer, Question } from '../inbox/types.ts';
import type { Change, ChangeSet } from '../workspace/change-types.ts';
import { improvementOf } from './improvement.ts';

const LISTED_CHANGES = 20;
const KINDS = ['renamed', 'edited', 'added', 'deleted'] as const;

const lineOf = ({ kind, from, path, alsoEdited }: Change): string =>
  `${kind}${alsoEdited ? ' and edited' : ''}: ${from ? `${from} → ` : ''}${path}`;

function questionOf({ id, changes, counts }: ChangeSet): Question {
  const lines = changes.slice(0, LISTED_CHANGES).map(lineOf);
  if (changes.length > lines.length) lines.push(`and ${changes.length - lines.length} more`);
  return {
    kind: 'changes',
    title: KINDS.flatMap((kind) => (counts[kind] > 0 ? `${counts[kind]} ${kind}` : [])).join(', '),
    body: 'Apply these changes to your files? You can undo them afterwards.',
    code: lines.join('\n'),
    changeSet: id,
    labels: { approve: 'Apply', reject: 'Discard' },
    always: 'Always apply for this skill',
  };
}

/** Undefined where `interrupted` came first. */
async function ask(
  tree: RunTree,
  set: ChangeSet,
  interrupted: () => Promise<unknown>,
  words?: Partial<Question>,
  round = 0,
): Promise<Answer | undefined> {
  const key = `changes:${set.id}:${tree.epoch}${round > 0 ? `:${round}` : ''}`;
  // The helper and the optimizer do any job, so "for this skill" would mean for all of them.
  const once = isInside(tree.root.skill.path, resourcePath('authoring')) && { always: undefined };
  const question = new RunQuestion(tree, key, { ...questionOf(set), ...once, ...words });
  try {
    return await Promise.race([question.answer, interrupted().then(() => undefined)]);
  } finally {
    question.release();
  }
}

/**
 * Offers what a finished run did to the stand-ins of the person's files, and applies what they accept.
 * Resolves with false where it was interrupted, leaving the request open.
 */
export async function reviewChanges(tree: RunTree, interrupted: () => Promise<unknown>): Promise<boolean> {
  const { workspace, grants, journal } = tree.context;
  const set = await workspace.changes.freeze();
  if (!set) return true;

  const { skill } = tree.root;
  const unasked = permissionOf(skill, 'apply');
  const improvement = await improvementOf(tree, set);
  let answer: Answer | undefined;
  if (improvement?.withheld) {
    tree.root.record({ type: 'branch.noted', text: improvement.withheld });
    answer = { decision: 'rejected' };
  } else if (grants.has(unasked)) answer = { decision: 'approved' };
  else answer = await ask(tree, set, interrupted, improvement?.words);
  for (let round = 1; answer?.decision === 'approved' && answer.except?.length; round++) {
    const objection = await improvement?.objectionTo?.(answer.except);
    if (!objection) break;
    answer = await ask(tree, set, interrupted, objection, round);
  }
  if (!answer) return false;

  const accepted = answer.decision === 'approved';
  if (accepted) await improvement?.keepVersion();
  if (answer.always) await grants.give(unasked, skill.title);
  tree.root.record({ type: 'changes.decided', setId: set.id, counts: set.counts, accepted, except: answer.except });
  await journal.committed();
  await (accepted ? workspace.changes.apply(set.id, { except: answer.except }) : workspace.changes.decline(set.id));
  return true;
}
