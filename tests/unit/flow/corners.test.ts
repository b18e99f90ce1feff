import { describe, expect, test } from 'vitest';
import { chooseHandle } from '../../../src-main/flow/conditions.ts';
import { readFlow } from '../../../src-main/flow/read.ts';
import { gridOf } from '../../../src-main/flow/tables.ts';
import { promptText, schemaOf } from '../../../src-main/flow/wording.ts';
import { code, end, flow, graph, llm, node, play, start, when } from '../../support/flow-builder.ts';

const inTurn =
  (...values) =>
  () =>
    values.shift();
const byNode = (answers) => (effect) => answers[effect.node](effect);
const nodesOf = ({ effects }) => effects.map((effect) => effect.node);
const raise = (message) => {
  throw new RangeError(message);
};
const looped = (body, more) => node('each', 'for', { list_source: 'all', body, ...more });

describe('a prompt about an error', () => {
  const inputs = { sum: { type: 'int', source: 'bill.sum' }, most: { type: 'int', source: 'limit' } };
  const nodes = [
    start({ limit: 'int', scan: 'file' }),
    llm('ask', 'Read the bill.', { bill: 'dict' }, { files: ['scan'] }),
    code('check', '', inputs, {}),
    llm('fix', 'Look again.'),
  ];
  const mended = 'check:error > fix:retry > check';
  const given = { limit: 100, scan: 'bill.png' };
  const check = ({ params }) => (params.sum > params.most ? raise('Too much.') : {});
  const bill = (sum) => ({ bill: { shop: 'Baker', sum } });

  test('sees what was asked, may change only what a model gave, and later steps get the mended value', () => {
    const world = { ask: () => bill(900), check, fix: inTurn({ sum: 900, most: 1000 }, { sum: 9 }) };
    const run = play(flow([...nodes, end()], 'start > ask > check > end', mended), given, byNode(world));
    expect(promptText(run.effects[2])).toMatch(/^Read the bill\..*900.*Too much\..*Look again\./s);
    expect(run.effects[2].files).toEqual(['bill.png']);
    expect(run.effects[3].correction.error).toBe('most was not asked for.');
    expect(run.variables).toMatchObject({ ...bill(9), limit: 100 });
    expect(run.summary).toContain('"sum":9}');
  });

  test('does not stand in for a later answer, which is checked in its turn', () => {
    const more = [when('low', 'bill.sum', '<', 10), llm('again', 'Too little.'), end('{{ bill.sum }}')];
    const paths = ['start > ask > check > low:else > end', 'low:if > again:retry > ask', mended];
    const world = { ask: inTurn(bill(900), bill(800)), check, fix: inTurn({ sum: 9 }, { sum: 80 }), again: () => '' };
    const run = play(flow([...nodes, ...more], ...paths), given, byNode(world));
    expect(run.effects.flatMap(({ params }) => params?.sum ?? [])).toEqual([900, 9, 800, 80]);
    expect(run.summary).toBe('80');
  });

  test('is asked as often as its retries say, also where that is 3', () => {
    const three = flow(
      [...nodes.with(3, llm('fix', 'Again.', {}, { retries: 3 })), end()],
      'start > ask > check > end',
      mended,
    );
    const run = play(
      readFlow(JSON.stringify(three)),
      given,
      byNode({ ask: () => bill(900), check, fix: () => ({ sum: 900 }) }),
    );
    expect(run.message).toContain('after 4 tries');
  });

  test.each([
    ['code, where it has outputs of its own', code('step', '', {}, {}), { note: 'string' }, { note: 'Damaged' }],
    ['reading a file', node('step', 'read', { path: '{{ item }}' }), {}, 'Damaged'],
  ])('that ends a pass does not repeat %s', (_, step, outputs, answer) => {
    const body = graph([step, llm('tell', 'Explain.', outputs)], 'step:error > tell');
    const world = { step: () => raise('No.'), tell: () => answer };
    const run = play(flow([start({ all: 'list' }), looped(body), end()]), { all: ['a'] }, byNode(world));
    expect([run.status, ...nodesOf(run)]).toEqual(['completed', 'step', 'tell']);
  });

  test('is not told to answer again where it only reports the error', () => {
    const steps = [
      start(),
      llm('ask', 'How many?'),
      code('use', '', { n: 'int' }, {}),
      llm('tell', 'Say sorry.'),
      end(),
    ];
    const world = { ask: () => ({ n: 1 }), use: () => raise('No.'), tell: promptText };
    expect(play(flow(steps, 'start > ask > use > end', 'use:error > tell > end'), {}, byNode(world)).summary).toBe(
      'Say sorry.',
    );
  });
});

