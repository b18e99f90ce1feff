import { join } from 'node:path';
import { Problem } from '../../base/problem.ts';
import type { Effect } from '../../flow/protocol.ts';
import { promptText } from '../../flow/wording.ts';
import type { PromptStep, Skill } from '../../library/types.ts';
import type { Branch } from '../branch.ts';
import type { ToolOutcome } from '../events.ts';
import type { Task } from '../run-tree.ts';
import { attachedText } from '../task-text.ts';
import { callTool } from '../tools/index.ts';

// A flow's prompt is a branch of its own, which sees that step and nothing else of the flow.

type Prompt = Effect & { type: 'prompt' };

const MOST_PAGES = 25;

const skills = new WeakMap<Branch, Map<string, Skill>>();

/** It has the flow's folder, grants and model. Steps that are alike share one, which is stored once. */
export function stepSkill(branch: Branch, { fields, tools }: Prompt): Skill {
  const known = skills.get(branch) ?? new Map<string, Skill>();
  skills.set(branch, known);
  const step: PromptStep = { fields, tools };
  const key = JSON.stringify(step);
  if (!known.has(key)) {
    known.set(key, { ...branch.skill, kind: 'agent', program: { kind: 'agent', step }, instructions: '', detail: '' });
  }
  return known.get(key) as Skill;
}

/** Every step is told what the person typed beside the form, unless that only filled the form. */
export function stepTask(branch: Branch, effect: Prompt, { input, args }: Task): Task {
  const { skill, context } = branch;
  const isAlone = effect.files.length === 0 && effect.tools !== 'none' && !effect.loop;
  const filledForm = skill.inputs.length > 0 && (/^\s*\{/.test(input) || Object.values(args).includes(input));
  const parts = [
    promptText(effect),
    !filledForm && input.trim() && `The person said:\n${input.trim()}`,
    isAlone && attachedText(context.attachments),
  ];
  return { title: effect.title, input: parts.filter(Boolean).join('\n\n'), args: { files: effect.files } };
}

async function readPage(branch: Branch, name: string, path: string, page: number): Promise<ToolOutcome> {
  if (page > MOST_PAGES) throw new Problem('too-large', `${path} is too long to show to the model in one step.`);
  const key = `${name}.${page}.${branch.view.attempt}`;
  const call = { name: 'read_file', arguments: JSON.stringify({ path, page }) };
  await branch.step('tool.called', key, async () => call);
  const read = await branch.step('tool.finished', key, () => callTool(branch, key, call, { forModel: false }));
  if (read.error) throw new Problem('unreadable', read.text.replace(/^Error: /, ''));
  return read;
}

/** The step's files, read whole before the model is asked, and then its prompt. */
export async function stepOpening(
  branch: Branch,
  { input, args }: Task,
): Promise<{ text: string; pictures?: string[] }> {
  const parts: string[] = [];
  const pictures: string[] = [];
  for (const [index, path] of (args.files as string[]).entries()) {
    const pages: ToolOutcome[] = [];
    do pages.push(await readPage(branch, `file${index}`, path, pages.length + 1));
    while (pages.at(-1)?.hasMore);
    parts.push(`<file name=${JSON.stringify(path)}>\n${pages.map(({ text }) => text).join('\n')}\n</file>`);
    pictures.push(
      ...pages.flatMap((page) => page.pictures ?? []).map((name) => join(branch.context.outputsFolder, name)),
    );
  }
  return { text: [...parts, input].join('\n\n'), ...(pictures.length > 0 && { pictures }) };
}
