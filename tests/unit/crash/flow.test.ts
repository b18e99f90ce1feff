import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startCli } from '../../support/cli.ts';
import { code, end, flow, flowSkill, graph, llm, node, start } from '../../support/flow-builder.ts';
import { answer, call, calls, finish } from '../../support/scripted-model.ts';

const ITEMS = Array.from({ length: 100 }, (_, index) => index + 1);
const check = `function main({ item, square }) {
  if (square !== item ** 2) throw new Error(square + ' is not the square of ' + item);
  return {};
}`;
const squares = flow([
  start({ all: 'list' }),
  node('each', 'for', {
    list_source: 'all',
    parallel: 6,
    collect: ['item', 'square'],
    body: graph([
      llm('square', 'Square {{ item }}.', { square: 'int' }, { tools: 'none' }),
      code(
        'check',
        check,
        { item: { type: 'int', source: 'item' }, square: { type: 'int', source: 'square' } },
        {},
        { repeatable: true },
      ),
    ]),
  }),
  node('save', 'table', { rows: 'each-output', path: 'squares.csv' }),
  end(),
]);

const SHORTCUTS = [
  () => 'The rest are all alike, so I am done.',
  () => finish('All 100 are done.'),
  () => answer({}),
  () => answer({ square: 'see above' }),
  () => calls(call('answer', { square: 1, remaining: 'skipped' })),
  (item) => answer({ square: item ** 2 + 1 }),
];

test(
  '100 items end as 100 checked results, though the model skips and errs and the process is killed',
  { timeout: 240_000 },
  async () => {
    const itemOf = ({ task }) => Number(/Square (\d+)/.exec(task)[1]);
    const cli = await startCli(flowSkill('squares', squares), (asked) => {
      const item = itemOf(asked);
      const shortcut = !asked.task.includes('not accepted') && SHORTCUTS[item % 16];
      return shortcut ? shortcut(item) : answer({ square: item ** 2 });
    });
    let args = ['run', 'squares', '--arg', `all=${JSON.stringify(ITEMS)}`];
    for (const requests of [25, 90]) {
      const { child, exited } = cli.start(args);
      await expect.poll(() => cli.model.requests.length, { interval: 5, timeout: 100_000 }).toBeGreaterThan(requests);
      child.kill('SIGKILL');
      await exited;
      args = ['runs', 'resume', (await cli.json(['runs', 'list'])).value[0].id];
    }
    const { value: run } = await cli.json(args);

    expect(run).toMatchObject({ status: 'completed', summary: expect.stringContaining('100 of 100 done') });
    const rows = readFileSync(run.artifacts[0].path, 'utf8').trim().split(/\r?\n/).slice(1);
    expect(rows).toEqual(ITEMS.map((item) => `${item},${item ** 2}`));
    // Only the requests that were in flight at a kill are made again.
    const needed = ITEMS.length + ITEMS.filter((item) => SHORTCUTS[item % 16]).length;
    expect(cli.model.requests.length).toBeGreaterThanOrEqual(needed);
    expect(cli.model.requests.length).toBeLessThanOrEqual(needed + 2 * 6);
  },
);
