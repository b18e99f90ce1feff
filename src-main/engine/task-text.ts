import { isDeepStrictEqual } from 'node:util';
import type { Skill } from '../library/types.ts';
import type { Attachment } from '../workspace/attachments.ts';
import { glossaryFor } from './host-dialect.ts';
import type { Task } from './run-tree.ts';

/** Input longer than this is pointed to, and not repeated wherever the skill asks for it. */
const REPEATED_INPUT = 2000;

/** `$1` is left alone: in real skills it is a price or awk code far more often than an argument. */
const PLACEHOLDER = /(\\?)(?:\$ARGUMENTS\[(\d+)\]|\$\{([A-Za-z_][\w-]*)\}|\$([A-Za-z_]\w*)((?:-\w+)*)|\{(baseDir)\})/g;

const wordsOf = (input: string): string[] =>
  Array.from(input.matchAll(/"([^"]*)"|'([^']*)'(?!\S)|“([^”]*)”|(\S+)/g), (match) => match.slice(1).join(''));

/** Fills in other hosts' placeholders, in one pass, so that nothing in the input is taken for one. Runs nothing. */
function filledIn({ instructions, folder, pluginRoot = folder, argumentNames = [] }: Skill, task?: Task): string {
  const input = task?.input.trim() ?? '';
  const isInline = task !== undefined && input.length <= REPEATED_INPUT;
  const words = isInline ? wordsOf(input) : [];
  const values = new Map([
    ['ARGUMENTS', isInline ? input : '(the input of the task)'],
    ['CLAUDE_SKILL_DIR', folder],
    ['CLAUDE_PLUGIN_ROOT', pluginRoot],
    ['CLAUDE_PROJECT_DIR', '.'],
  ]);
  // Unless it is a variable of the skill's own commands.
  if (!instructions.includes('SKILL_DIR=')) values.set('SKILL_DIR', folder);
  for (const [index, name] of argumentNames.entries()) {
    const given = task?.args[name] ?? (isInline ? (words[index] ?? '') : `(the ${name} in the task)`);
    values.set(name, typeof given === 'string' ? given : JSON.stringify(given));
  }
  return instructions.replace(PLACEHOLDER, (whole, escape: string, ...parts: (string | undefined)[]) => {
    const [index, braced, bare = '', tail = '', baseDir] = parts;
    const named = values.get(braced ?? bare + tail) ?? values.get(bare)?.concat(tail);
    const value = baseDir ? folder : index ? words[Number(index)] : named;
    return value === undefined ? whole : escape ? whole.slice(1) : value;
  });
}

function contentFor(skill: Skill, task?: Task): string {
  const { name, folder, packageRoot, instructions } = skill;
  const base = packageRoot ? `Base folder: ${folder} (read-only; the skill's relative paths start here)\n\n` : '';
  const text = filledIn(skill, task).trim() + glossaryFor(instructions);
  return `<skill_content name=${JSON.stringify(name)}>\n${base}${text}\n</skill_content>`;
}

export const skillContent = (skill: Skill): string => contentFor(skill);

function keysOf(input: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(input)) as Record<string, unknown>;
  } catch {
    return {};
  }
}

export function attachedText(attachments: Attachment[]): string {
  const names = attachments.map(({ name }) => `\n- ${name || 'other files, which list_files shows'}`);
  return names.length > 0 ? `Attached, in the workspace:${names.join('')}` : '';
}

export function taskMessage(skill: Skill, task: Task, attachments: Attachment[]): string {
  const { input, args } = task;
  // Fields that were taken from the input are not said twice.
  const stated = Object.keys(args).length > 0 ? keysOf(input) : {};
  const fields = Object.entries(args)
    .filter(([name, value]) => value !== input.trim() && !isDeepStrictEqual(value, stated[name]))
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`);
  const parts = [input.trim(), fields.join('\n'), attachedText(attachments)];
  return `${contentFor(skill, task)}\n\nThe skill is loaded. Follow it for this task:\n<task>\n${parts.filter(Boolean).join('\n\n') || 'No further input.'}\n</task>`;
}
