import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readFlow } from '../../../src-main/flow/read.ts';
import { checkFlow, validateFlow } from '../../../src-main/flow/validate/index.ts';
import { publicData } from '../../support/folders.ts';
import { code, draft, end, graph, prompt, start, step } from './drafts.ts';

const given = start(
  { name: 'text' },
  { name: 'count', type: 'int' },
  { name: 'rows', type: 'list', fields: [{ name: 'total', type: 'float' }, { name: 'Due date' }] },
  { name: 'papers', type: 'folder' },
);
const line = (...nodes) => draft([given, ...nodes, end]);
const loop = (nodes, links, more) => step('loop', 'for', { list_source: 'rows', body: graph(nodes, links), ...more });
const looped = (...body) => line(loop(...body));
const one = (type, config) => line(step('a', type, config));
const python = (source, more) => line(code('a', source, more));
const script = (source, language = 'javascript') => python(source, { language });
const RETURNS = 'def main(params):\n    return {}';
const taking = (...inputs) => python(RETURNS, { inputs });
const giving = (id, ...outputs) => prompt(id, 'Think.', { outputs });
const isEmpty = { variable: 'text', operator: 'is empty' };
const test1 = step('if', 'if', isEmpty);
const [a, b, c] = ['a', 'b', 'c'].map((id) => prompt(id));
const branched = (links, nodes = [a, b], check = test1) => draft([given, check, ...nodes, end], `start if, ${links}`);
const comparing = (condition) => branched('if end if, if end else', [], step('if', 'if', condition));
const joined = (config) =>
  branched('if a if, if b else, a join, b join, join end', [
    giving('a', 'x'),
    giving('b', 'y'),
    step('join', 'aggregate', config),
  ]);
const failing = (target, links = '') =>
  draft([given, code('work', RETURNS), target, end], `start work, work end, work a error${links}`);
const codesIn = (findings) => [...new Set(findings.map(({ code }) => code))];

