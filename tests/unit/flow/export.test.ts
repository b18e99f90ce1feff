import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { readRows } from '../../../src-main/workspace/documents/read/index.ts';
import { startCli } from '../../support/cli.ts';
import { exportedFlow, stepIn } from '../../support/exported-flow.ts';
import { code, end, flow, flowSkill, graph, llm, node, start, when } from '../../support/flow-builder.ts';
import { tempFolder, writeFiles } from '../../support/folders.ts';
import { startHarness } from '../../support/harness.ts';
import { answer, call, calls } from '../../support/scripted-model.ts';

const add = `import json\ndef main(amount_list):\n    print('adding')\n    return {'sum': float(sum(amount_list))}`;
const label = 'export const main = ({ sum }: { sum: number }) => ({ label: `${sum} EUR` });';
const expenses = flow(
  [
    start(),
    llm('ask', 'List the amounts.'),
    code('main', add, { 'amount-list': 'list' }, { sum: 'float' }, { language: 'python', error_branch: true }),
    llm('fix', 'Numbers only: {{ main-error-type }}'),
    code('word', label, { sum: { type: 'float', source: 'sum' } }, { label: 'string' }, { language: 'typescript' }),
    llm('tell', 'Say {{ label }}.'),
    end(),
  ],
  'start > ask > main > word > tell > end',
  'main:error > fix:retry > main',
);

test('an export is a valid skill that takes its steps only in order', async () => {
  const cli = await startCli(flowSkill('expenses', { ...expenses, description: '' }));
  const { folder, run, env } = await exportedFlow(cli, 'expenses');
  expect(readdirSync(folder).sort()).toEqual([
    'SKILL.md',
    'agent_interface.json',
    'inference',
    'scripts',
    'workflow.yaml',
  ]);
  expect(readFileSync(join(folder, 'SKILL.md'), 'utf8')).toMatch(
    /description: "?Carries out.*Python 3, with the modules json/s,
  );
  expect((await cli.json(['validate', join(folder, 'SKILL.md')])).value.errors).toEqual([]);
  expect(readFileSync(join(folder, 'inference/prompt-3.md'), 'utf8')).toBe('Say {{ label }}.\n');
  const { exits } = JSON.parse(readFileSync(join(folder, 'agent_interface.json'), 'utf8'));
  expect(exits[0].next_code_entries).toMatchObject([
    { step_id: 'main', input_schema: [{ name: 'amount-list', required: true }] },
  ]);
  const before = readdirSync(folder, { recursive: true });

  const first = run();
  expect(first).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^List the amounts\..*task-id: t1.*--step-id main/s),
  });
  expect(run('--step-id', 'word', '--step-param', '{}')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^StepOutOfOrder/),
  });
  expect(run('--finalize').stderr).toContain('has steps left');
  expect(run('--step-id', 'main', '--step-param', '{oops').status).toBe(2);
  expect(run().stdout).toBe(first.stdout);

  expect(run('--step-id', 'main', '--step-param', '{"amounts": 1}')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('amount-list is missing'),
  });
  expect(run(...stepIn(first.stdout), '--step-param', '{}').stderr).toContain('used already');
  expect(run('--step-id', 'main', '--step-param', '{"amount-list": ["ten"]}')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Numbers only: TypeError'),
  });
  const last = run(
    '--step-id',
    'main',
    '--step-param-b64',
    Buffer.from('{"amount-list": [80, 40.5]}').toString('base64'),
  );
  expect(last).toMatchObject({
    stdout: expect.stringMatching(/^Say 120\.5 EUR\..*--finalize\n$/s),
    stderr: 'adding\n',
  });

  const closed = spawnSync('python3', [join(folder, 'scripts/main.py'), '--task_id', 't1', '--finalize'], {
    env,
    encoding: 'utf8',
  });
  expect(closed).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Task completed.*"sum": 120\.5/s) });
  expect(readdirSync(folder, { recursive: true })).toEqual(before);

  writeFiles(folder, { 'scripts/rates.csv': 'EUR,1' });
  const { value: again } = await cli.json([
    'export',
    folder,
    '--format',
    'fsm',
    '--out',
    join(tempFolder(), 'expenses'),
  ]);
  expect(readdirSync(again.path, { recursive: true }).sort()).toEqual([...before, join('scripts', 'rates.csv')].sort());
});

