import { z } from 'zod';
import { Problem } from '../base/problem.ts';
import type { Flow, Graph, NodeType, Operator } from './format.ts';

// One spelling for each flow: variants are unified, defaults left out, and known keys come first, in the order given
// here. A wrong value passes wherever the validator can name it, so that an unfinished draft opens.

/** Nodes and edges are counted with those in loop bodies. */
export const LIMITS = { bytes: 2 ** 20, nodes: 1000, edges: 5000 };

const SPELLINGS: Record<Operator, string[]> = {
  是: ['=', '==', '===', 'is', 'eq', 'equal', 'equals', 'is equal to', '等于'],
  不是: ['!=', '!==', '<>', '≠', 'is not', 'ne', 'not equal', 'not equals', 'does not equal', 'differs', '不等于'],
  包含: ['contains', 'includes', 'has'],
  不包含: ['not contains', 'does not contain', 'lacks', 'excludes'],
  开始是: ['starts with', 'begins with'],
  结束是: ['ends with'],
  为空: ['empty', 'is empty'],
  不为空: ['not empty', 'is not empty'],
  '>': ['gt', 'greater than', 'more than', 'over', '大于'],
  '>=': ['≥', 'ge', 'gte', 'at least', '大于等于'],
  '<': ['lt', 'less than', 'under', '小于'],
  '<=': ['≤', 'le', 'lte', 'at most', '小于等于'],
};
/** The form in which keys and operators are compared. */
export const squeezed = (word: string): string =>
  word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');
const OPERATOR_OF = new Map(
  Object.entries(SPELLINGS).flatMap(([operator, words]) => [operator, ...words].map((w) => [squeezed(w), operator])),
);

type Settings = Record<string, unknown>;
const isRecord = (value: unknown): value is Settings =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const scalar = z.union([z.string(), z.number(), z.boolean()], 'must be text').transform(String);
const trimmed = scalar.transform((value) => value.trim());
const folded = trimmed.transform((value) => value.toLowerCase());
const orElse = <Schema extends z.ZodType>(schema: Schema, fallback: unknown) =>
  z.preprocess((value) => value ?? fallback, schema);
const unless = <Schema extends z.ZodType>(schema: Schema, usual?: unknown) =>
  schema.nullish().transform((value) => (value === null || value === usual ? undefined : value));
const listOf = <Item extends z.ZodType>(item: Item) => z.array(item, 'must be a list, with "- " before each item');
const record = <Shape extends z.ZodRawShape>(shape: Shape) => z.looseObject(shape, 'must be lines of "key: value"');

const text = orElse(scalar, '');
const name = orElse(trimmed, '');
const texts = z.preprocess((value) => (typeof value === 'string' ? [value] : value), listOf(text));
const flag = (usual: boolean) => unless(z.unknown(), usual);
const number = z.unknown().transform((value) => (typeof value === 'string' && /^[\d.]+$/.test(value) ? +value : value));
const coordinate = orElse(z.coerce.number('must be a number'), 0).transform((value) => Math.round(value) || 0);

const field: z.ZodType = z.preprocess(
  (value) => (typeof value === 'string' ? { name: value } : value),
  record({
    name,
    type: orElse(folded, 'string'),
    description: unless(scalar, ''),
    required: flag(true),
    source: unless(trimmed, ''),
    default: unless(z.preprocess((value) => (typeof value === 'object' ? JSON.stringify(value) : value), scalar)),
    options: unless(texts),
    fields: unless(z.lazy(() => listOf(field))),
  }),
);
const fields = listOf(field);

const condition = record({
  variable: name,
  operator: name.transform((word) => OPERATOR_OF.get(squeezed(word)) ?? word),
  value: z.unknown().optional(),
  value_type: unless(folded, 'constant'),
});

/** In the old form, the one condition's keys lie in the config itself. */
function withConditions(config: unknown): unknown {
  if (!isRecord(config)) return config;
  const { variable, operator, value, value_type, ...rest } = config;
  const isListed = Array.isArray(rest.conditions) ? rest.conditions.length > 0 : rest.conditions;
  return isListed || (variable ?? operator ?? null) === null
    ? rest
    : { ...rest, conditions: [{ variable, operator, value, value_type }] };
}

const edge = record({
  id: unless(trimmed, ''),
  source: name,
  target: name,
  source_handle: orElse(folded, '').transform((handle) => handle || 'out'),
});

const node: z.ZodType = z.lazy(() =>
  record({
    id: name.refine(Boolean, 'is missing'),
    type: orElse(folded, ''),
    name: text,
    position: unless(record({ x: coordinate, y: coordinate })),
    config: orElse(record({}), {}),
  }).transform((read, context) => {
    const config = CONFIGS.get(read.type)?.safeParse(read.config);
    for (const { message, path } of config?.error?.issues ?? [])
      context.addIssue({ code: 'custom', message, path: ['config', ...path] });
    return { ...read, name: read.name.trim() ? read.name : read.id, config: config ? config.data : read.config };
  }),
);
const graph = { nodes: orElse(listOf(node), []), edges: orElse(listOf(edge), []) };