// The code, the node that it points at, a flow that breaks the rule, and one just like it that keeps it.
const ERRORS = [
  ['NO_START', null, draft([a, end]), line(a)],
  ['MULTIPLE_STARTS', 'a', draft([given, step('a', 'start'), end], 'start end, a end'), line()],
  ['NO_END', null, draft([given, a]), draft([given, end, step('end2', 'end')], 'start end, start end2')],
  ['START_HAS_INPUT', 'start', draft([given, a, end], 'start a, a end, a start retry'), line(a)],
  ['END_HAS_OUTPUT', 'end', draft([given, end, a]), line(a)],
  ['DUPLICATE_NODE_ID', 'a', draft([given, a, { ...a, name: 'other' }, end], 'start a, a end'), line(a, b)],
  ['DUPLICATE_NODE_NAME', 'b', line(a, { ...b, name: 'a ' }), line(a, loop([{ ...b, name: 'a' }]))],
  [
    'CYCLE',
    'a',
    draft([given, a, prompt('b', '{{ text }}'), end], 'start a, a b, b a, b end'),
    draft([given, a, b, end], 'start a, a b, b a retry, b end'),
  ],
  ['CYCLE', 'a', looped([a, b], 'a b, b a'), looped([a, b])],
  ['UNREACHABLE_NODE', 'a', draft([given, prompt('a', '{{ text }}'), end], 'start end, a end'), line(a)],
  ['IF_BRANCH_UNCONNECTED', 'if', branched('if a if, a end', [a]), branched('if a if, a end, if end else', [a])],
  ['IF_BRANCH_UNCONNECTED', 'if', looped([test1]), looped([test1, a], 'if a if')],
  [
    'IF_BRANCH_UNCONNECTED',
    'if',
    comparing({ branch_mode: 'multi', conditions: [isEmpty, isEmpty] }),
    comparing({ conditions: [isEmpty, isEmpty] }),
  ],
  [
    'IF_BRANCH_MULTIPLE_TARGETS',
    'if',
    branched('if a if, if b if, if end else, a end, b end'),
    branched('if a if, if b else, a end, b end'),
  ],
  ['EMPTY_PROMPT', 'a', line(prompt('a', ' \n')), line(a)],
  ['EMPTY_CODE', 'a', python('\n'), python(RETURNS)],
  ['CODE_SYNTAX', 'a', python('def main(params)\n    return {}'), python(RETURNS)],
  ['CODE_SYNTAX', 'a', looped([code('a', 'def main(:')]), looped([code('a', RETURNS)])],
  [
    'CODE_SYNTAX',
    'a',
    script('const main = (p: number) => ({})'),
    script('const main = (p: number) => ({})', 'typescript'),
  ],
  [
    'CODE_SYNTAX',
    'a',
    script('enum A { b }\nfunction main() {}', 'typescript'),
    script('type A = 1\nfunction main() {}', 'typescript'),
  ],
  ['NO_MAIN_FUNC', 'a', python('class A:\n  def main(self): pass'), python('@cache\nasync def main(): pass')],
  ['NO_MAIN_FUNC', 'a', script('{ function main() {} }'), script('export default async function main() {}')],
  [
    'MAIN_PARAMS_MISMATCH',
    'a',
    python('def main(arg): pass', { inputs: ['arg-1'] }),
    python('def main(arg_1: str = x, *, _2): pass', { inputs: ['arg-1', '2'] }),
  ],
  [
    'MAIN_PARAMS_MISMATCH',
    'a',
    python('def main(x): pass', { inputs: ['x', 'y'] }),
    python('def main(x, **rest): pass', { inputs: ['x', 'y'] }),
  ],
  ['MAIN_PARAMS_MISMATCH', 'a', script('function main(x, y) {}'), script('function main({ x, y }) {}')],
  [
    'UNDEFINED_VARIABLE',
    'a',
    line(prompt('a', '{{ txt }}')),
    line(prompt('a', '{{text}} {{ task-id }} {{ papers-path }}')),
  ],
  [
    'UNDEFINED_VARIABLE',
    'a',
    line(prompt('a', '{{ x }}'), giving('b', 'x')),
    line(giving('b', 'x'), prompt('a', '{{ x }}')),
  ],
  [
    'UNDEFINED_VARIABLE',
    'c',
    branched('if a if, if c else, a c, c end', [giving('a', 'x'), prompt('c', '{{ x }}')]),
    branched('if a if, if end else, a c, c end', [giving('a', 'x'), prompt('c', '{{ x }}')]),
  ],
  [
    'UNDEFINED_VARIABLE',
    'a',
    taking({ name: 'x', source: 'item' }),
    looped([code('a', RETURNS, { inputs: [{ name: 'x', type: 'dict', source: 'item' }] })]),
  ],
  [
    'UNDEFINED_VARIABLE',
    'a',
    looped([prompt('a', '{{ item.totl }}')]),
    looped([prompt('a', "{{ item.total }} {{ rows[0]['Due date'] }}")]),
  ],
  [
    'UNDEFINED_VARIABLE',
    'if',
    comparing({ variable: 'text', operator: '==', value: 'x', value_type: 'variable' }),
    comparing({ variable: 'text', operator: '==', value: 'x' }),
  ],
  [
    'UNDEFINED_VARIABLE',
    'loop',
    looped([a], undefined, { list_source: '' }),
    looped([a], undefined, { list_source: 'papers' }),
  ],
  [
    'UNDEFINED_VARIABLE',
    'loop',
    looped([a], undefined, { collect: ['item', 'x'] }),
    looped([giving('a', 'x')], undefined, { collect: ['item.total', 'x'] }),
  ],
  [
    'UNDEFINED_VARIABLE',
    'b',
    line(code('a', RETURNS), prompt('b', '{{ x }}')),
    line(code('a', 'def main():\n  return {"x": 1}'), prompt('b', '{{ x }}')),
  ],
  [
    'DUPLICATE_VARIABLE',
    'b',
    branched('if a if, if b else, a end, b end', [giving('a', 'x'), giving('b', 'x')]),
    line(giving('a', 'x'), giving('b', 'y')),
  ],
  ['DUPLICATE_VARIABLE', 'a', line(giving('a', 'x', 'x')), line(giving('a', 'x', 'X'))],
  ['DUPLICATE_VARIABLE', 'a', line(giving('a', 'task-id')), line(giving('a', 'task'))],
  [
    'DUPLICATE_FIELD',
    'a',
    line(giving('a', { name: 'x', type: 'list', fields: ['y', 'y'] })),
    line(giving('a', { name: 'x', type: 'list', fields: ['x', 'y'] })),
  ],
  ['INVALID_VAR_NAME', 'a', line(giving('a', '1st')), line(giving('a', '_1-st'))],
  ['INVALID_VAR_NAME', 'a', line(giving('a', 'index')), line(giving('a', 'result', 'total'))],
  ['TYPE_MISMATCH', 'a', taking({ name: 'x', source: 'count' }), taking({ name: 'x', type: 'float', source: 'count' })],
  ['TYPE_MISMATCH', 'join', joined({ output_type: 'list', inputs: ['x'] }), joined({ inputs: [{ source: 'x' }, 'y'] })],
  ['TYPE_MISMATCH', 'a', one('table', { rows: 'text', path: 'a.csv' }), one('table', { rows: 'rows', path: 'a.csv' })],
  [
    'TYPE_MISMATCH',
    'if',
    comparing({ variable: 'rows', operator: '>', value: 1 }),
    comparing({ variable: 'rows.length', operator: '>', value: 1 }),
  ],
  ['FOR_INPUT_NOT_LIST', 'loop', looped([a], undefined, { list_source: 'text' }), looped([a])],
  ['NESTED_FOR', 'loop', looped([{ ...loop([a]), id: 'inner' }]), line(loop([a]), { ...loop([b]), id: 'next' })],
  [
    'ERROR_BRANCH_TARGET_NOT_PROMPT',
    'work',
    failing(step('a', 'end')),
    failing(prompt('a', '{{ work-error-type }}'), ', a work retry'),
  ],
  ['INVALID_PARAM_NAME', 'a', taking('class'), taking('class-name', 'item')],
  [
    'DUPLICATE_INPUT_PARAM',
    'a',
    taking('x-y', 'x_y'),
    python('function main() {}', { language: 'javascript', inputs: ['x-y', 'x_y'] }),
  ],
  ['INVALID_VAR_TYPE', 'a', taking({ name: 'x', type: 'bool' }), taking({ name: 'x', type: 'Int' })],
  ['INVALID_PARAM_REQUIRED', 'a', taking({ name: 'x', required: 'yes' }), taking({ name: 'x', required: false })],
  ['AGGREGATE_INPUT_REQUIRED', 'join', joined({ inputs: [{ source: '' }] }), joined({})],
  ['AGGREGATE_INPUT_NOT_DIRECT', 'join', joined({ inputs: ['text'] }), joined({ inputs: ['y'] })],
  ['UNKNOWN_EDGE_NODE', 'start', draft([given, end], 'start end, start gone'), line()],
  ['UNKNOWN_EDGE_NODE', 'a', looped([a], 'a end'), looped([a])],
  ['UNKNOWN_NODE_TYPE', 'a', one('constructor', { prompt: 'Hi' }), one('LLM', { prompt: 'Hi' })],
  [
    'UNKNOWN_OPERATOR',
    'if',
    comparing({ variable: 'text', operator: 'like' }),
    comparing({ variable: 'text', operator: 'Starts_With' }),
  ],
  ['EMPTY_CONDITION', 'if', comparing({}), comparing(isEmpty)],
  [
    'NOT_A_NUMBER',
    'if',
    ...['$1,500', '2025-01-31'].map((value) => comparing({ variable: 'text', operator: '<', value })),
  ],
  ['START_OR_END_IN_LOOP', 'b', looped([a, step('b', 'end')]), looped([a, b])],
  [
    'INVALID_HANDLE',
    'a',
    ...[a, step('a', 'ask', { question: 'Go?' })].map((node) =>
      draft([given, node, end], 'start a, a end, a end rejected'),
    ),
  ],
  [
    'INVALID_HANDLE',
    'if',
    draft([given, a, test1, end], 'start a, a if, if end if, if end else, if a retry'),
    branched('if a if, if end else, a end', [a]),
  ],
  [
    'RETRY_NOT_BACKWARDS',
    'a',
    draft([given, a, b, end], 'start a, a b, b end, a b retry'),
    draft([given, a, b, end], 'start a, a b, b end, b a retry'),
  ],
  [
    'MULTIPLE_RETRIES',
    'c',
    ...['c', 'b'].map((id) => draft([given, a, b, c, end], `start a, a b, b c, c end, c b retry, ${id} a retry`)),
  ],
  ['EMPTY_QUESTION', 'a', one('ask', {}), one('ask', { question: 'Go?' })],
  [
    'EMPTY_OPTION',
    'a',
    one('ask', { question: 'Go?', options: ['Yes', ''] }),
    one('ask', { question: 'Go?', options: ['Yes'] }),
  ],
  ['EMPTY_SKILL', 'a', one('skill', {}), one('skill', { skill: 'pdf', args: { x: '{{ rows }}' } })],
  ['EMPTY_PATH', 'a', one('read', {}), one('read', { path: '{{ text }}' })],
  [
    'INVALID_TABLE_PATH',
    'a',
    one('table', { rows: 'rows', path: 'a.pdf' }),
    one('table', { rows: 'rows', path: 'A.XLSX' }),
  ],
  ['PARALLEL_TOO_HIGH', 'loop', looped([a], undefined, { parallel: 33 }), looped([a], undefined, { parallel: '32' })],
  ['INVALID_SETTING', 'a', python(RETURNS, { timeout: 'soon' }), python(RETURNS, { timeout: 0.5 })],
];

