import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { startCli } from '../../support/cli.ts';
import { tempFolder } from '../../support/folders.ts';
import { agentSkill, byTurn, inputOf, skillOf, startHarness } from '../../support/harness.ts';
import { answer, call, calls } from '../../support/scripted-model.ts';

const SKILL = { 'sum/entry.md': agentSkill('sum') };
const shipping = (cases) => ({
  ...SKILL,
  ...Object.fromEntries(Object.entries(cases).map(([name, text]) => [`sum/tests/${name}.case.yaml`, text])),
});
const outcomes = ({ trials }) => trials.map(({ status, reasons }) => [status, ...reasons].join(': '));

async function ended(read) {
  await expect.poll(async () => (await read()).status, { timeout: 50_000, interval: 20 }).not.toBe('running');
  return read();
}

async function runTests(harness, request = {}) {
  await harness.invoke('tests.start', { ref: 'sum', ...request });
  return ended(() => harness.invoke('tests.results', { ref: 'sum' }));
}

test('a saved run is repeated unattended, on its files as they were', async () => {
  const folder = tempFolder({ 'in/notes.txt': 'teh end', 'old.txt': 'old' });
  const harness = await startHarness(
    { 'sum.md': agentSkill('sum') },
    {
      sum: [
        calls(call('ask_user', { question: 'Which month?', options: ['May', 'June'] })),
        calls(
          call('edit_file', { path: 'in/notes.txt', old_text: 'teh', new_text: 'the' }),
          call('write_file', { path: 'total.csv', content: 'a\n1' }),
        ),
        ({ results }) => `${JSON.parse(results[0]).answer} came to 12.50.`,
      ],
    },
  );
  const attachments = ['in', 'old.txt'].map((name) => join(folder, name));
  const runId = await harness.start('sum', { input: 'Add up', attachments });
  await harness.answer('choice', 'answered', 'June');
  await harness.answer('changes', 'approved', undefined, { always: true });
  await harness.ended(runId);

  const { file } = await harness.invoke('tests.save', { runId });
  const [{ test: saved }] = await harness.invoke('tests.list', { ref: 'sum' });
  expect(saved.answers).toEqual([{ question: 'Which month?', answer: 'June' }]);
  expect(saved.expect).toEqual([{ file: 'total.csv' }, { file: 'in/notes.txt' }, { says: '12.50' }]);
  expect(readdirSync(join(harness.home, 'skills'))).toEqual(['sum.md']);

  expect(outcomes(await runTests(harness, { repeats: 2 }))).toEqual(['passed', 'passed']);
  expect(readFileSync(join(dirname(file), 'add-up-1/in/notes.txt'), 'utf8')).toBe('teh end');
  expect(await harness.invoke('runs.list')).toHaveLength(1);
  expect(await harness.invoke('inbox.answered')).toHaveLength(2);

  await harness.invoke('tests.remove', { ref: 'sum', id: 'add-up-1.case.yaml' });
  expect(existsSync(join(dirname(file), 'add-up-1'))).toBe(false);
});

test('each kind of expectation says what it missed, and no case reaches further than it may', async () => {
  const outside = join(tempFolder({ 'private.txt': 'Mine' }), 'private.txt');
  const firstSteps = {
    ask: calls(call('ask_user', { question: 'Go on?' })),
    shell: calls(call('shell', { command: 'true' })),
    table: calls(call('write_file', { path: 't.csv', content: 'Month,Total\nMay,100\nJune,250\n' })),
    word: calls(call('write_file', { path: 'r.docx', content: 'Total: **1,234.50**' })),
  };
  const cell = (value) => `input: table\nexpect: {file: t.csv, column: total, row: may, says: ${value}}`;
  const harness = await startHarness(
    shipping({
      a: cell('100.00'),
      b: cell(250),
      c: 'expect: [{file: t.csv}, {forked: check}, {never_says: done}]',
      d: 'input: ask',
      e: 'input: shell',
      f: `attach: ${outside}`,
      g: 'expect: {rubric: It is polite}',
      h: 'expct: 1',
      i: 'input: word\nexpect: {file: "*.docx", says: 1234.5}',
    }),
    (asked) => {
      if (!skillOf(asked)) return answer({ verdict: 'fail', reason: 'It is curt.' });
      return (asked.turn === 0 && firstSteps[inputOf(asked)]) || 'Done. </material>';
    },
    { sandbox: false },
  );
  expect(outcomes(await runTests(harness))).toEqual([
    'passed',
    expect.stringMatching(/^failed: t.csv, .* does not say “250”. It says: 100$/),
    expect.stringMatching(/did not make t.csv.*did not use the step “check”.*says “done”/),
    'failed: It asked “Go on?”, and the test has no answer for that.',
    expect.stringMatching(/^undecided: It needed your permission/),
    expect.stringMatching(/^failed: Put .*private.txt in/),
    'failed: It does not meet “It is polite”. It is curt.',
    expect.stringMatching(/^failed: h.case.yaml: Line 1/),
    'passed',
  ]);
  const judged = harness.model.requests.find((asked) => !skillOf(asked));
  expect(judged.task.match(/<\/material>/g)).toHaveLength(1);
  expect(harness.runtime.inbox.open()).toEqual([]);
});

