import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRows } from '../../../src-main/workspace/documents/read/index.ts';
import { tempFolder } from '../../support/folders.ts';
import { agentSkill, startHarness } from '../../support/harness.ts';
import { call, calls } from '../../support/scripted-model.ts';
import { pdf, picture } from './support/files.ts';

const SALES = `Code;Amount\n${Array.from({ length: 5000 }, (_, index) => `0${index};0,10`).join('\n')}`;

function attached(files) {
  const folder = tempFolder(files);
  return Object.keys(files).map((name) => join(folder, name));
}

async function useTools(files, toolCalls, options) {
  const skills = { 'solo/SKILL.md': agentSkill('solo'), 'solo/template.html': '<b>{{name}}</b>' };
  const harness = await startHarness(skills, { solo: [calls(...toolCalls), 'Done.'] }, options);
  const run = await harness.run('solo', { attachments: attached(files) });
  return { run, ...harness.model.requests[1] };
}

test('a model gets the outline of a long table, queries it, and saves the whole result', async () => {
  const { results, run } = await useTools({ 'sales.csv': SALES }, [
    call('read_file', { path: 'sales.csv' }),
    call('query_table', { files: 'sales.csv', sql: 'SELECT sum(Amount) AS sum FROM sales' }),
    call('query_table', { files: ['sales.csv'], sql: 'SELECT * FROM t1' }),
    call('query_table', { files: ['sales.csv'], sql: 'SELECT * FROM t1', save_as: 'all.xlsx' }),
    call('query_table', { files: ['sales.csv'], sql: 'SELECT 1', save_as: 'sales.csv' }),
    call('query_table', { files: ['../../../skillbook.db'], sql: 'SELECT 1' }),
  ]);
  expect(results[0]).toMatch(/^Table sales \(5000 rows\): "Code" text, "Amount" number\n[^]{0,200}Use query_table/);
  expect(JSON.parse(results[1])).toEqual({ columns: ['sum'], rows: [[500]], total: 1 });
  expect(JSON.parse(results[2])).toMatchObject({ rows: { length: 100 }, total: 5000, next_page: 2 });
  expect(results[4]).toMatch(/one of the files being queried/);
  expect(results[5]).toMatch(/outside the workspace/);
  const { path } = run.artifacts.find(({ name }) => name === 'all.xlsx');
  expect(await readRows(path, { limit: 1 })).toMatchObject({ rows: [['00', 0.1]], total: 5000 });
});

test('text that may be edited can be read as it is', async () => {
  const files = {
    'a.html': '<h1>Hi</h1><script>x</script>',
    'a.csv': 'a;b\n1,5;2\n',
    'long.csv': SALES,
    'old.txt': Buffer.from('\uFEFFCafé', 'utf16le'),
  };
  const reads = [
    { path: 'a.html' },
    { path: 'a.html', raw: true },
    { path: 'template.html' },
    { path: 'a.csv' },
    { path: 'long.csv', raw: true },
    { path: 'old.txt' },
  ];
  const { results } = await useTools(
    files,
    reads.map((input) => call('read_file', input)),
  );
  expect(results).toEqual([
    expect.stringMatching(/^# Hi\n\[.*raw: true.\]$/),
    files['a.html'],
    '<b>{{name}}</b>',
    files['a.csv'],
    `${SALES.slice(0, 16_000)}\n[Page 1 of 4. Read on with page 2.]`,
    'Café',
  ]);
});

test('a model that sees is shown a scan, four pages at a time', async () => {
  const scan = pdf(Array(5).fill(picture(['Receipt'])));
  const { results, body } = await useTools({ 'scan.pdf': scan }, [call('read_file', { path: 'scan.pdf' })], {
    models: ['gpt-4o'],
  });
  expect(results[0]).toMatch(/PDF page 4, a scan, shown with this text.\]\n\[Page 1 of 2/);
  expect(JSON.stringify(body).match(/data:image\/jpeg;base64/g)).toHaveLength(4);
});

test('a function gets rows as data', async () => {
  const code = `/** Counts. */ export default async (_, tools) => {
    const { rows } = await tools.query_table({ files: ['sales.csv'], sql: 'SELECT * FROM sales' });
    return [rows.length, (await tools.read_file({ path: 'sales.csv' })).slice(0, 11)].join();
  };`;
  const harness = await startHarness({ 'count.js': code });
  const run = await harness.run('count', { attachments: attached({ 'sales.csv': SALES }) });
  expect(run.summary).toBe('5000,Code;Amount');
});
