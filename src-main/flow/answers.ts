import type { Field, Value, Variables } from './format.ts';
import { asText, isRecord, StepFault } from './templates.ts';

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const MOST_FAULTS = 10;
const WANTED = {
  string: 'text',
  file: 'the path of a file',
  int: 'a whole number',
  float: 'a plain number such as 1234.5',
  list: 'a list',
  folder: 'a list of files',
  dict: 'a record of names and values',
};

export function asNumber(value: Value): number | undefined {
  const number = typeof value === 'string' && NUMBER.test(value.trim()) ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

/** What the text holds, if it is JSON, also in a Markdown fence; otherwise the text. */
export function parsed(value: Value): Value {
  if (typeof value !== 'string') return value;
  try {
    return JSON.parse(value.replace(/^\s*```(?:json)?|```\s*$/g, '')) as Value;
  } catch {
    return value;
  }
}

function asType(value: Value, { type }: Field): Value | undefined {
  if (type === 'string' || type === 'file') return typeof value === 'object' ? undefined : asText(value);
  if (type === 'float') return asNumber(value);
  if (type === 'int') return Number.isSafeInteger(asNumber(value)) ? asNumber(value) : undefined;
  const held = parsed(value);
  return (type === 'dict' ? isRecord(held) : Array.isArray(held)) ? held : undefined;
}

interface Check {
  faults: string[];
  /** Code may take and give empty text, where for a model that is a way to skip its work. */
  allowsBlank: boolean;
}

/** The option as it is spelled in the flow. A number stays one. */
function fitOption(value: Value, options: string[], label: string, check: Check): Value {
  const text = asText(value);
  const isAlike = (option: string) =>
    typeof value === 'number' ? asNumber(option) === value : option.toLowerCase() === text.trim().toLowerCase();
  const option = options.includes(text) ? text : options.find(isAlike);
  if (option === undefined) check.faults.push(`${label} must be one of: ${options.join(', ')}`);
  return typeof value === 'number' ? value : (option ?? null);
}

function fitField(given: Value, field: Field, label: string, check: Check): Value {
  const isBlank = typeof given === 'string' && !given.trim() && !(check.allowsBlank && field.type === 'string');
  if (given === null || isBlank) {
    if (field.required !== false) check.faults.push(`${label} is missing`);
    return null;
  }
  const value = asType(given, field);
  if (value === undefined) {
    check.faults.push(`${label} must be ${WANTED[field.type]}, not ${JSON.stringify(given).slice(0, 60)}`);
    return null;
  }
  const { options, fields } = field;
  if (options?.length && Array.isArray(value))
    return value.map((each, index) => fitOption(each, options, `${label}[${index}]`, check));
  if (options?.length && !isRecord(value)) return fitOption(value, options, label, check);
  if (!fields?.length) return value;
  if (!Array.isArray(value)) return fitRecord(value, fields, `${label}.`, check);
  return value.map((each, index) => fitRecord(each, fields, `${label}[${index}].`, check));
}

function fitRecord(given: Value, fields: Field[], prefix: string, check: Check): Variables {
  const record = parsed(given);
  const names = fields.map(({ name }) => name);
  if (!isRecord(record)) {
    check.faults.push(`${prefix.slice(0, -1) || 'The answer'} must be a record with ${names.join(', ')}`);
    return {};
  }
  for (const key of Object.keys(record))
    if (!names.includes(key)) check.faults.push(`${prefix}${key} was not asked for`);
  const fit = (field: Field) =>
    fitField(
      Object.hasOwn(record, field.name) ? (record[field.name] as Value) : null,
      field,
      prefix + field.name,
      check,
    );
  return Object.fromEntries(fields.map((field) => [field.name, fit(field)]));
}

/** The values of the fields, each as its type. Throws a StepFault that names all that is wrong. */
export function fitFields(given: Value, fields: Field[], { allowsBlank = false } = {}): Variables {
  const check: Check = { faults: [], allowsBlank };
  const values = fitRecord(given, fields, '', check);
  if (check.faults.length === 0) return values;
  const rest = check.faults.length > MOST_FAULTS ? `, and ${check.faults.length - MOST_FAULTS} more` : '';
  throw new StepFault(`${check.faults.slice(0, MOST_FAULTS).join('; ')}${rest}.`);
}

/** What code or a skill returned: each declared output must be there, and may be null. Other keys pass as they are. */
export function fitReturned(returned: Value, outputs: Field[]): Variables {
  if (!isRecord(returned)) throw new StepFault('It must return a record of names and values.');
  const [only] = outputs;
  const isResult = only && outputs.length === 1 && Object.keys(returned).join() === 'result';
  const values = isResult ? { [only.name]: returned.result as Value } : returned;
  const missing = outputs.filter(({ name, required }) => required !== false && !Object.hasOwn(values, name));
  if (missing.length > 0) throw new StepFault(`It did not return ${missing.map(({ name }) => name).join(', ')}.`);
  const declared = outputs.map(({ name, type }) => {
    const value = Object.hasOwn(values, name) ? (values[name] as Value) : null;
    return [name, typeof value === 'boolean' && (type === 'int' || type === 'float') ? Number(value) : value] as const;
  });
  const fields = outputs.map((field) => ({ ...field, required: false }));
  return { ...values, ...fitFields(Object.fromEntries(declared), fields, { allowsBlank: true }) };
}