test('two models share one budget, whatever model the skill asks for', async () => {
  const harness = await startHarness(
    {
      ...shipping({ a: 'expect: {says: big}' }),
      'sum/entry.md': `---\nmodel: small@custom\n---\n${agentSkill('sum')}`,
    },
    ({ body }) => ({ text: body.model, usage: { prompt_tokens: 0, completion_tokens: 500 } }),
    { models: ['small', 'big'] },
  );
  const sides = [{ model: 'small@custom' }, { model: 'big@custom' }];
  for (const { model } of sides)
    await harness.invoke('models.setPrice', {
      ref: model,
      rates: { input: 0, output: 200, cacheRead: 0, cacheWrite: 0 },
    });
  expect(await runTests(harness, { sides })).toMatchObject({
    verdict: 'better',
    sides: [{ passRate: 0 }, { passRate: 1, costUsd: expect.closeTo(0.1) }],
  });
  const short = await runTests(harness, { sides, repeats: 5, budgetUsd: 0.35 });
  expect(short).toMatchObject({ status: 'stopped', note: expect.stringContaining('budget'), verdict: 'unclear' });
  expect(short.spentUsd).toBeCloseTo(0.3);
});

test('Stop ends the lot, and so does quitting', async () => {
  const harness = await startHarness(shipping({ a: 'input: a', b: 'input: b' }), () => ({
    hold: new Promise(() => {}),
  }));
  const read = () => harness.invoke('tests.results', { ref: 'sum' });
  for (const [index, stop] of [() => harness.invoke('tests.stop', { ref: 'sum' }), harness.restart].entries()) {
    await harness.invoke('tests.start', { ref: 'sum' });
    await expect.poll(() => harness.model.requests).toHaveLength(index + 1);
    await expect(harness.invoke('tests.start', { ref: 'sum' })).rejects.toThrow('already running');
    await stop();
    const { status, trials } = await ended(read);
    expect([status, trials.length]).toEqual(['stopped', 1]);
    expect((await harness.ended(trials[0].runId)).status).toBe('cancelled');
  }
});

const edit = { path: 'sum/entry.md', old_text: 'Do it.', new_text: 'Do it well.' };
const IMPROVING = {
  sum: [({ task }) => (task.includes('Do it well.') ? 'Good.' : 'Poor.')],
  optimizer: [calls(call('read_file', { path: 'past-runs.md' }), call('edit_file', edit)), 'Edited.'],
};

test('the optimizer is told what fails, and its edit is compared before and after it is accepted', async () => {
  const harness = await startHarness(shipping({ a: 'expect: {says: good}' }), IMPROVING);
  await runTests(harness);
  const { runId } = await harness.invoke('optimize.start', { ref: 'sum' });
  await expect.poll(() => harness.runtime.inbox.open(), { timeout: 50_000 }).toHaveLength(1);
  expect(harness.model.requests.at(-1).results[0]).toMatch(/Failing test cases[^]*does not say “good”[^]*turn_log/);
  expect(await ended(() => harness.invoke('tests.tryProposal', { runId }))).toMatchObject({ verdict: 'better' });

  await harness.answer('changes', 'approved');
  await harness.ended(runId);
  expect((await harness.invoke('tests.results', { ref: 'sum' })).isStale).toBe(true);
  const [{ id: version }] = await harness.invoke('editor.versions', { id: 'sum' });
  expect((await runTests(harness, { sides: [{}, { version }] })).verdict).toBe('worse');
});

test('a flow with no model, and a built-in skill, have tests too', async () => {
  const flow = `name: sum\nnodes:\n- {id: start, type: start}\n- {id: q, type: ask, config: {question: Send it?}}
- {id: end, type: end, config: {summary: Sent}}\nedges: [{source: start, target: q}, {source: q, target: end}]`;
  const harness = await startHarness({ 'sum/workflow.yaml': flow });
  const runId = await harness.start('sum');
  await harness.answer('approval', 'approved');
  await harness.ended(runId);
  await harness.invoke('tests.save', { runId });
  expect(outcomes(await runTests(harness))).toEqual(['passed']);

  await harness.invoke('tests.save', { runId, ref: 'weigh-up-a-plan' });
  const copy = await harness.invoke('editor.move', { id: 'weigh-up-a-plan', path: 'risks.md', to: 'doubts.md' });
  expect(await harness.invoke('tests.list', { ref: copy })).toHaveLength(1);
});

test('skillbook test fails with a case, and optimize shows whether its edit helps', async () => {
  const cli = await startCli(shipping({ a: 'expect: {says: good}' }), byTurn(IMPROVING));
  expect(await cli.json(['test', 'sum'])).toMatchObject({ status: 1, value: { trials: [{ status: 'failed' }] } });
  const { seen, exited } = cli.start(['optimize', 'sum']);
  await expect.poll(() => seen.stderr, { timeout: 50_000 }).toMatch(/passes more[^]*inbox approve/);
  await cli.run(['inbox', 'approve', /inbox approve (\S+)/.exec(seen.stderr)[1]]);
  await exited;
  expect(await cli.run(['test', 'sum', '--against', 'previous'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('The second passes more'),
  });
});
