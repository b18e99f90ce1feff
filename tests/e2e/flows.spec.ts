import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { flowIn, stepIn } from '../support/exported-flow.ts';
import { tempFolder, writeFiles } from '../support/folders.ts';
import { answer } from '../support/scripted-model.ts';
import { expect, test } from './support/app.ts';
import { answerDialogs, button, visit } from './support/screens.ts';

const RECEIPTS = { 'a.txt': 'Bakery: 12.50', 'b.txt': 'Hotel: 640', 'c.txt': 'Taxi: 31' };

function readReceipt({ body }) {
  const [, seller, amount] = /(Bakery|Hotel|Taxi): (\d+(?:\.\d+)?)/.exec(JSON.stringify(body.messages));
  return answer({ seller, amount: Number(amount) });
}

const rowsOf = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.replace(/^[^,]*\//, ''));

async function drag(page, from, to) {
  await from.hover();
  await page.mouse.down();
  const { x, y, width, height } = await to.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
  await page.mouse.up();
}

test('a flow is drawn with the mouse, saved, run on a folder, and exported', async ({ app }) => {
  await app.model(readReceipt);
  const page = await app.launch();
  const file = join(app.home, 'skills/receipts/workflow.yaml');
  const saved = () => parse(readFileSync(file, 'utf8'));
  const canvas = page.getByRole('application');
  const panel = page.getByRole('complementary', { name: 'Settings' });
  const palette = page.getByRole('toolbar', { name: 'Steps to add' });
  const step = (name) => canvas.getByRole('group', { name, exact: true });
  async function addAt(place, type) {
    await button(canvas, place).click();
    await page.getByRole('option', { name: new RegExp(`^${type}`) }).click();
    await expect(panel.getByLabel('Step name')).toHaveValue(type);
  }
  async function type(box, text) {
    await box.fill(text);
    await box.press('Enter');
  }

  await visit(page, '/studio');
  await button(page, 'New flow').click();
  await page.getByLabel('Name').fill('Receipts');
  await button(page, 'Create').click();

  await addAt('Add a step between Start and End', 'For each');
  await addAt('Add a step to repeat', 'AI step');
  for (const name of ['seller', 'sum']) {
    await button(panel, 'Add a field').click();
    await type(panel.getByLabel('Field name').last(), name);
  }
  await panel.getByLabel('Kind of sum').selectOption('Number');
  await button(palette, 'If').click();
  await page.getByRole('button', { name: '3 things to fix' }).click();
  await page
    .getByRole('group', { name: 'Things to fix' })
    .getByRole('button', { name: /plain number/ })
    .click();
  await panel.getByLabel('Compared with').fill('500');
  await expect(step('If')).toContainText('sum is over 500');
  await addAt('Add a step after If: Yes', 'Ask me');
  await button(palette, 'Save a table').click();
  await panel.getByLabel('Save as').fill('Receipts.csv');

  await test.step('connecting by dragging, and renaming', async () => {
    await button(panel, 'Disconnect Next from End').click();
    await button(page, 'Tidy up').click();
    await button(page, 'Show the whole flow').click();
    await drag(page, button(canvas, 'Add a step after Save a table'), step('End'));
    await step('AI step').click();
    await type(panel.getByLabel('Field name').last(), 'amount');
    await step('For each').getByText('For each').click();
    await type(panel.getByLabel('Step name'), 'Each receipt');
    await expect.poll(() => saved().nodes[2]?.config?.rows).toBe('Each-receipt-output');
  });

  const { nodes, edges } = saved();
  expect(nodes[0].config.inputs).toMatchObject([{ name: 'folder', type: 'folder' }]);
  expect(nodes[1].config).toMatchObject({ list_source: 'folder', collect: ['item', 'seller', 'amount'] });
  expect(nodes[1].config.body.nodes.map(({ config }) => config)).toMatchObject([
    { files: ['item'], tools: 'read', outputs: [{ name: 'seller' }, { name: 'amount', type: 'float' }] },
    { conditions: [{ variable: 'amount', operator: '>', value: 500 }] },
    { question: expect.stringContaining('{{ amount }}') },
  ]);
  expect(edges.map(({ target }) => target)).toEqual(['for-1', 'table-1', 'end-1']);

  await test.step('the keyboard', async () => {
    await step('AI step').click();
    await page.keyboard.press('ArrowDown');
    await expect(step('If')).toHaveAttribute('aria-current', 'true');
    for (const keys of ['ControlOrMeta+c', 'ControlOrMeta+v']) await page.keyboard.press(keys);
    await expect(step('If 2')).toHaveAttribute('aria-current', 'true');
    await page.keyboard.press('ControlOrMeta+z');
    await expect(step('If 2')).toHaveCount(0);
  });

  const folder = tempFolder();
  writeFiles(folder, RECEIPTS);
  await answerDialogs(app, folder);
  await button(page, 'Run').click();
  await page.getByText('Choose a folder…').click();
  await button(page, 'Run').click();
  await expect(page.getByText(/Keep .*b\.txt/).first()).toBeVisible();
  await button(page, 'Approve').click();
  await expect.poll(async () => (await app.cliJson('runs', 'list'))[0].status).toBe('completed');
  const [{ artifacts }] = await app.cliJson('runs', 'list');
  expect(rowsOf(artifacts[0].path)).toEqual([
    'item,seller,amount',
    'a.txt,Bakery,12.5',
    'b.txt,Hotel,640',
    'c.txt,Taxi,31',
  ]);

  await test.step('its export makes the same table', async () => {
    const out = tempFolder({ 'other.txt': '' });
    await answerDialogs(app, out);
    await visit(page, '/studio/flow/receipts');
    await button(page, 'More').click();
    await page.getByRole('menuitem', { name: 'Export' }).click();
    await button(page, 'Choose a folder and export…').click();
    await button(page, 'Done').click();

    const cwd = tempFolder();
    const { run } = flowIn(join(out, 'receipts'), cwd);
    const enter = (printed, params) => run(...stepIn(printed), '--step-param', JSON.stringify(params)).stdout;
    let printed = enter(run().stdout, { folder });
    while (stepIn(printed)) {
      const [seller, amount] = RECEIPTS[/First read: .*(.\.txt)/.exec(printed)?.[1]]?.split(': ') ?? [];
      printed = enter(printed, seller ? { seller, amount } : { decision: 'approve' });
    }
    expect(rowsOf(join(cwd, 'Receipts.csv'))).toEqual(rowsOf(artifacts[0].path));
  });

  await test.step('an edit made just before the app quits is kept, beside a change made elsewhere', async () => {
    await visit(page, '/studio/flow/receipts');
    await panel.getByLabel('What it does').waitFor();
    appendFileSync(file, '# Changed elsewhere\n');
    await panel.getByLabel('What it does').fill('Mine');
    page.on('dialog', () => {});
    await app.quit('SIGTERM');
    expect(readFileSync(file, 'utf8')).toContain('# Changed elsewhere');
    expect(readFileSync(join(app.home, 'skills/receipts-copy/workflow.yaml'), 'utf8')).toContain('description: Mine');
  });
});