test('options bind numbers and the members of a list too', () => {
  const outputs = { stars: { type: 'int', options: ['1', '2'] }, tags: { type: 'list', options: ['Food', 'Rent'] } };
  const answers = inTurn({ stars: 7, tags: ['Food', 'Toys'] }, { stars: '2', tags: ['rent'] });
  const run = play(flow([start(), llm('ask', 'Rate it.', outputs), end()]), {}, answers);
  expect(run.variables).toMatchObject({ stars: 2, tags: ['Rent'] });
  expect(run.effects[1].correction.error).toBe('stars must be one of: 1, 2; tags[1] must be one of: Food, Rent.');
  expect(schemaOf(run.effects[0].fields).properties).toEqual({
    stars: { type: 'integer', enum: [1, 2] },
    tags: { type: 'array', items: { type: 'string', enum: ['Food', 'Rent'] } },
  });
});

describe('a loop', () => {
  test('does not hide a total from before it behind its own length', () => {
    const body = graph([llm('say', '{{ total }} in {{ len }}')]);
    const steps = [start({ all: 'list' }), llm('ask', 'Total?', { total: 'float' }), looped(body), end()];
    expect(play(flow(steps), { all: ['a'] }, () => ({ total: 99.5 })).effects[1].text).toBe('99.5 in 1');
  });

  test('collects from its last step, and not from the prompt that mends it', () => {
    const steps = [llm('ask', '{{ item }}'), code('use', '', { n: 'int' }, { twice: 'int' }), llm('fix', 'Again.')];
    const body = graph(steps, 'ask > use:error > fix:retry > use');
    const world = { ask: () => ({ n: 2 }), use: () => ({ twice: 4 }) };
    const run = play(flow([start({ all: 'list' }), looped(body), end()]), { all: ['a'] }, byNode(world));
    expect(run.variables['each-output']).toEqual([4]);
  });

  test('names a file deep in folders by the end of its path', () => {
    const all = [`${'Clients and suppliers/'.repeat(20)}March.pdf`];
    const run = play(flow([start({ all: 'list' }), looped(graph([code('c', '', {}, {})])), end()]), { all }, () =>
      raise('No.'),
    );
    expect(run.message).toMatch(/- ….*\/March\.pdf: No\./);
  });
});

test('an aggregate takes what code returned without declaring it, and nothing from a step that failed', () => {
  const steps = [
    start(),
    code('c', '', {}, {}),
    node('r', 'read', { path: 'gone' }),
    node('all', 'aggregate', { output_type: 'string' }),
    end(),
  ];
  const joined = flow(steps, 'start > c > all > end', 'start > r:error > all');
  expect(play(joined, {}, byNode({ c: () => ({ text: 'Here' }), r: () => raise('Gone.') })).summary).toBe('Here');
});

test('true equals 1, as which code returns it', () => {
  expect(chooseHandle({ conditions: [{ variable: 'ok', operator: '是', value: true }] }, { ok: 1 })).toBe('if');
});

test('a result that is cut short says so', () => {
  const run = play(flow([start(), llm('ask', 'Write.', { text: 'string' }), end()]), {}, () => ({
    text: 'x'.repeat(100_020),
  }));
  expect(run.summary.slice(100_000)).toContain('20 more characters');
});

test('columns named by a year do not jump to the front of a table', () => {
  const rows = [{ Name: 'a', 2024: 1, Note: 'b' }];
  expect(gridOf({ rows }).columns).toEqual(['Name', 'Note', '2024']);
  expect(gridOf({ rows, columns: ['Name', '2024', '*'] }).columns).toEqual(['Name', '2024', 'Note']);
});

test.each([1, 2])("an item's table does not replace another's, with %i at once", (parallel) => {
  const save = node('save', 'table', { rows: 'all', path: './{{ item }}.csv' });
  const steps = [start({ all: 'list' }), looped(graph([save]), { parallel }), end()];
  const run = play(flow(steps), { all: ['Baker', 'baker', 'Smith'] }, ({ path }) => path.slice(2));
  expect(run.files).toEqual(['Baker.csv', 'baker (2).csv', 'Smith.csv']);
});
