import type { Value, Variables } from './format.ts';

const SLOT = /\{\{\s*([A-Za-z_][\w-]*(?:[.[][^{}\n]*?)?)\s*\}\}/g;
const PART = /\[\s*(?:'([^']*)'|"([^"]*)"|(\d+))\s*\]|([^.[\]]+)/g;

/** A step cannot be carried out with the values that it was given. */
export class StepFault extends Error {}

/** `item.total` and `rows[0]['Due date']` as a variable's name and the keys that go on from it. */
export const partsOf = (reference: string): string[] =>
  Array.from(reference.trim().matchAll(PART), (match) => match.slice(1).join(''));

/** What a template refers to, as written. */
export const referencesIn = (template: string): string[] =>
  Array.from(template.matchAll(SLOT), ([, reference]) => reference as string);

export const isRecord = (value: Value | undefined): value is Variables =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function valueOf(reference: string, variables: Variables): Value {
  const [name = '', ...keys] = partsOf(reference);
  if (!Object.hasOwn(variables, name)) throw new StepFault(`Nothing has given “${name}” a value.`);
  let value = variables[name] as Value;
  for (const key of keys) {
    if (value === null) break;
    if (typeof value !== 'object' || !Object.hasOwn(value, key)) {
      const others = isRecord(value) ? ` It has: ${Object.keys(value).slice(0, 30).join(', ')}.` : '';
      throw new StepFault(`“${name}” has no “${key}”.${others}`);
    }
    value = (value as Variables)[key] as Value;
  }
  return value;
}

/** A copy of `whole` with another value where the keys lead. */
export function replaced(whole: Value, [key, ...rest]: string[], value: Value): Value {
  if (key === undefined) return value;
  if (Array.isArray(whole))
    return whole.map((each, index) => (`${index}` === key ? replaced(each, rest, value) : each));
  const record = isRecord(whole) ? whole : {};
  return { ...record, [key]: replaced(record[key] ?? null, rest, value) };
}

export const asText = (value: Value): string =>
  value === null ? '' : typeof value === 'string' ? value : JSON.stringify(value);

/** The files that variables name, each a path or a list of them. */
export const pathsIn = (references: string[], variables: Variables): string[] =>
  references.flatMap((reference) => [valueOf(reference, variables) ?? []].flat().map(asText));

/** In one pass, so that a value is never taken for a template. */
export const render = (template: string, variables: Variables): string =>
  template.replace(SLOT, (_, reference: string) => asText(valueOf(reference, variables)));

/** A template that is nothing but one reference gives the value itself. */
export function renderValue(template: string, variables: Variables): Value {
  const [first] = template.matchAll(SLOT);
  return first?.[0] === template.trim() ? valueOf(first[1] as string, variables) : render(template, variables);
}
