import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../support/folders.ts';
import { call, calls, finish } from '../support/scripted-model.ts';
import { workbookOf } from '../support/workbooks.ts';
import { pdf, picture } from '../unit/reading/support/files.ts';
import { expect, test } from './support/app.ts';
import { expectReadable } from './support/contrast.ts';
import { button, visit } from './support/screens.ts';

const write = (path, content, more) => call('write_file', { path, content, ...more });

test('an agent reads a scan, sums a workbook and writes documents, which the window shows', async ({ app }) => {
  const folder = tempFolder({ 'receipt.pdf': pdf([picture(['Total due 44.00', '北京科技有限公司'])]) });
  const [book, receipt] = ['Costs.xlsx', 'receipt.pdf'].map((name) => join(folder, name));
  const rows = Array.from({ length: 150 }, (_, index) => [46023 + index, `Shop ${index}`, 10]);
  const total = ['Total', null, ['=SUM(C2:C151)', 1500]];
  writeFileSync(book, workbookOf([['Date', 'Shop', 'Amount'], ...rows, total], { summary: [['&lt;b>Kept']] }));
  const report = `# 季度 report\n\n![Sales](Sales.png)\n\n${'Sales were **good** in the east.\n\n'.repeat(30)}`;
  app.addSkills({ 'report.md': '# Report\n\nWrites a report.' });
  await app.model(({ turn, results }) =>
    turn
      ? finish(results.slice(0, 2).join('\n\n'), ['Report.pdf'])
      : calls(
          call('read_file', { path: 'receipt.pdf' }),
          call('query_table', { files: ['Costs.xlsx'], sql: 'SELECT sum(Amount / 100) AS Spent FROM costs' }),
          write('Costs.xlsx', 'Date,Shop,Amount\n2026-06-01,火车,45.5', { append: true, sheet: 'My costs' }),
          call('draw_chart', { path: 'Sales.png', type: 'bar', data: 'Region,Sales\n华东,3\nNorth,2' }),
          write('Report.pdf', report),
          write('Report.docx', report),
        ),
  );
  const page = await app.launch();
  const dialog = page.getByRole('dialog');
  await visit(page, `/runs/${await app.invoke('runs.start', { skill: 'report', attachments: [book, receipt] })}`);

  await button(page, 'See the change to Costs.xlsx').click({ timeout: 60_000 });
  await expect(dialog.locator('ins').first()).toContainText('火车');
  await button(dialog, 'Close').click();

  const result = page.getByRole('region', { name: 'Result' });
  await expect(result).toContainText(/OCR.*Total due 44.00\s+北京科技有限公司.*\[\[15\]\]/s);

  const main = page.getByRole('region', { name: 'Report.pdf' });
  await expect(main.getByRole('img', { name: 'Report.pdf, page 1' })).toHaveJSProperty('naturalHeight', 2000);
  await button(main, 'Next').click();
  await expect(main.getByRole('img', { name: 'Report.pdf, page 2' })).toBeVisible();

  await button(page, 'Preview Costs.xlsx').click();
  await expect(dialog.getByRole('row').nth(1)).toHaveText(/2\s*01\/01\/2026\s*Shop 0\s*10.00/);
  await expectReadable(page);
  await button(dialog, 'Next').click();
  await expect(dialog.getByRole('row').last()).toHaveText(/Total\s*1,545.50/);
  await dialog.getByRole('radio', { name: 'Summary' }).click();
  await expect(dialog.getByRole('columnheader').last()).toHaveText('<b>Kept');
  await button(dialog, 'Close').click();

  await button(page, 'Preview Report.docx').click();
  await expect(dialog.getByRole('heading', { name: '季度 report' })).toBeVisible();
});