test.each(ERRORS)('%s at %s (%#)', (code, node_id, broken, kept) => {
  const { errors } = validateFlow(broken);
  expect(codesIn(errors)).toEqual([code]);
  expect(errors[0].node_id).toBe(node_id);
  expect(validateFlow(kept).errors).toEqual([]);
});

const mended = (text) =>
  draft(
    [given, code('work', 'def main():\n  return {"x": 1}'), a, prompt('b', text), end],
    'start work, work b, work a error, a b, b end',
  );

test.each([
  ['DEAD_END', draft([given, a, end], 'start a, start end'), failing(a)],
  ['EMPTY_LOOP', looped([]), looped([a])],
  ['TEMPLATE_NOT_FILLED', line(prompt('a', '{{ rows | length }}')), line(prompt('a', '{"a": {"b": {{ count }} }}'))],
  ['UNKNOWN_SETTING', python(RETURNS, { timout: 5 }), python(RETURNS, { agent_interface: { role: 'agent_entry' } })],
  ['ERROR_BRANCH_UNCONNECTED', python(RETURNS, { error_branch: true }), python(RETURNS, { error_branch: false })],
  [
    'OUTPUT_NOT_RETURNED',
    ...['y', 'result'].map((key) => python(`def main():\n  return {"${key}": 1}`, { outputs: ['x'] })),
  ],
  [
    'OUTPUT_NOT_RETURNED',
    ...['{ y }', '{ ...y }'].map((value) =>
      python(`const main = (y) => (${value})`, { language: 'javascript', outputs: ['x'] }),
    ),
  ],
  ['VARIABLE_MAY_BE_UNSET', mended('{{ x }} {{ work-error-type }}'), mended('{{ text }}')],
  ['INPUT_WITHOUT_SOURCE', ...[[], [b]].map((before) => looped([...before, code('a', RETURNS, { inputs: ['x'] })]))],
  ['DUPLICATE_VARIABLE', looped([giving('a', 'text')]), looped([giving('a', 'x')])],
  ['DUPLICATE_NODE_ID', line(a, loop([a])), line(a, loop([b]))],
])('warns of %s (%#)', (code, doubtful, clean) => {
  const { errors, warnings } = validateFlow(doubtful);
  expect([errors, codesIn(warnings)]).toEqual([[], [code]]);
  expect(validateFlow(clean)).toEqual({ errors: [], warnings: [] });
});

