import { asNumber } from './answers.ts';
import type { Condition, IfConfig, Value, Variables } from './format.ts';
import { asText, isRecord, StepFault, valueOf } from './templates.ts';

const ISO_DATE = /^\d{4}-\d\d-\d\d/;

/** Constants are stored as text, so the number 5 equals "5". Two texts are equal only as written: "007" is not "7". */
function equal(a: Value, b: Value): boolean {
  const numberOf = (value: Value) => (typeof value === 'boolean' ? Number(value) : asNumber(value));
  if (typeof a === 'number' || typeof b === 'number') return numberOf(a) === numberOf(b);
  if (a === null || b === null) return a === b;
  if (typeof a !== 'object' || typeof b !== 'object') return asText(a) === asText(b);
  const [these, those] = [Object.entries(a), new Map(Object.entries(b))];
  const isAlike = Array.isArray(a) === Array.isArray(b) && these.length === those.size;
  return isAlike && these.every(([key, value]) => those.has(key) && equal(value, those.get(key) as Value));
}

function contains(whole: Value, part: Value): boolean {
  if (Array.isArray(whole)) return whole.some((each) => equal(each, part));
  return isRecord(whole) ? Object.hasOwn(whole, asText(part)) : asText(whole).includes(asText(part));
}

const isEmpty = (value: Value) => (typeof value === 'object' ? Object.keys(value ?? {}).length === 0 : value === '');

/** Below zero where `a` is less. A guess would let a check be skipped, so anything else is a fault. */
function compare(a: Value, b: Value, name: string): number {
  const [x, y] = [asNumber(a), asNumber(b)];
  if (x !== undefined && y !== undefined) return x - y;
  const [first, second] = [asText(a), asText(b)];
  if (ISO_DATE.test(first) && ISO_DATE.test(second)) return Number(first > second) - Number(first < second);
  const shown = (text: string) => (text ? `“${text.slice(0, 60)}”` : 'empty');
  throw new StepFault(
    `${name} is ${shown(first)}, which cannot be compared with ${shown(second)} as a number or a date.`,
  );
}

function holds({ variable, operator, value = null, value_type }: Condition, variables: Variables): boolean {
  const a = valueOf(variable, variables);
  if (operator === '为空' || operator === '不为空') return isEmpty(a) === (operator === '为空');
  const b = value_type === 'variable' ? valueOf(asText(value), variables) : value;
  const tests = {
    是: () => equal(a, b),
    不是: () => !equal(a, b),
    包含: () => contains(a, b),
    不包含: () => !contains(a, b),
    开始是: () => asText(a).startsWith(asText(b)),
    结束是: () => asText(a).endsWith(asText(b)),
    '>': () => compare(a, b, variable) > 0,
    '>=': () => compare(a, b, variable) >= 0,
    '<': () => compare(a, b, variable) < 0,
    '<=': () => compare(a, b, variable) <= 0,
  };
  return tests[operator]();
}

export function chooseHandle({ conditions, branch_mode, combinator }: IfConfig, variables: Variables): string {
  const isTrue = (condition: Condition) => holds(condition, variables);
  if (branch_mode !== 'multi') return conditions[combinator === 'or' ? 'some' : 'every'](isTrue) ? 'if' : 'else';
  const first = conditions.findIndex(isTrue);
  return first < 0 ? 'else' : `if-${first + 1}`;
}
