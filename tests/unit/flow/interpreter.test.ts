import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chooseHandle } from '../../../src-main/flow/conditions.ts';
import { advance, pendingEffects } from '../../../src-main/flow/interpreter.ts';
import { LOOP_CHOICES } from '../../../src-main/flow/loops.ts';
import { render } from '../../../src-main/flow/templates.ts';
import { inputsOf, sightsOf } from '../../../src-main/flow/variables.ts';
import { promptText } from '../../../src-main/flow/wording.ts';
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

describe('a prompt', () => {
  const extract = flow([
    start(),
    llm('ask', 'Total?', { total: 'float', kind: { type: 'string', options: ['Food', 'Rent'] } }),
    end(),
  ]);

  test('has a wrong answer sent back with all that is wrong, and a right one typed', () => {
    const run = play(
      extract,
      {},
      inTurn({ total: 'a lot', extra: 1 }, 'Skipping.', '```json\n{"total":"12.5","kind":"food"}\n```'),
    );
    expect(promptText(run.effects[1])).toMatch(
      /^Total\?.*a lot.*extra was not asked for; total must be a plain number.*kind is missing/s,
    );
    expect(run.effects[2].correction.error).toBe('The answer must be a record with total, kind.');
    expect(run.variables).toMatchObject({ total: 12.5, kind: 'Food' });
  });

  test('fails once its retries have run out, and gets new ones when tried again', () => {
    const run = play(extract, {}, () => ({}));
    expect(run).toMatchObject({ status: 'failed', node: 'ask', message: expect.stringContaining('after 4 tries') });
    const again = play(extract, {}, inTurn({}, { total: 1, kind: 'Rent' }), { from: run.state });
    expect(again.status).toBe('completed');
    expect(new Set([...run.effects, ...again.effects].map(({ key }) => key)).size).toBe(6);
  });

  test('with no outputs asks for the inputs of the code that the If will choose', () => {
    const nodes = [start({ n: 'int' }), llm('ask', 'Go'), when('big', 'n', '>', '5')];
    const codes = [code('a', '', { x: 'int' }, {}), code('b', '', { y: 'string' }, {})];
    const forked = flow([...nodes, ...codes, end()], 'start > ask > big:if > a > end', 'big:else > b > end');
    const run = play(forked, { n: 2 }, byNode({ ask: () => ({ y: '' }), b: () => ({}) }));
    expect(run.effects).toMatchObject([{ entry: 'b', fields: [{ name: 'y' }] }, { params: { y: '' } }]);
  });

  test('is asked again where the code that checks it throws, and nothing later runs on the wrong answer', () => {
    const check = code('check', '', { n: { type: 'int', source: 'n' } }, {});
    const checked = flow([start(), llm('ask', 'Even?', { n: 'int' }), check, llm('use', '{{ n }}'), end()]);
    const world = {
      ask: inTurn({ n: 3 }, { n: 4 }),
      check: ({ params }) => (params.n % 2 ? raise('It is odd.') : {}),
      use: ({ text }) => text,
    };
    const run = play(checked, {}, byNode(world));
    expect(nodesOf(run)).toEqual(['ask', 'check', 'ask', 'check', 'use']);
    expect(run.effects[2].correction).toMatchObject({ answer: { n: 3 }, error: 'It is odd.' });
    expect(run.summary).toBe('4');

    const stubborn = play(checked, {}, byNode({ ...world, ask: () => ({ n: 1 }) }));
    expect(stubborn).toMatchObject({ status: 'failed', message: expect.stringMatching(/4 tries\. It is odd/) });
    expect(nodesOf(play(checked, {}, byNode({ ...world, ask: () => ({ n: 2 }) }), { from: stubborn.state }))).toEqual([
      'ask',
      'check',
      'use',
    ]);
  });
});

