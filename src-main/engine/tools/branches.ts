import { z } from 'zod';
import { Problem } from '../../base/problem.ts';
import type { Json } from '../../executor/types.ts';
import { parseArguments, type Skill } from '../../library/index.ts';
import { recordOf } from '../branch-record.ts';
import type { Branch } from '../branch.ts';
import { asJson, defineTool } from './tool.ts';

const anyAsText = (value: unknown) => (typeof value === 'string' ? value : (JSON.stringify(value ?? undefined) ?? ''));

/** Checked before the fork, so that the caller can correct itself. An agent can make sense of prose in place of fields. */
function argumentsFor(skill: Skill, input: string): Record<string, Json> {
  try {
    return parseArguments(skill, input, {});
  } catch (error) {
    if (skill.kind === 'agent') return {};
    throw error;
  }
}

export const fork = defineTool({
  description: 'Start a skill as a parallel branch. Returns its handle at once; get its result with wait.',
  input: z.object({
    skill: z.string().describe('A skill name, or a path relative to this skill'),
    input: z.preprocess(anyAsText, z.string()).describe('Everything the branch needs to know'),
  }),
  async run({ skill: ref, input }, branch, key) {
    let child = branch.children.get(key);
    if (!child) {
      const skill = await branch.tree.loadSkill(ref, branch.skill);
      child = branch.tree.fork(branch, key, skill, { input, args: argumentsFor(skill, input) });
    }
    return { ...asJson({ handle: child.id }), forked: child.id };
  },
});

function childrenNamed(branch: Branch, handles: string[] | undefined): Branch[] {
  const children = [...branch.children.values()];
  if (!handles?.length) return children.filter((child) => !child.view.collected);
  const byHandle = new Map(children.map((child) => [child.id, child]));
  return [...new Set(handles)].map((handle) => {
    const child = byHandle.get(handle);
    if (child) return child;
    const known = [...byHandle.keys()].slice(0, 20).join(', ') || 'none yet';
    throw new Problem(
      'unknown-handle',
      `${handle} is not one of your branches (${known}). Omit handles to wait for all.`,
    );
  });
}

export const wait = defineTool({
  description: 'Wait for forked branches and return their results. Without handles, waits for all.',
  input: z.object({
    handles: z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(z.string())).optional(),
    record: z.boolean().optional().describe('Add turn_log and fork_groups'),
  }),
  outputLimit: 200_000,
  async run({ handles, record }, branch) {
    const children = childrenNamed(branch, handles);
    // A branch that failed may be tried again while its siblings are still at work.
    while (children.some((child) => child.running)) {
      for (const child of children) while (child.running) await child.changes.next(branch.signal);
    }
    branch.signal.throwIfAborted();
    const { journal } = branch.context;
    if (record) await journal.committed();
    const results = children.map(({ id, view, ending: { status, summary, confidence, artifacts } }) => ({
      handle: id,
      status,
      ...(status === 'completed'
        ? { summary, confidence, ...(artifacts.length > 0 && { artifacts }) }
        : { error: summary }),
      ...(record && recordOf(view, journal.read(id), journal.views)),
    }));
    return { ...asJson(results), collected: children.map(({ id }) => id) };
  },
});
