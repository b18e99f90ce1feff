import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readFlow } from '../../../src-main/flow/read.ts';
import { toFlow } from '../../../src-main/flow/schema.ts';
import { writeFlow } from '../../../src-main/flow/write.ts';
import { draft, end, prompt, start } from './drafts.ts';

const CLEAN = `name: Totals
description: Adds up.
nodes:
  - id: start
    type: start
    position: { x: 0, y: 12 }

  - id: add
    type: code
    name: Add
    config:
      inputs:
        - name: amounts
          type: list
          required: false
      code: |
        def main(amounts):
            return {}
      agent_interface:
        role: agent_entry
edges:
  - { source: start, target: add }
colour: red
`;

const configOf = (type, config) =>
  readFlow(`nodes:\n- id: a\n  type: ${type}\n  config:\n${config.replace(/^/gm, '    ')}`).nodes[0].config;

test('a flow is written in one order, without defaults, and with the keys that are not known', () => {
  const [first, second] = readFlow(CLEAN).nodes;
  const { agent_interface, ...config } = second.config;
  const messy = {
    colour: 'red',
    edges: [{ source_handle: 'out', target: 'add', source: 'start' }],
    nodes: [
      { ...first, position: { y: 11.6, x: -0.2 } },
      { ...second, config: { agent_interface, timeout: 30, language: 'python', retries: undefined, ...config } },
    ],
    ...{ description: 'Adds up.', name: 'Totals' },
  };
  expect(writeFlow(messy)).toBe(CLEAN);
});

test.each([
  ['Windows endings and a mark', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['old Mac endings', CLEAN.replaceAll('\n', '\r')],
  ['tabs', CLEAN.replace(/^( {2})+/gm, (indent) => '\t'.repeat(indent.length / 2))],
  ['no-break spaces', CLEAN.replaceAll(' ', '\u00a0')],
  [
    'capitals',
    CLEAN.replace('nodes', 'Nodes').replace('type: code', 'Type: Code').replace('add }', 'add, sourceHandle: OUT }'),
  ],
  ['no for false', CLEAN.replace('false', 'No')],
  ['comments', `# Mine\n---\n${CLEAN.replace('Totals', 'Totals # for now')}`],
  ['a Markdown fence', `\`\`\`yaml\n${CLEAN}\`\`\`\n`],
  ['JSON', JSON.stringify(parse(CLEAN), null, '\t')],
])('reads the same with %s', (_, text) => expect(readFlow(text)).toEqual(readFlow(CLEAN)));

test.each([
  ['llm', 'prompt: Check invoice #5 first', { prompt: 'Check invoice #5 first' }],
  ['read', 'path: {{ paper }}\nsheet: 1.10', { path: '{{ paper }}', sheet: '1.10' }],
  ['ask', 'question:\noptions: [007, 1.50, yes]', { question: '', options: ['007', '1.50', 'yes'] }],
  ['aggregate', 'inputs: [a, {source: b}, {}]', { output_type: 'string', inputs: ['a', 'b', ''] }],
  [
    'if',
    'variable: zip\noperator: not equals\nvalue: 01234\ncombinator: OR',
    { combinator: 'or', conditions: [{ variable: 'zip', operator: '不是', value: '01234' }] },
  ],
  [
    'if',
    'conditions: [{operator: near, value: 1.50}]',
    { conditions: [{ variable: '', operator: 'near', value: 1.5 }] },
  ],
  ['wait', 'seconds: 3', { seconds: 3 }],
])('a typed %s: %j', (type, text, config) => expect(configOf(type, text)).toEqual(config));

test('numbered edges make an If one of several branches', () => {
  const flow = readFlow('nodes: [{id: a, type: if}]\nedges: [{source: a, target: b, source_handle: if-1}]');
  expect(flow.nodes[0].config.branch_mode).toBe('multi');
});

const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`).join('\n');
test.each([
  [CLEAN.replace('Adds up.', 'Note: adds up'), /Line 2 .* in quotes/],
  [CLEAN.replace('    name: Add', '    type: llm'), /"type" is given twice \(line 10\)/],
  [CLEAN.replace('- id: add\n   ', '-'), /"id" is missing \(line 8\)/],
  [CLEAN.replace('name: amounts', 'name: [a]'), /"name" must be text \(line 13\)/],
  ['nodes: none', /"nodes" must be a list.*line 1/],
  ['jobs: {}', /not a flow/],
  ['nodes: &a [*a]', /cannot be filled in/],
  [`nodes: []\na0: &a0 x\n${bomb}`, /cannot be filled in/],
  [`nodes: ${'['.repeat(5000)}`, /not valid YAML|too deep/],
  [`nodes: [${'{id: a}, '.repeat(1001)}]`, /more than 1000 steps/],
  [`nodes: []\n#${'字'.repeat(400_000)}`, /more than 1 MB/],
])('says why it cannot be read (%#)', (text, words) => {
  expect(() => readFlow(text)).toThrow(
    expect.objectContaining({ code: 'flow-unreadable', message: expect.stringMatching(words) }),
  );
});

test('what could not be read again is not written', () => {
  expect(() => writeFlow(draft([start(), prompt('a', 'x'.repeat(2 ** 20)), end]))).toThrow('more than 1 MB');
});

test('reading what was written gives the same flow, also to a reader of YAML 1.1', async () => {
  const pieces = [
    '\n',
    ' ',
    '  ',
    '\t',
    '\r',
    '\u00a0',
    '\u2028',
    '\ufeff',
    '\0',
    '#',
    ': ',
    '- ',
    '"',
    "'",
    '\\',
    '{{ a }}',
    ...'|>*&,?%@[]字',
  ];
  const words = ['a', 'yes', 'null', '007', '1.10', '1_0', '2024-01-02', '12:30', '---', '<<', '~', 'Name'];
  const text = fc.string({ unit: fc.constantFrom(...pieces, ...words), maxLength: 5 });
  const some = (shape) => fc.record(shape, { requiredKeys: [] });
  const few = (item) => fc.array(item, { maxLength: 3 });
  const value = fc.oneof(text, fc.integer(), fc.boolean(), few(text), fc.dictionary(text, text, { maxKeys: 2 }));
  const fields = few(
    some({ name: text, type: text, description: text, required: value, default: text, options: few(text) }),
  );
  const id = text.filter((each) => each.trim());
  const nodeOf = (configs) =>
    fc.oneof(
      ...Object.entries(configs).map(([type, config]) =>
        fc.record({
          id,
          type: fc.constant(type),
          name: text,
          position: some({ x: fc.integer() }),
          config: some({ ...config, extra: value }),
        }),
      ),
    );
  const plain = {
    start: { inputs: fields },
    code: { code: text, outputs: fields, timeout: value, error_branch: value },
    llm: { prompt: text, files: few(text) },
    if: { conditions: few(some({ variable: text, operator: text, value })) },
    skill: { args: fc.dictionary(text, text, { maxKeys: 2 }) },
  };
  const edges = few(some({ id: text, source: text, target: text, source_handle: text }));
  const nodes = few(
    nodeOf({ ...plain, for: { collect: text, body: fc.record({ nodes: few(nodeOf(plain)), edges }) } }),
  );
  const roundTrip = (data) => {
    const flow = toFlow(data);
    const written = writeFlow(flow);
    expect(readFlow(written)).toEqual(flow);
    expect(parse(written, { version: '1.1' }).name).toBe(flow.name);
  };
  await fc.assert(fc.property(fc.record({ name: text, description: text, nodes, edges }), roundTrip), {
    seed: 6,
    numRuns: 150,
  });
});
