import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LOOP_CHOICES } from '../../../src-main/flow/loops.ts';
import { code, end, flow, flowSkill, graph, llm, node, start, when } from '../../support/flow-builder.ts';
import { publicData, tempFolder, writeFiles } from '../../support/folders.ts';
import { agentSkill, inputOf, skillOf, startHarness } from '../../support/harness.ts';
import { answer, call, calls, finish } from '../../support/scripted-model.ts';

const toolsOf = ({ body }) => body.tools?.map((tool) => tool.function.name) ?? [];
const totalIn = ({ task }) => /Total: (\d+)/.exec(task)?.[1];

const receipts = flow([
  start({ receipts: 'folder' }),
  node('each', 'for', {
    list_source: 'receipts',
    parallel: 3,
    collect: ['item', 'total'],
    body: graph(
      [
        llm('read', 'What is the total?', { total: 'float' }, { files: ['item'], tools: 'none', retries: 1 }),
        when('large', 'total', '>', '500'),
        node('confirm', 'ask', { question: 'Is {{ total }} right for {{ item }}?' }),
      ],
      'read > large:if > confirm',
    ),
  }),
  node('save', 'table', { rows: 'each-output', path: 'totals.csv' }),
  end(),
]);

function receiptFolder(files) {
  const folder = join(tempFolder(), 'March');
  writeFiles(folder, { '.DS_Store': 'x', 'Thumbs.db': 'x', ...files });
  return folder;
}

const rowsOf = ({ artifacts }) => readFileSync(artifacts[0].path, 'utf8').trim().split(/\r?\n/);

test('each step sees only itself, a person is asked across a restart, and the table has every file in order', async () => {
  const harness = await startHarness(flowSkill('receipts', receipts), (asked) => answer({ total: totalIn(asked) }));
  const folder = receiptFolder({
    '10.txt': 'Total: 7',
    '2.txt': 'Total: 900',
    'old/1.txt': `${'Milk\n'.repeat(5000)}Total: 12`,
  });
  const id = await harness.start('receipts', { args: { receipts: folder } });
  expect((await harness.request('approval')).title).toBe('Is 900 right for March/2.txt?');
  await expect.poll(async () => (await harness.get(id)).branches[0].progress.loop.tally.done).toBe(2);
  await harness.restart();

  await expect(harness.answer('approval', 'answered', 'I suppose')).rejects.toThrow('only be approved or rejected');
  await harness.answer('approval', 'approved');
  const run = await harness.ended(id);
  expect(run).toMatchObject({ status: 'completed', summary: 'Saved 3 rows in totals.csv.\n\neach: 3 of 3 done.' });
  expect(rowsOf(run)).toEqual(['item,total', 'March/2.txt,900', 'March/10.txt,7', 'March/old/1.txt,12']);

  expect(harness.model.requests).toHaveLength(3);
  for (const asked of harness.model.requests) {
    expect(toolsOf(asked)).toEqual(['answer']);
    expect(asked.body.messages).toHaveLength(2);
    expect(asked.task.match(/Total: /g)).toHaveLength(1);
  }
  expect(run.branches.map(({ title }) => title)).toContain('read: March/2.txt');
  expect(run.branches[0].progress.loop.estimateUsd).toBeCloseTo(run.usage.costUsd);
});

test('Try again does only the items that failed, and a damaged file costs no request', async () => {
  let isMended = false;
  const script = (asked) =>
    totalIn(asked) === '2' && !isMended ? 'I will skip this one.' : answer({ total: totalIn(asked) });
  const harness = await startHarness(flowSkill('receipts', receipts), script);
  const folder = receiptFolder({ 'a.txt': 'Total: 1', 'b.txt': 'Total: 2', 'c.pdf': '%PDF-1.7 cut short' });
  const id = await harness.start('receipts', { args: { receipts: folder } });
  const asked = await harness.answer('choice', 'answered', LOOP_CHOICES.stop);
  expect(asked).toMatchObject({
    title: 'each: 1 of 3 done, 2 failed.',
    body: expect.stringMatching(/b\.txt.*\n.*c\.pdf.*damaged/),
  });
  expect((await harness.ended(id)).status).toBe('failed');
  expect(harness.model.requests.splice(0)).toHaveLength(3);

  isMended = true;
  await harness.invoke('runs.retry', { id });
  await harness.answer('choice', 'answered', LOOP_CHOICES.skip);
  const run = await harness.ended(id);
  expect(harness.model.requests.map(totalIn)).toEqual(['2']);
  expect(run.summary).toContain('2 of 3 done, 1 failed');
  expect(rowsOf(run)).toHaveLength(3);
});

test('files that are only attached fill the empty field, and are refused where the flow would pass them over', async () => {
  const harness = await startHarness(flowSkill('receipts', receipts), (asked) => answer({ total: totalIn(asked) }));
  const folder = receiptFolder({ 'a.txt': 'Total: 1', 'b.txt': 'Total: 2' });
  const attachments = ['a.txt', 'b.txt'].map((name) => join(folder, name));
  expect(rowsOf(await harness.run('receipts', { attachments }))).toEqual(['item,total', 'a.txt,1', 'b.txt,2']);
  expect(rowsOf(await harness.run('receipts', { attachments: [folder] }))).toContain('March/b.txt,2');
  await expect(harness.start('receipts', { args: { receipts: folder }, attachments })).rejects.toThrow(
    'would not look at a.txt',
  );
});