const [retries, error_branch, sheet] = [unless(number, 0), flag(false), unless(scalar, '')];
export const SETTINGS: Record<NodeType, z.ZodRawShape> = {
  start: { inputs: orElse(fields, []) },
  code: {
    language: unless(folded, 'python'),
    inputs: orElse(fields, []),
    outputs: orElse(fields, []),
    ...{ timeout: unless(number, 30), retries, error_branch, repeatable: flag(false) },
    code: text,
  },
  llm: {
    prompt: text,
    files: unless(texts),
    outputs: unless(fields),
    tools: unless(folded, 'all'),
    // Kept even where it is 3, since a prompt with a retry edge has another default.
    retries: unless(number),
  },
  if: { branch_mode: unless(folded, ''), combinator: unless(folded, 'and'), conditions: orElse(listOf(condition), []) },
  for: {
    list_source: name,
    collect: unless(z.union([trimmed, listOf(name)], 'must be a name, or a list of names'), ''),
    ...{ parallel: unless(number, 1), retries, on_failure: unless(folded, 'ask') },
    body: orElse(record(graph), {}),
  },
  aggregate: {
    output_type: orElse(folded, 'string'),
    inputs: unless(listOf(z.preprocess((input) => (isRecord(input) ? input.source : input), name))),
  },
  ask: { question: text, options: unless(texts), answer: unless(folded, '') },
  skill: {
    skill: name,
    input: unless(scalar, ''),
    args: unless(z.record(z.string(), text, 'must be lines of "name: value"')),
    apart: unless(texts),
    ...{ outputs: unless(fields), retries, error_branch },
  },
  read: { path: text, as: unless(folded, 'text'), sheet, error_branch },
  table: { rows: name, path: text, columns: unless(texts), sheet },
  end: { summary: unless(scalar, '') },
};
const CONFIGS = new Map<string, z.ZodType>(
  Object.entries(SETTINGS).map(([type, shape]) => [
    type,
    type === 'if' ? z.preprocess(withConditions, record(shape)) : record(shape),
  ]),
);

const flowSchema = record({ id: unless(trimmed, ''), name, description: text, example: unless(scalar, ''), ...graph });

export function checkSize(text: string): string {
  if (new TextEncoder().encode(text).length > LIMITS.bytes) throw tooLarge('1 MB of text');
  return text;
}

/** Older files mix the two ways of naming an If node's edges. */
function settleBranches({ nodes, edges }: Graph): void {
  const branches = edges.filter(({ source_handle }) => /^if(-\d+)?$/.test(source_handle));
  for (const { id, type, config } of nodes) {
    if (type !== 'if') continue;
    const own = branches.filter(({ source }) => source === id);
    const plain = own.filter(({ source_handle }) => source_handle === 'if');
    if (config.branch_mode === 'multi' && !own.some(({ source_handle }) => source_handle === 'if-1')) {
      for (const branch of plain) branch.source_handle = 'if-1';
    } else if (!config.branch_mode && own.length > plain.length) config.branch_mode = 'multi';
  }
}

const graphsOf = (outer: Graph): Graph[] => [
  outer,
  ...outer.nodes.flatMap((each) => (each.type === 'for' ? graphsOf(each.config.body) : [])),
];

export const unreadable = (message: string): Problem => new Problem('flow-unreadable', message);

export const tooLarge = (amount: string): Problem =>
  unreadable(`This flow has more than ${amount}. Move a part of it into a flow of its own, and run that as a skill.`);

/** Any data as a flow. `lineOf` finds a path into it in the text that it came from. */
export function toFlow(data: unknown, lineOf?: (path: PropertyKey[]) => number): Flow {
  const parsed = flowSchema.safeParse(data);
  const [issue] = parsed.error?.issues ?? [];
  if (issue) {
    const { path, message } = issue;
    const key = `"${path.findLast((part) => typeof part === 'string') ?? 'workflow.yaml'}"`;
    const subject = typeof path.at(-1) === 'number' ? `Each item of ${key}` : key;
    throw unreadable(
      `${subject} ${message} (${lineOf ? `line ${lineOf(path)}` : path.join('.')}). Correct it and save.`,
    );
  }
  const flow = parsed.data as Flow;
  const graphs = graphsOf(flow);
  if (graphs.flatMap(({ nodes }) => nodes).length > LIMITS.nodes) throw tooLarge(`${LIMITS.nodes} steps`);
  if (graphs.flatMap(({ edges }) => edges).length > LIMITS.edges) throw tooLarge(`${LIMITS.edges} connections`);
  graphs.forEach(settleBranches);
  // Through JSON, which drops the keys that were left out.
  return JSON.parse(JSON.stringify(flow)) as Flow;
}
