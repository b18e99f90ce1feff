import { basename } from 'node:path';
import { Problem } from '../base/problem.ts';
import type { Flow } from '../flow/format.ts';
import type { InputField, Skill } from '../library/types.ts';
import type { StartRequest } from './types.ts';

const looksAround = ({ nodes }: Flow): boolean =>
  nodes.some(({ type, config }) => type === 'llm' && config.tools !== 'none' && !config.files?.length);

/**
 * The empty field that a flow's attachments are meant for. A flow sees only the files in its fields, so one that
 * would be passed over in silence is refused.
 */
export function fieldForLooseFiles(
  skill: Skill,
  { args = {}, attachments = [] }: StartRequest,
): InputField | undefined {
  const fields = skill.inputs.filter(({ type }) => type === 'file' || type === 'folder');
  const loose = attachments.filter((path) => !fields.some(({ name }) => args[name] === path));
  if (skill.program.kind !== 'flow' || fields.length === 0 || loose.length === 0) return undefined;
  const empty = fields.filter((field) => !args[field.name] && !field.default);
  const required = empty.filter((field) => field.required);
  const [only, ...others] = required.length > 0 ? required : empty;
  const isAllLoose = empty.length === fields.length;
  const fits = loose.length === attachments.length && (loose.length === 1 || (only?.type === 'folder' && isAllLoose));
  if (only && others.length === 0 && fits) return only;
  if (looksAround(skill.program.flow)) return undefined;
  const names = fields.map(({ name }) => `"${name}"`).join(' and ');
  const advice = `Choose it there, or remove it. Several files can go in a folder, or be run for each file.`;
  throw new Problem(
    'bad-arguments',
    `“${skill.title}” takes its files in ${names}, and would not look at ${basename(loose[0] ?? '')}. ${advice}`,
  );
}