const receipts = flow([
  start({ receipts: 'folder' }),
  node('each', 'for', {
    list_source: 'receipts',
    parallel: 2,
    collect: ['item', 'total'],
    body: graph(
      [
        llm('read', 'Total?', { total: 'float' }, { files: ['item'] }),
        when('large', 'total', '>', 500),
        node('confirm', 'ask', { question: '{{ total }}?' }),
      ],
      'read > large:if > confirm',
    ),
  }),
  node('save', 'table', { rows: 'each-output', path: 'totals.xlsx' }),
  end(),
]);

test('an export asks for inputs, passes on questions, replaces no file, and reports an expired task', async () => {
  const cli = await startCli(flowSkill('receipts', receipts));
  const cwd = tempFolder({ 'in/a.txt': '900', 'in/b.txt': '7', 'totals.xlsx': 'mine' });
  const { run, env } = await exportedFlow(cli, 'receipts', cwd);
  const enter = ({ stdout }, params) => run(...stepIn(stdout), '--step-param', JSON.stringify(params));
  expect(enter(run(), { receipts: 'gone' }).stderr).toBe('ValueError: There is no folder gone.\n');
  const first = enter(run(), { receipts: 'in' });
  expect(first.stdout).toMatch(/^First read: in\/a\.txt.*item 1 of 2/s);

  env.FLOW_TASK_TIMEOUT = '0.01';
  await sleep(20);
  expect(run()).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/^TaskExpired/) });
  delete env.FLOW_TASK_TIMEOUT;

  const question = enter(first, { total: '900' });
  expect(question.stdout).toMatch(/Never answer it yourself\.\n\n900\?/);
  expect(enter(enter(question, { decision: 'approve' }), { total: 7 }).stdout).toContain(
    'Saved 2 rows in totals (2).xlsx',
  );
  expect(readFileSync(join(cwd, 'totals.xlsx'), 'utf8')).toBe('mine');
  expect((await readRows(join(cwd, 'totals (2).xlsx'), { limit: 9 })).rows).toEqual([
    ['in/a.txt', 900],
    ['in/b.txt', 7],
  ]);
});

test('a task can be entered at code that takes nothing, and the printed command is no answer as it stands', async () => {
  const first = code('first', 'const main = () => ({ n: 2 });', {}, { n: 'int' });
  const cli = await startCli(
    flowSkill('short', flow([start(), first, llm('name', 'Name {{ n }}.', { word: 'string' }), end()])),
  );
  const { run } = await exportedFlow(cli, 'short');
  const { stdout } = run('--step-id', 'first', '--step-param', '{}');
  expect(stdout).toMatch(/^Name 2\./);
  expect(run(...stepIn(stdout), '--step-param', /--step-param '(.*)'/.exec(stdout)[1])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('angle brackets: word'),
  });
});

test('a node that an export cannot serve is named, and nothing is written', async () => {
  const cli = await startCli(flowSkill('nested', flow([start(), node('Polish', 'skill', { skill: 'tour' }), end()])));
  const out = join(tempFolder(), 'nested');
  expect(await cli.run(['export', 'nested', '--format', 'fsm', '--out', out])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('“Polish” runs another skill'),
  });
  expect(existsSync(out)).toBe(false);
});

test('an outside agent drives the export in the sandbox, and is not taken at its word', async () => {
  const twice = flow([
    start({ n: 'int' }),
    llm('double', 'Double {{ n }}.', { twice: 'int' }),
    end('It is {{ twice }}.'),
  ]);
  const harness = await startHarness(flowSkill('twice', twice), ({ task, turn, last }) => {
    if (!task.includes('never begun') || last.includes('Final variables')) return answer({ report: 'All done.' });
    if (turn === 0)
      return calls(
        call('shell', { command: `node ${/folder is (\S+)\./.exec(task)[1]}/scripts/main.mjs --task-id test` }),
      );
    const value = /Double (\d+)/.exec(last)?.[1] * 2 || /"n":(\d+)/.exec(task)[1];
    return calls(call('shell', { command: /^node .*/m.exec(last)[0].replace(/<\w+>/, value) }));
  });
  const run = await harness.ended(await harness.invoke('flows.testOutside', { skill: 'twice', args: { n: 21 } }));
  expect(run).toMatchObject({
    status: 'completed',
    summary: expect.stringMatching(/It is 42\.$/),
    artifacts: [],
    usage: { requests: 5 },
  });
  expect(harness.model.requests[0].body.tools.map((tool) => tool.function.name)).toEqual([
    'read_file',
    'write_file',
    'list_files',
    'shell',
    'ask_user',
    'answer',
  ]);
});