describe('code', () => {
  const nodes = [
    start(),
    llm('ask', 'List them.'),
    code('Add', '', { all: 'list' }, { sum: 'float' }),
    llm('fix', 'Mend: {{ Add-error-type }}'),
    end('{{ sum }}'),
  ];
  const Add = ({ params: { all } }) =>
    all.every(Number.isFinite) ? { result: all[0] + all[1] } : raise('Not numbers.');

  test.each([
    ['a retry edge', ['Add:error > fix:retry > Add']],
    ['a prompt that leads nowhere', ['Add:error > fix']],
  ])('is corrected through its error edge and %s', (_, paths) => {
    const world = { ask: () => ({ all: ['x'] }), fix: inTurn({ all: ['y'] }, { all: [1, 2] }), Add };
    const run = play(flow(nodes, 'start > ask > Add > end', ...paths), {}, byNode(world));
    expect(nodesOf(run)).toEqual(['ask', 'Add', 'fix', 'Add', 'fix', 'Add']);
    expect(promptText(run.effects[4])).toMatch(/^List them\..*\["y"\].*Not numbers\..*Mend: RangeError/s);
    expect(run.summary).toBe('3');
  });

  test('runs 50 times at most', () => {
    const wrong = () => ({ all: ['x'] });
    const run = play(
      flow(nodes, 'start > ask > Add > end', 'Add:error > fix:retry > Add'),
      {},
      byNode({ ask: wrong, fix: wrong, Add }),
    );
    expect(run).toMatchObject({ status: 'failed', message: expect.stringContaining('Not numbers.') });
    expect(nodesOf(run).filter((id) => id === 'Add')).toHaveLength(50);
  });

  test('is retried as often as it says, and must return what it declares', () => {
    const run = play(flow([start(), code('c', '', {}, { a: 'int', b: 'int' }, { retries: 2 }), end()]), {}, () => ({
      a: 1,
    }));
    expect(run).toMatchObject({ status: 'failed', message: 'c: It did not return b.' });
    expect(run.effects).toHaveLength(3);
  });

  test('takes from the form what no prompt or variable gives it', () => {
    const direct = flow([start({ a: 'int' }), code('c', '', { a: 'int', 'arg-1': 'string' }, {}), end()]);
    expect(inputsOf(direct).map(({ name }) => name)).toEqual(['a', 'arg-1']);
    expect(play(direct, { a: '2', 'arg-1': 'hi' }, () => ({})).effects[0].params).toEqual({ a: 2, 'arg-1': 'hi' });
  });
});

describe('branches', () => {
  const nodes = [
    start({ n: 'int' }),
    when('big', 'n', '>=', 10),
    ...['a', 'b', 'c'].map((id) => llm(id, id, { [id]: 'string' })),
  ];
  const joined = flow(
    [...nodes, node('all', 'aggregate', { output_type: 'string' }), end()],
    'start > big:if > a > all > end',
    'big:else > b > all',
    'start > c > all',
  );

  test('run at once, and a join takes those that ran, in the order of its edges', () => {
    const first = advance(joined, undefined, { type: 'started', taskId: 't', inputs: { n: 3 } });
    expect(first.effects.map(({ node }) => node).sort()).toEqual(['b', 'c']);
    for (const pick of [() => 0, (waiting) => waiting.length - 1])
      expect(play(joined, { n: 3 }, ({ node }) => ({ [node]: node.toUpperCase() }), { pick }).summary).toBe('B\nC');
  });

  test('hide from later nodes what only some of them give', () => {
    expect([...sightsOf(joined).get(joined.nodes.at(-1)).keys()]).toEqual(['task-id', 'n', 'c', 'all-output']);
  });

  test('end at a rejection, unless an edge says where it leads', () => {
    const asked = [
      start(),
      node('ok', 'ask', { question: 'Send?' }),
      llm('send', 'Send'),
      llm('sorry', 'Why: {{ ok-output }}'),
      end(),
    ];
    const world = ({ type, text }) => (type === 'ask' ? { approved: false, text: 'Too long' } : text);
    const stopped = play(flow(asked.toSpliced(3, 1)), {}, world);
    expect(stopped).toMatchObject({
      status: 'rejected',
      message: expect.stringContaining('Too long'),
      effects: [{ node: 'ok' }],
    });
    expect(play(flow(asked, 'start > ok > send > end', 'ok:rejected > sorry > end'), {}, world).summary).toBe(
      'Why: Too long',
    );
  });

  test.each([
    [5, '是', '5', true],
    ['007', '是', '7', false],
    [null, '是', 0, false],
    [{ a: [1], b: 2 }, '是', { b: 2, a: [1] }, true],
    [[1, 2], '包含', '2', true],
    [{ key: 1 }, '不包含', 'key', false],
    ['1000', '>', '999.5', true],
    ['2026-03-04', '<', '2026-11-01', true],
    [0, '为空', '', false],
    [{}, '为空', '', true],
  ])('%j %s %j is %s', (a, operator, value, expected) => {
    expect(chooseHandle({ conditions: [{ variable: 'a', operator, value }] }, { a })).toBe(expected ? 'if' : 'else');
  });

  test('fail rather than guess how text compares with a number', () => {
    const run = play(
      flow([start({ n: 'string' }), when('big', 'n', '>', 500), end()], 'start > big:if > end', 'big:else > end'),
      { n: '1,200' },
    );
    expect(run).toMatchObject({ status: 'failed', message: expect.stringContaining('“1,200”') });
  });
});

