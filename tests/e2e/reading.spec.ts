import { join } from 'node:path';
import { tempFolder } from '../support/folders.ts';
import { call, calls } from '../support/scripted-model.ts';
import { pdf, picture, workbook } from '../unit/reading/support/files.ts';
import { expect, test } from './support/app.ts';
import { visit } from './support/screens.ts';

test('an agent reads a scanned PDF and sums a workbook, with nothing installed', async ({ app }) => {
  const files = {
    'receipt.pdf': pdf([picture(['Total due 44.00', '北京科技有限公司'])]),
    'costs.xlsx': workbook({
      Costs: [
        ['Item', 'Cost'],
        ['Tea', 0.1],
        ['Jam', 0.2],
      ],
    }),
  };
  const folder = tempFolder(files);
  const work = calls(
    call('read_file', { path: 'receipt.pdf' }),
    call('query_table', { files: ['costs.xlsx'], sql: 'SELECT sum(Cost) AS Spent FROM costs' }),
  );
  await app.model(({ turn, results }) => (turn === 0 ? work : results.join('\n\n')));
  app.addSkills({ 'check.md': '# Check costs\n\nCheck the costs.\n' });
  const page = await app.launch();
  const attachments = Object.keys(files).map((name) => join(folder, name));
  await visit(page, `/runs/${await app.invoke('runs.start', { skill: 'check', attachments })}`);

  const result = page.getByRole('region', { name: 'Result' });
  await expect(result).toContainText(/OCR.*Total due 44.00\s+北京科技有限公司.*\[\[0.3\]\]/s, { timeout: 60_000 });
});
