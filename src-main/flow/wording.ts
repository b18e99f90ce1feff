import type { Field } from './format.ts';
import type { Work } from './protocol.ts';
import { asText } from './templates.ts';

// What a model is told of a step, in the app and by an export alike.

const JSON_TYPES = {
  string: 'string',
  file: 'string',
  int: 'integer',
  float: 'number',
  list: 'array',
  folder: 'array',
  dict: 'object',
};
const ANSWER_LENGTH = 20_000;

function schemaOfField({ type, description, options, fields }: Field): Record<string, unknown> {
  const record = fields?.length ? schemaOf(fields) : undefined;
  const isNumber = type === 'int' || type === 'float';
  const choice = options?.length ? { enum: isNumber ? options.map(Number) : options } : undefined;
  const items = record ?? (choice ? { type: 'string', ...choice } : {});
  const inner = JSON_TYPES[type] === 'array' ? { items } : (record ?? choice);
  return { type: JSON_TYPES[type], ...inner, ...(description && { description }) };
}

/** The JSON Schema of an answer. */
export const schemaOf = (fields: Field[]): Record<string, unknown> => ({
  type: 'object',
  properties: Object.fromEntries(fields.map((field) => [field.name, schemaOfField(field)])),
  required: fields.filter(({ required }) => required !== false).map(({ name }) => name),
});

/** The prompt, with what was wrong last time where it is being tried again. */
export function promptText({ text, correction }: Work & { type: 'prompt' }): string {
  if (!correction) return text;
  const answered = `Your last answer:\n${asText(correction.answer).slice(0, ANSWER_LENGTH)}`;
  const refused = `It was not accepted: ${correction.error}`;
  const parts = correction.prompt ? [correction.prompt, answered, refused, text] : [text, answered, refused];
  return [...parts, 'Answer again, in full, with that put right.'].join('\n\n');
}
