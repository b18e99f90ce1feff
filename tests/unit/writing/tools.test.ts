import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import { expect, test, vi } from 'vitest';
import { readDocumentText } from '../../../src-main/workspace/documents/read/index.ts';
import { chartData } from '../../../src-main/workspace/documents/write/chart-data.ts';
import { Workspace } from '../../../src-main/workspace/workspace.ts';
import { tempFolder } from '../../support/folders.ts';
import { agentSkill, inputOf, startHarness } from '../../support/harness.ts';
import { call, calls } from '../../support/scripted-model.ts';
import { partOf, sheetsIn } from '../../support/workbooks.ts';

const write = (path, content, more) => call('write_file', { path, content, ...more });

async function useTools(toolCalls, request) {
  const harness = await startHarness({ 'solo.md': agentSkill('solo') }, { solo: [calls(...toolCalls), 'Done.'] });
  const { workspace } = await harness.run('solo', request);
  return { file: (name) => join(workspace, name), results: harness.model.requests[1].results };
}

const REPORT = `# 季度 report

**重点：**增长 *well*, see [the site](https://example.com/?a=1&b=2).

1. First
2. Second

| Region | Sales |
|---|---|
| 华东 | 1,200 |

![Sales](my chart.png) ![Remote](https://example.com/x.png)`;

