import type { Flow, StartConfig, ValueType } from '../flow/format.ts';
import { readFlow } from '../flow/read.ts';
import { inputsOf } from '../flow/variables.ts';
import { describe } from './describe.ts';
import { readFacts } from './formats/facts.ts';
import { readManifests } from './formats/manifests.ts';
import { slugOf } from './formats/skill-file.ts';
import { standardKeys } from './front-matter.ts';
import type { InputField, Skill } from './types.ts';
import { NEEDS_KEYS, LABEL_KEYS, type Settings } from './values.ts';
import type { SkillFile } from './walk.ts';

/** Besides its name and description, what a flow may say of itself as any skill does. */
const SHARED_KEYS = ['example', 'model', 'disable-model-invocation', ...NEEDS_KEYS, ...LABEL_KEYS];

const FORM_TYPES: Record<ValueType, InputField['type']> = {
  ...{ string: 'string', int: 'integer', float: 'number', list: 'text', dict: 'text' },
  ...{ file: 'file', folder: 'folder' },
};

export function formField(input: StartConfig['inputs'][number]): InputField {
  const { name, type, description = '', required, options } = input;
  const field: InputField = { name, type: FORM_TYPES[type], description, required: required !== false };
  if (input.default) field.default = input.default;
  return type === 'string' && options?.length ? { ...field, type: 'choice', options } : field;
}

function settingsOf(flow: Flow): Settings {
  const written = standardKeys({ ...flow });
  const name = flow.name && slugOf(flow.name);
  return {
    ...Object.fromEntries(SHARED_KEYS.map((key) => [key, written[key]])),
    ...{ name, title: flow.name === name ? '' : flow.name, description: flow.description },
    aliases: flow.name.toLowerCase() === name ? [] : [flow.name],
  };
}

export async function readFlowSkill(file: SkillFile, text: string, summaryOnly: boolean): Promise<Skill> {
  // The app's own flows are checked by its tests, and say all that a listing needs before their nodes.
  const flow = readFlow(file.builtin && summaryOnly ? text.replace(/^nodes:.*/ms, 'nodes: []') : text);
  const settings = settingsOf(flow);
  const skill = describe(file, settings, { kind: 'flow', flow });
  const facts = await readFacts(skill, settings, await readManifests(file, summaryOnly, skill.warnings));
  const [first, ...others] = file.builtin ? [] : (await import('../flow/validate/index.ts')).validateFlow(flow).errors;
  if (!first) return { ...skill, ...facts, inputs: inputsOf(flow).map(formField) };
  const rest = others.length > 0 ? ` Open it in Studio to see ${others.length} more to mend.` : '';
  return { ...skill, ...facts, problem: first.message + rest };
}
