import { isRecord } from '../json.ts';
import type { ToolSpec } from '../types.ts';

type Schema = Record<string, unknown>;

/** llama.cpp refuses large counts of repeats. A larger bound is left to the tool's own check. */
const MOST_REPEATS = 1000;
const MOST_LISTED_NUMBERS = 200;

const BASICS = String.raw`
gap ::= " "?
char ::= [^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})
string ::= "\"" char* "\""
whole ::= "0" | [1-9] [0-9]{0,15}
fraction ::= "." [0-9]{1,16}
list ::= "[" gap (value ("," gap value)*)? gap "]"
record ::= "{" gap (string ":" gap value ("," gap string ":" gap value)*)? gap "}"
value ::= string | "-"? whole fraction? | "true" | "false" | "null" | list | record
`;

/** Grammar for exactly this value's JSON. */
const exactly = (value: unknown) => JSON.stringify(JSON.stringify(value));
const either = (choices: string[]) => `(${choices.join(' | ')})`;
const numeric = (value: unknown) => (typeof value === 'number' ? value : undefined);

function times(least: number, most = Infinity): string {
  return `{${Math.min(least, MOST_REPEATS)},${most > MOST_REPEATS ? '' : Math.max(least, most)}}`;
}

function number(schema: Schema, integer: boolean): string {
  const [above, below] = [numeric(schema.exclusiveMinimum), numeric(schema.exclusiveMaximum)];
  const least = numeric(schema.minimum) ?? (above === undefined ? -Infinity : integer ? Math.floor(above) + 1 : above);
  const most = numeric(schema.maximum) ?? (below === undefined ? Infinity : integer ? Math.ceil(below) - 1 : below);
  const listable = Number.isInteger(least) && Number.isInteger(most) && most >= least;
  if (listable && most - least <= MOST_LISTED_NUMBERS && (integer || least >= 0)) {
    const wholes = Array.from({ length: most - least + 1 }, (_, step) => least + step);
    return either(wholes.map((whole) => `"${whole}"${integer ? '' : whole < most ? ' fraction?' : ' ".0"?'}`));
  }
  return `${least >= 0 ? '' : '"-"? '}${least >= 1 ? '[1-9] [0-9]{0,15}' : 'whole'}${integer ? '' : ' fraction?'}`;
}

const merged = (a: Schema, b: Schema): Schema => ({
  ...a,
  ...b,
  ...(Boolean(a.properties && b.properties) && {
    properties: { ...(a.properties as Schema), ...(b.properties as Schema) },
  }),
  required: [a.required ?? [], b.required ?? []].flat(),
});

/** The rules for one tool's arguments. */
class Rules {
  readonly lines: string[] = [];
  readonly #prefix: string;
  readonly #top: Schema;
  readonly #names = new Map<unknown, string>();
  #count = 0;

  constructor(prefix: string, top: Schema) {
    this.#prefix = prefix;
    this.#top = top;
  }

  /** The name of the rule for a schema, given before its body is made, since a schema may hold itself. */
  of(node: unknown): string {
    const schema = this.#resolved(node);
    if (!schema) return 'value';
    const known = this.#names.get(schema);
    if (known) return known;
    const name = this.#newName();
    this.#names.set(schema, name);
    this.lines.push(`${name} ::= ${this.#body(schema)}`);
    return name;
  }