describe('Python', () => {
  const errorsOf = (body) => validateFlow(python(`def main():\r\n${body.replace(/^/gm, '    ')}`)).errors;

  test.each([
    'yield\nx = 20.\ny = "a" \'b\'',
    'for a, *b in c: pass',
    'with (\n  open(a) as f,\n  open(b) as g,\n): pass',
    'with (a if b else c) as (d, e): pass',
    'match a:\n  case B(): pass',
    'x = f"{a:,.2f} {b["k"]}"\nif (金额 := 1): pass',
  ])('takes %j', (body) => expect(errorsOf(body)).toEqual([]));

  test.each([
    ['x = 1\ny = "open\nz = 2', 'line 3: a quote is not closed'],
    ['if a:\n    b\n  c', 'line 4'],

    ['print "a"', 'line 2: print needs brackets'],
    ['x = [1,\n\n', 'line 2'],
    ['x = “a”', 'line 2: quotes'],
  ])('refuses %j', (body, words) => expect(errorsOf(body)[0].message).toContain(words));
});

test('a Python line between two depths is refused', () => {
  expect(validateFlow(python('def main():\n    a = 1\n  b = 2')).errors[0].message).toContain(
    'line 3: it does not line up',
  );
});

test('each node is offered what it may use, with the fields of records', () => {
  const { variables } = checkFlow(line(loop([giving('a', { name: 'x', type: 'float' }), b]), c));
  expect(variables.b).toEqual(
    expect.arrayContaining([
      { name: 'item.total', type: 'float', from: 'loop' },
      { name: 'x', type: 'float', from: 'a' },
      { name: 'text', type: 'string', from: 'start' },
    ]),
  );
  const names = variables.c.map(({ name }) => name);
  expect(names).toContain('loop-output');
  expect(names).not.toContain('x');
});

const cases = publicData('cases');
test.skipIf(!cases)('a flow of another editor is valid (needs the public cases)', () => {
  const flow = readFlow(readFileSync(join(cases, 'expense-check/workflow.yaml'), 'utf8'));
  expect(validateFlow(flow)).toEqual({ errors: [], warnings: [] });
});