test('a template reaches into records, and leaves what a value says alone', () => {
  const variables = { row: { 'Due date': '{{ secret }}', 金额: [1, null] }, secret: 'no', none: null };
  expect(render("{{row.Due date}} {{ row['金额'] }} {{ row.金额[0] }}{{ none }}", variables)).toBe(
    '{{ secret }} [1,null] 1',
  );
  expect(() => render('{{ row.constructor }}', variables)).toThrow('It has: Due date, 金额');
});

describe('a loop', () => {
  const body = graph([
    llm('double', '{{ item }}', { total: 'int' }, { retries: 0 }),
    llm('note', '{{ total }}', { note: 'string' }, { retries: 0 }),
  ]);
  const looped = (config) =>
    flow([
      start({ all: 'list' }),
      node('each', 'for', { list_source: 'all', body, collect: ['item', 'total'], ...config }),
      end('Finished.'),
    ]);
  const numbers = (length) => ({ all: Array.from({ length }, (_, index) => index) });
  const worldFailing = (isBad, choose) => (effect) => {
    if (effect.type === 'ask') return { approved: true, text: choose(effect) };
    return effect.node === 'double' ? { total: effect.text * 2 } : isBad(effect.index) ? {} : { note: 'ok' };
  };

  test('keeps a tally, and retries only the step that failed of the items that failed', () => {
    let bad = [7, 40, 99];
    const questions = [];
    const choose = ({ question }) => (questions.push(question), (bad = []), LOOP_CHOICES.retry);
    const run = play(
      looped({ parallel: 8 }),
      numbers(100),
      worldFailing((index) => bad.includes(index), choose),
    );
    expect(questions).toEqual([
      expect.stringMatching(/^each: 97 of 100 done, 3 failed\.\n\n- 8 \(7\): note: .*note is missing/),
    ]);
    expect(run.effects.slice(201).map(({ node, index }) => [node, index])).toEqual(
      [7, 40, 99].map((index) => ['note', index]),
    );
    expect(run.variables['each-output']).toEqual(numbers(100).all.map((item) => ({ item, total: item * 2 })));
    expect(run.summary).toBe('Finished.');
  });

  test('never keeps quiet about what it went on without', () => {
    const run = play(
      looped({ on_failure: 'continue', retries: 1 }),
      numbers(3),
      worldFailing((index) => index === 1),
    );
    expect(run.summary).toMatch(/^Finished\.\n\neach: 2 of 3 done, 1 failed\.\n\n- 2 \(1\)/);
    expect(run.variables['each-failed']).toMatchObject([{ item: 1 }]);
    expect(run.effects).toHaveLength(7);
  });

  test('stops early where every item fails, and later carries on with the rest first', () => {
    const run = play(
      looped(),
      numbers(500),
      worldFailing(() => true),
    );
    expect(run).toMatchObject({ status: 'failed', message: expect.stringContaining('0 of 500 done, 20 failed') });
    const again = play(
      looped(),
      {},
      worldFailing(() => false),
      { from: run.state },
    );
    expect(again.effects[0].index).toBe(20);
    expect(again.variables['each-tally']).toBe('500 of 500 done');
  });

  test('leaves out an item that the person rejects, and an empty cell for a step that did not run', () => {
    const steps = [when('big', 'item', '>', 0), node('ok', 'ask', { question: '{{ item }}?' })];
    const asking = looped({ body: graph(steps, 'big:if > ok'), collect: ['item', 'ok-output'] });
    const run = play(asking, numbers(3), ({ index }) => ({ approved: index === 2, text: 'Fine' }));
    expect(run.variables['each-output']).toEqual([
      { item: 0, 'ok-output': null },
      { item: 2, 'ok-output': 'Fine' },
    ]);
    expect(run.summary).toContain('2 of 3 done, 1 rejected');
  });

  test('takes a typed list, and refuses one past its limit', () => {
    const empty = looped({ body: graph([], 'x'), collect: undefined });
    expect(play(empty, { all: 'a\r\n\r\n b \r\n' }).variables['each-output']).toEqual(['a', 'b']);
    expect(play(empty, numbers(10_000)).variables['each-output']).toHaveLength(10_000);
    expect(play(empty, numbers(10_001)).message).toContain('10000 at most');
  });

  test('gives the same result in whatever order its steps end, never exceeds its width, and changes no state', async () => {
    const freeze = (value) => (
      value &&
        typeof value === 'object' &&
        !Object.isFrozen(value) &&
        Object.values(Object.freeze(value)).forEach(freeze),
      value
    );
    const property = fc.property(
      fc.array(fc.nat(), { minLength: 60, maxLength: 60 }),
      fc.uniqueArray(fc.nat(11), { maxLength: 5 }),
      (order, bad) => {
        const definition = looped({ parallel: 3, on_failure: 'continue', retries: 1 });
        const world = worldFailing((index) => bad.includes(index));
        let { state } = advance(definition, undefined, { type: 'started', taskId: 't', inputs: numbers(12) });
        while (!state.outcome) {
          const waiting = pendingEffects(state);
          expect(waiting.length).toBeLessThanOrEqual(3);
          const effect = waiting[order.pop() % waiting.length];
          ({ state } = advance(definition, freeze(JSON.parse(JSON.stringify(state))), {
            type: 'done',
            key: effect.key,
            value: world(effect),
          }));
        }
        const { status, summary, variables } = play(definition, numbers(12), world);
        expect(state.outcome).toMatchObject({ status, summary, variables });
      },
    );
    await fc.assert(property, { seed: 6, numRuns: 30 });
  });
});

test('a breakpoint holds its node back, and Next step the one after', () => {
  const three = flow([start(), llm('a', 'A'), llm('b', 'B'), llm('c', 'C'), end()]);
  const choices = inTurn('Next step', 'Continue');
  const run = play(three, {}, ({ type }) => (type === 'ask' ? { approved: true, text: choices() } : 'Said'), {
    breakpoints: ['a'],
  });
  expect(run.effects.map(({ type, node }) => `${type} ${node}`)).toEqual([
    'ask a',
    'prompt a',
    'ask b',
    'prompt b',
    'prompt c',
  ]);
  expect(play(three, {}, () => ({ approved: false }), { breakpoints: ['a'] })).toMatchObject({
    status: 'rejected',
    node: 'a',
  });
});