  #newName(): string {
    return `${this.#prefix}-${this.#count++}`;
  }

  #resolved(node: unknown): Schema | undefined {
    if (!isRecord(node) || typeof node.$ref !== 'string') return isRecord(node) ? node : undefined;
    const steps = node.$ref.split('/').slice(1);
    const target = steps.reduce<unknown>((at, step) => (isRecord(at) ? at[step] : undefined), this.#top);
    return isRecord(target) ? target : undefined;
  }

  #body(schema: Schema): string {
    const { allOf, anyOf, oneOf, ...rest } = schema;
    const choices = anyOf ?? oneOf;
    const parts = (list: unknown[]) => list.map((part) => this.#resolved(part) ?? {});
    if (Array.isArray(allOf)) return this.#body(parts(allOf).reduce(merged, { ...rest, anyOf: choices }));
    if (Array.isArray(choices) && choices.length > 0) {
      const shares = rest.type !== undefined || rest.properties !== undefined;
      return either(parts(choices).map((part) => this.of(shares ? merged(rest, part) : part)));
    }
    if ('const' in schema) return exactly(schema.const);
    if (Array.isArray(schema.enum) && schema.enum.length > 0) return either(schema.enum.map(exactly));
    const types = [schema.type ?? (schema.properties ? 'object' : schema.items ? 'array' : 'any')].flat();
    return either(types.map((type) => this.#typed(type, schema)));
  }

  #typed(type: unknown, schema: Schema): string {
    if (type === 'string') return `"\\"" char${times(numeric(schema.minLength) ?? 0, numeric(schema.maxLength))} "\\""`;
    if (type === 'integer' || type === 'number') return number(schema, type === 'integer');
    if (type === 'boolean') return '("true" | "false")';
    if (type === 'null') return '"null"';
    if (type === 'array') return this.#list(schema);
    return type === 'object' ? this.#object(schema) : 'value';
  }

  #list(schema: Schema): string {
    if (Array.isArray(schema.prefixItems)) {
      return `"[" gap ${schema.prefixItems.map((item) => this.of(item)).join(' "," gap ')} gap "]"`;
    }
    const [least = 0, most = Infinity] = [numeric(schema.minItems), numeric(schema.maxItems)];
    if (most === 0) return '"[]"';
    const item = this.of(schema.items);
    const more = most > 1 ? `("," gap ${item})${times(Math.max(0, least - 1), most - 1)}` : '';
    return `"[" gap (${item} ${more})${least > 0 ? '' : '?'} gap "]"`;
  }

  /** The required members, then any of the others, each in the schema's order. */
  #object({ properties, required, additionalProperties }: Schema): string {
    const needed = new Set(Array.isArray(required) ? (required as string[]) : []);
    if (!isRecord(properties) && needed.size === 0 && additionalProperties !== false) {
      const entry = `string ":" gap ${this.of(additionalProperties)}`;
      return `"{" gap (${entry} ("," gap ${entry})*)? gap "}"`;
    }
    const members = isRecord(properties) ? properties : {};
    const names = [...new Set([...Object.keys(members), ...needed])];
    const member = (name: string) => `${exactly(name)} ":" gap ${this.of(members[name])}`;
    const first = names.filter((name) => needed.has(name)).map(member);
    // Each rule stands for one or more of the optional members from there on.
    let others = '';
    for (const name of names.filter((name) => !needed.has(name)).reverse()) {
      const rule = this.#newName();
      this.lines.push(`${rule} ::= ${member(name)}${others && ` ("," gap ${others})? | ${others}`}`);
      others = rule;
    }
    const last = others && `(${first.length > 0 ? '"," gap ' : ''}${others})?`;
    return `"{" gap ${first.join(' "," gap ')} ${last} gap "}"`;
  }
}

/** llama.cpp's grammar (GBNF) for one call: `{"name": …, "arguments": {…}}`. */
export function callGrammar(tools: readonly ToolSpec[]): string {
  const lines: string[] = [];
  const calls = tools.map(({ name, parameters }, index) => {
    const top = { type: 'object', ...parameters };
    const rules = new Rules(`t${index}`, top);
    const call = `${exactly(name)} "," gap ${exactly('arguments')} ":" gap ${rules.of(top)}`;
    lines.push(...rules.lines);
    return call;
  });
  return `root ::= "{" ${exactly('name')} ":" gap ${either(calls)} "}"\n${lines.join('\n')}${BASICS}`;
}
