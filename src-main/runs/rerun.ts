import { rm } from 'node:fs/promises';
import { Problem } from '../base/problem.ts';
import type { BranchView } from '../engine/branch-view.ts';
import { type EventOf, type JournalEvent, parentOf, ROOT } from '../engine/events.ts';
import type { Journal } from '../engine/journal.ts';
import { startEvent } from '../engine/run-tree.ts';
import { NO_USAGE } from '../engine/usage.ts';
import type { Skill, SkillSource } from '../library/types.ts';
import { cloneTree } from '../workspace/attachments.ts';
import { statIfThere } from '../workspace/paths.ts';
import type { RunFolder } from './run-folder.ts';
import type { RunSetup } from './types.ts';

/**
 * What of a run still holds when some branches are done again: everything up to where a branch first received a
 * result that may now differ.
 */
export interface Reuse {
  /** The branches that start over, each with its skill as it is now. */
  restarted: Map<string, Skill>;
  kept: JournalEvent[];
  dropped: JournalEvent[];
  /** The branches that have work left, whose endings are not kept. */
  unfinished: Set<string>;
}

const sameSkill = (a: Skill, b: Skill) =>
  JSON.stringify([a.instructions, a.model, a.program]) === JSON.stringify([b.instructions, b.model, b.program]);

async function editedBranches(old: Journal, skills: SkillSource, from: string): Promise<Map<string, Skill>> {
  const restarted = new Map<string, Skill>();
  for (const [pin, views] of Map.groupBy(old.views.values(), (view) => view.skillPin)) {
    const pinned = old.pinned<Skill>(pin);
    const load = (ref: string) => skills.load(ref, { cwd: pinned.folder });
    // A skill that has gone from the disk can still run from its pin.
    const ref = pinned.kind === 'command' ? pinned.id : pinned.path;
    const current =
      'step' in pinned.program || 'derived' in pinned.program ? pinned : await load(ref).catch(() => pinned);
    for (const { id } of views) if (id === from || !sameSkill(pinned, current)) restarted.set(id, current);
  }
  return restarted;
}

/** `restart` does the branch afresh, and any whose skill was edited; `retry` keeps the steps that it had finished. */
export async function planReuse(
  old: Journal,
  skills: SkillSource,
  from: string,
  mode: 'restart' | 'retry',
): Promise<Reuse> {
  const target = old.views.get(from);
  if (!target) throw new Problem('branch-not-found', `This run has no branch ${from}.`);
  const restarted = mode === 'restart' ? await editedBranches(old, skills, from) : new Map<string, Skill>();
  const events = new Map(Array.from(old.views.keys(), (id) => [id, old.read(id)]));
  const eventsOf = (id: string) => events.get(id) ?? [];

  /** For each branch with work left, the first event that no longer holds. */
  const cuts = new Map<string, number>();
  function cut(id: string, seq: number): void {
    if (seq >= (cuts.get(id) ?? Infinity)) return;
    cuts.set(id, seq);
    const parent = parentOf(id);
    if (!parent) return;
    const received = eventsOf(parent).find((event) => 'collected' in event && event.collected?.includes(id));
    if (received) cut(parent, received.seq);
  }
  const afterStart = (id: string) => (eventsOf(id)[0]?.seq ?? 0) + 1;
  for (const id of restarted.keys()) cut(id, afterStart(id));
  if (mode === 'retry') {
    // Replaying a failed program, or a model that went in circles, would only fail the same way.
    const canCarryOn = target.kind === 'agent' && target.failure?.code !== 'repeating';
    cut(from, canCarryOn ? target.seq + 1 : afterStart(from));
  }

  const reuse: Reuse = { restarted, kept: [], dropped: [], unfinished: new Set(cuts.keys()) };
  const surviving = new Set<string>();
  for (const view of old.views.values()) {
    const history = eventsOf(view.id);
    const forkedAt = history[0]?.seq ?? 0;
    const survives = !view.parent || (surviving.has(view.parent) && forkedAt < (cuts.get(view.parent) ?? Infinity));
    if (survives) surviving.add(view.id);
    const end = survives ? (cuts.get(view.id) ?? Infinity) : 0;
    // A program that ran to its end runs anew; it was not cut short, so nobody is asked.
    const holds = ({ seq, type }: JournalEvent) =>
      seq < end && !(view.kind !== 'agent' && cuts.has(view.id) && type.startsWith('job.'));
    for (const event of history) (holds(event) ? reuse.kept : reuse.dropped).push(event);
    if (survives && stoppedWithParent(view, reuse.unfinished)) reuse.unfinished.add(view.id);
  }
  reuse.kept.sort((a, b) => a.seq - b.seq);
  return reuse;
}

const stoppedWithParent = ({ status, collected, parent }: BranchView, unfinished: Set<string>): boolean =>
  status === 'cancelled' && !collected && unfinished.has(parent ?? '');

const OF_THE_OLD_RUN = new Set<JournalEvent['type']>(['limit.raised', 'job.spawned', 'changes.decided']);

/** Writes what is reused into the new run's journal. It cost nothing this time. */
export function recordReuse(journal: Journal, { kept, restarted, unfinished }: Reuse): void {
  const lastEndings = new Map(
    kept.filter(({ type }) => type === 'branch.ended').map(({ branch, seq }) => [branch, seq]),
  );
  const lastReopenings = new Map(
    kept.filter(({ type }) => type === 'branch.reopened').map(({ branch, seq }) => [branch, seq]),
  );
  for (const { seq, branch, at, ...event } of kept) {
    const isFinal = seq === lastEndings.get(branch) && seq > (lastReopenings.get(branch) ?? 0);
    if (OF_THE_OLD_RUN.has(event.type) || (isFinal && unfinished.has(branch))) continue;
    if (event.type !== 'branch.started') {
      journal.record(branch, 'usage' in event ? { ...event, usage: NO_USAGE } : event);
      continue;
    }
    const skill = restarted.get(branch);
    const { input, args, forkKey, title, apart }: EventOf<'branch.started'> = event;
    const reused = !unfinished.has(branch) || undefined;
    journal.record(
      branch,
      skill
        ? startEvent(journal, skill, { input, args, apart, ...(forkKey && { title }) }, forkKey)
        : { ...event, reused },
    );
  }
}

export const startsOver = ({ restarted }: Reuse): boolean => restarted.has(ROOT);

/** The old run's files as it left them, less those that the dropped steps created. */
export async function copyFiles(from: RunFolder, oldSetup: RunSetup, to: RunFolder, { dropped }: Reuse): Promise<void> {
  const workspace = to.workspace({});
  await from.workspace(oldSetup).cloneTo(workspace);
  for (const part of ['logs', 'outputs'] as const)
    if (await statIfThere(from[part])) await cloneTree(from[part], to[part]);
  for (const event of dropped) {
    if (event.type === 'tool.finished' && event.created)
      await rm(await workspace.locate(event.created), { force: true });
  }
}