test('an agent forks a flow, whose step cannot fork, and whose skill node passes on its result', async () => {
  const inner = flow([
    start({ word: 'string' }),
    llm('think', 'Think about {{ word }}', { idea: 'string' }),
    node('polish', 'skill', { skill: 'polisher', input: '{{ idea }}', outputs: [{ name: 'shine', type: 'int' }] }),
    end('Shine {{ shine }}'),
  ]);
  const skills = { ...flowSkill('inner', inner), 'boss.md': agentSkill('boss'), 'polisher.md': agentSkill('polisher') };
  const harness = await startHarness(skills, (asked) => {
    if (skillOf(asked) === 'boss')
      return asked.turn ? finish(asked.last) : calls(call('fork', { skill: 'inner', input: 'tea' }), call('wait'));
    if (skillOf(asked) === 'polisher') return finish(JSON.stringify({ shine: inputOf(asked).length }));
    return asked.turn
      ? answer({ idea: 'green' })
      : calls(call('fork', { skill: 'boss', input: '' }), call('answer', { idea: 'too soon' }));
  });
  const run = await harness.run('boss', { limits: { maxDepth: 2 } });
  expect(run.summary).toContain('Shine 5');
  const step = harness.model.requests.findLast(({ task }) => task === 'Think about tea');
  expect(step.results).toEqual([expect.stringContaining('no tool named fork'), expect.stringContaining('Not run')]);
  expect(toolsOf(step)).toEqual(expect.arrayContaining(['read_file', 'shell', 'answer']));
});

test('a flow keeps to the budget', async () => {
  const many = flow([
    start({ all: 'list' }),
    node('each', 'for', { list_source: 'all', body: graph([llm('say', '{{ item }}')]) }),
    end(),
  ]);
  const harness = await startHarness(flowSkill('many', many), () => ({
    text: 'Said.',
    usage: { completion_tokens: 3000 },
  }));
  const id = await harness.start('many', { args: { all: 'a\nb\nc\nd\ne\nf\ng\nh' }, limits: { maxTokens: 20_000 } });
  await harness.answer('limit', 'rejected');
  const run = await harness.ended(id);
  expect(run.status).not.toBe('completed');
  expect(run.usage.totalTokens).toBeLessThanOrEqual(20_000);
  expect(harness.runtime.inbox.open()).toEqual([]);
});

test('a rejection ends the steps beside it, and code that was cut short is asked about', async () => {
  const slow = `import { existsSync, writeFileSync } from 'node:fs';
    export async function main() {
      if (existsSync('began')) return {};
      writeFileSync('began', '');
      await new Promise((resolve) => setTimeout(resolve, 60_000));
    }`;
  const nodes = [start(), code('slow', slow, {}, {}), node('ok', 'ask', { question: 'Go on?' }), end()];
  const harness = await startHarness(flowSkill('both', flow(nodes, 'start > slow > end', 'start > ok > end')));
  const id = await harness.start('both');
  await expect.poll(async () => (await harness.invoke('runs.files', { id })).length).toBe(1);
  await harness.answer('approval', 'rejected', 'Not today');
  expect(await harness.ended(id)).toMatchObject({
    status: 'cancelled',
    failure: { message: expect.stringContaining('Not today') },
  });

  await harness.invoke('runs.retry', { id });
  expect((await harness.answer('recovery', 'approved')).title).toBe('Run the step “slow” of “Both” again?');
  await harness.answer('approval', 'approved');
  expect((await harness.ended(id)).status).toBe('completed');
});

test('code that outlasts its time takes the error edge', async () => {
  const nodes = [
    start(),
    code('wait', 'function main() { for (;;); }', {}, {}, { timeout: 1, error_branch: true }),
    llm('tell', '{{ wait-error-type }}'),
    end(),
  ];
  const harness = await startHarness(
    flowSkill('late', flow(nodes, 'start > wait > end', 'wait:error > tell > end')),
    ({ task }) => task,
  );
  expect((await harness.run('late')).summary).toBe('TimeoutError');
});

test('running one step again reuses those before it', async () => {
  const two = flow([start(), llm('first', 'One', { a: 'int' }), llm('second', 'After {{ a }}'), end()]);
  const harness = await startHarness(flowSkill('two', two), ({ task }) =>
    task === 'One' ? answer({ a: 1 }) : `Reply ${harness.model.requests.length}`,
  );
  const { id } = await harness.run('two');
  const again = await harness.ended(await harness.invoke('runs.rerun', { id, branch: 'root.1' }));
  expect(again).toMatchObject({ summary: 'Reply 3', branches: [{}, { reused: true }, { title: 'second' }] });
});

const expenseCheck = publicData('cases/expense-check');
test.skipIf(!expenseCheck)(
  'a workflow.yaml of the public format runs unchanged, Python and error edge included',
  async () => {
    const harness = await startHarness({}, ({ task }) => {
      if (task.includes('Send numbers only')) return answer({ 'amount-list': [80, 40.5] });
      return task.includes('List the amounts') ? answer({ 'amount-list': ['eighty'] }) : task.split('\n')[0];
    });
    expect((await harness.run(expenseCheck)).summary).toBe('Explain that 120.5 is over the limit.');
    expect(harness.model.requests[1].task).toMatch(
      /^List the amounts.*eighty.*Send numbers only: unsupported operand/s,
    );
  },
);
