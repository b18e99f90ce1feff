import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { invokerFor } from '../../src-main/api/invoke.ts';
import { Runtime } from '../../src-main/api/runtime.ts';
import { code, end, flow, flowSkill, graph, llm, node, start } from '../support/flow-builder.ts';
import { tempFolder, writeFiles } from '../support/folders.ts';
import { embeddedEnv } from './embedded.ts';

const RECEIPTS = {
  'in/bakery.txt': 'Corner Bakery\n2 x Rye bread 3.20\nTotal: 6.40',
  'in/hotel.txt': 'Harbour Hotel\n3 nights\nTotal: 412.00',
  'in/taxi.txt': 'City Taxi\nAirport to centre\nTotal: 31.50',
};

const CHECK = `function main({ text, total }) {
  if (!text.includes('Total: ' + total.toFixed(2))) throw new Error('That is not the number after "Total:".');
  return {};
}`;

const receipts = flow([
  start({ receipts: 'folder' }),
  node('each', 'for', {
    list_source: 'receipts',
    collect: ['item', 'total'],
    on_failure: 'stop',
    body: graph([
      node('open', 'read', { path: '{{ item }}' }),
      llm('extract', '{{ open-output }}\n\nWhat is the total of this receipt?', { total: 'float' }, { tools: 'none' }),
      code(
        'check',
        CHECK,
        { text: { type: 'string', source: 'open-output' }, total: { type: 'float', source: 'total' } },
        {},
      ),
    ]),
  }),
  node('save', 'table', { rows: 'each-output', path: 'totals.csv' }),
  end(),
]);

test('a real model completes a flow, with every answer checked', async () => {
  const home = tempFolder();
  writeFiles(join(home, 'skills'), flowSkill('totals', receipts));
  const runtime = await Runtime.open({ origin: 'cli', env: { ...embeddedEnv, SKILLBOOK_HOME: home } });
  onTestFinished(() => runtime.close());
  const invoke = invokerFor(runtime, 'cli');
  const id = await invoke('runs.start', { skill: 'totals', args: { receipts: join(tempFolder(RECEIPTS), 'in') } });
  await (await runtime.runs()).released(id);

  const { status, summary, usage, artifacts, createdAt, endedAt } = await invoke('runs.get', { id });
  console.log(`${status} in ${Math.round((endedAt - createdAt) / 1000)} s, ${usage.requests} requests: ${summary}`);
  expect(status).toBe('completed');
  const rows = readFileSync(artifacts[0].path, 'utf8').trim().split(/\r?\n/);
  expect(rows.slice(1)).toEqual(['in/bakery.txt,6.4', 'in/hotel.txt,412', 'in/taxi.txt,31.5']);
});