test(
  'a chart is drawn, and goes into a PDF and a Word document that can be added to',
  { timeout: 120_000 },
  async () => {
    const { file, results } = await useTools([
      write('sales.xlsx', [
        { Region: '华东', Sales: 300 },
        { Region: 'North', Sales: 100 },
      ]),
      call('draw_chart', { path: 'my chart.png', type: 'bar', data: 'sales.xlsx' }),
      call('draw_chart', { path: 'pie.svg', type: 'pie', data: 'a,b\n华东,1\ny,2' }),
      write('r.pdf', REPORT),
      write('r.docx', REPORT),
      write('r.docx', '## Later\n\n1. Again, with [a link](https://example.org)\n\n![Pie](pie.svg)', { append: true }),
    ]);
    expect(results.slice(3)).toEqual([
      expect.stringMatching(/^Wrote r.pdf. Pictures from the web/),
      expect.stringMatching(/^Wrote/),
      'Added to r.docx.',
    ]);

    const image = await loadImage(readFileSync(file('my chart.png')));
    const context = createCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const barAt = (share) =>
      new Uint32Array(context.getImageData(image.width * share, 0, 1, image.height).data.buffer).filter(
        (pixel) => pixel === 0xffd65b5b,
      ).length;
    expect(barAt(0.3) / barAt(0.74)).toBeCloseTo(3, 1);
    expect(readFileSync(file('pie.svg'), 'utf8')).toMatch(/^(?!.*<text).*<svg.*<path/s);

    expect((await readDocumentText(file('r.pdf'))).replace(/\s/g, '')).toMatch(
      /季度report重点：增长well.*First.*Second.*华东1,200.*1\/1/,
    );
    expect(readFileSync(file('r.pdf'), 'latin1').match(/NotoSansSC-Bold|\/Subtype \/Image|\/URI \(/g)).toEqual(
      expect.arrayContaining(['NotoSansSC-Bold', '/Subtype /Image', '/URI (']),
    );
    expect(await readDocumentText(file('r.docx'))).toMatch(
      /# 季度 report.*重点：.*Second.*华东.*## Later.*Again.*example\.org/s,
    );
    const body = partOf(readFileSync(file('r.docx')), 'word/document.xml');
    expect(new Set(body.match(/numId w:val="\d+"/g)).size).toBe(2);
    expect(new Set(body.match(/r:embed="\w+"/g)).size).toBe(2);
  },
);

test('what cannot be written is refused, and leaves no file', async () => {
  const workspace = tempFolder();
  const { results } = await useTools(
    [
      write('a.xls', 'a,b'),
      write('a.png', 'a'),
      write('a.pdf', 'مرحبا'),
      write('a.docx', '![x](gone.png)'),
      write('a.docx', `![x](${join(tempFolder({ 'x.png': '' }), 'x.png')})`),
      write('a.xlsx', '[{', { append: true }),
      call('draw_chart', { path: 'c.png', type: 'line', data: 'a,b\nx,1\ny,lots', columns: ['a', 'b'] }),
    ],
    { workspace },
  );
  expect(results).toEqual(
    [
      /\.xlsx file instead/,
      /draw_chart/,
      /\.docx file instead/,
      /no file gone/,
      /outside/,
      /not valid JSON/,
      /“lots”/,
    ].map((words) => expect.stringMatching(words)),
  );
  expect(readdirSync(workspace)).toEqual([]);
});

test('an edit brings no formula into a CSV file', async () => {
  const edit = (new_text) => call('edit_file', { path: 'a.csv', old_text: '2', new_text });
  const { file, results } = await useTools([write('a.csv', 'a,b\n1,2'), edit('=A1'), edit('-3')]);
  expect(results[1]).toMatch(/would run/);
  expect(readFileSync(file('a.csv'), 'utf8')).toBe('a,b\n1,-3');
});

test('parallel branches each add their row', async () => {
  const names = ['a', 'b', 'c', 'd'];
  const harness = await startHarness(
    { 'lead.md': agentSkill('lead'), 'one.md': agentSkill('one') },
    {
      lead: [calls(...names.map((input) => call('fork', { skill: 'one', input })), call('wait')), 'Done.'],
      one: [(asked) => calls(write('all.xlsx', `Name,N\n${inputOf(asked)},1`, { append: true })), 'Done.'],
    },
  );
  const { workspace } = await harness.run('lead');
  const sheet = sheetsIn(readFileSync(join(workspace, 'all.xlsx'))).Sheet1;
  expect([2, 3, 4, 5].map((row) => sheet[`A${row}`].v).sort()).toEqual(names);
});

test.each(['before', 'after'])('an append that is cut off %s the file changes happens once', async (moment) => {
  const harness = await startHarness(
    { 'solo.md': agentSkill('solo') },
    { solo: [calls(write('log.txt', 'one\n'), write('log.txt', 'two\n', { append: true })), 'Done.'] },
  );
  const { replace } = Workspace.prototype;
  const reached = Promise.withResolvers();
  const spy = vi.spyOn(Workspace.prototype, 'replace').mockImplementation(async function (file, fresh) {
    spy.mockRestore();
    if (moment === 'after') await replace.call(this, file, fresh);
    // As another branch might, before this one has its turn again.
    writeFileSync(file, 'other\n', { flag: 'a' });
    reached.resolve({ restarted: harness.restart() });
    await new Promise((resolve) => setTimeout(resolve, 100));
    throw new Error('Cut off');
  });
  const id = await harness.start('solo');
  await (
    await reached.promise
  ).restarted;
  const { workspace } = await harness.ended(id);
  expect(readFileSync(join(workspace, 'log.txt'), 'utf8')).toBe(
    moment === 'after' ? 'one\ntwo\nother\n' : 'one\nother\ntwo\n',
  );
  expect(readdirSync(workspace)).toEqual(['log.txt']);
});

test('a chart sums repeated labels and leaves out the totals', () => {
  const table = [
    ['Shop', 'Note', 'Sum'],
    ['a', 'x', '$1.50'],
    ['b', 'y', 5],
    ['a', 'z', 2],
    ['Total', '', 8.5],
  ];
  expect(chartData(table, { type: 'bar' })).toMatchObject({
    labels: ['a', 'b'],
    series: [{ name: 'Sum', values: [3.5, 5] }],
  });
  expect(() =>
    chartData(
      [
        ['Jan', 1],
        ['Feb', 2],
      ],
      { type: 'bar' },
    ),
  ).toThrow(/header row/);
  expect(() => chartData(table, { type: 'pie', columns: ['Cost'] })).toThrow(/Shop, Note, Sum/);
});
