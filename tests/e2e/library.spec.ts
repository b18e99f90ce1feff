import { join } from 'node:path';
import { tempFolder } from '../support/folders.ts';
import { expect, test } from './support/app.ts';
import { answerDialogs, button, dropFiles, visit, watchOpening } from './support/screens.ts';

const receipts = (description) => `---
description: ${description}
example: The March trip
inputs:
  - { name: bank_export, type: file, required: true }
  - { name: currency, options: [EUR, USD], default: EUR }
  - { name: limit, type: number }
  - { name: tips, type: boolean }
---
# Sort receipts

**Output**

- An <b>expense</b> report ![chart](https://example.com/chart.png), see [the rules](https://example.com/rules), not [this](file:///etc/hosts).
`;

test('skills are found, added and run with what was typed', async ({ app }) => {
  const model = await app.model(() => 'Sorted.', { connect: false });
  const files = tempFolder({
    'bank.csv': 'a,b',
    'taxi.txt': '12',
    'new/SKILL.md': '# Brand new\n\nDoes a thing.',
    'empty/photo.png': '',
  });
  app.addSkills({
    'receipts/SKILL.md': receipts('Turn receipts into an expense report.'),
    'receipts/rules.txt': 'No first class.',
    'broken/SKILL.md': '---\nentry_script: missing.py\n---\n# Broken one',
    'pager.js': `export const kind = 'channel'; export const description = 'Ask by pager.'; export default () => 'yes';`,
    ...Object.fromEntries(Array.from({ length: 70 }, (_, n) => [`zz-${n}.md`, `# Zz ${n}\n\nFiller.`])),
  });
  const page = await app.launch();
  const opened = await watchOpening(app);
  const main = page.getByRole('main');

  await test.step('the list', async () => {
    await page.getByRole('link', { name: 'Library', exact: true }).click();
    await expect(main.getByRole('listitem')).toHaveCount(50);
    const broken = main.getByRole('listitem').filter({ hasText: 'Broken one' });
    await expect(broken).toContainText('missing.py');
    await button(broken, 'Show file').click();
    await expect.poll(opened).toEqual([join(app.home, 'skills/broken/SKILL.md')]);
    await button(page, 'Next').click();
    await expect(main).toContainText(/51–(\d+) of \1/);

    await dropFiles(page, join(files, 'empty'));
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText(/Nothing was added.*empty/);
    await answerDialogs(app, join(files, 'new'));
    await button(page, 'Choose a folder…').click();
    await button(page, 'Install').click();
    await expect(page.getByText('Added “Brand new”.').first()).toBeVisible();
    await page.getByLabel('Search skills').fill('brand');
    await expect(main.getByRole('listitem')).toHaveText([/Brand new/]);
    app.addSkills({ 'other.md': '# Brand other\n\nMore.' });
    await expect(main.getByRole('listitem')).toHaveCount(2);
  });

  await test.step('a custom channel is off until switched on', async () => {
    await visit(page, '/library/pager');
    await expect(page.getByRole('switch')).not.toBeChecked();
    await page.getByRole('switch').click();
    await expect.poll(() => app.invoke('library.get', { id: 'pager' })).toMatchObject({ enabled: true });
  });

  const text = page.getByLabel('Anything else?');
  await test.step('Home carries words and files to the form', async () => {
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByLabel('What do you need done?').fill('I need an expense report');
    await dropFiles(page, join(files, 'taxi.txt'));
    await page.keyboard.press('Enter');
    await expect(text).toHaveValue('I need an expense report');
    await expect(page.getByLabel('Attached files')).toHaveText('taxi.txt');
    await button(page, 'Try with an example').click();
  });

  await test.step('a skill’s text stays text', async () => {
    await expect(main.getByRole('link', { name: 'the rules' })).toBeVisible();
    await expect(main).toContainText('An <b>expense</b> report chart');
    await expect(main.locator('img, a[href^=file]')).toHaveCount(0);
    await main.getByRole('link', { name: 'the rules' }).click();
    await expect.poll(opened).toContain('https://example.com/rules');
    await page.getByRole('button', { name: /^Files/ }).click();
    await page.getByRole('button', { name: 'rules.txt' }).click();
    await expect(page.getByRole('dialog')).toContainText('No first class.');
    await page.keyboard.press('Escape');
  });

  await test.step('a model is connected without leaving the form', async () => {
    await button(page, 'Connect a model').click();
    await page.getByRole('button', { name: 'Custom server' }).click();
    await page.getByLabel('Server address').fill(model.url);
    await page.keyboard.press('Enter');
    await button(page, 'Test and connect').click();
    await expect(page.getByRole('dialog')).toBeHidden();
  });

  await test.step('nothing typed is lost to a failed start or an edit on disk', async () => {
    await page.getByLabel('Limit').fill('12,5');
    await page.getByLabel('Currency').selectOption('USD');
    await page.getByLabel('Tips').click();
    await button(page, 'Run').click();
    await expect(main.getByRole('alert')).toContainText('bank_export');
    app.addSkills({ 'receipts/SKILL.md': '---\nentry_script: lost.py\n---\n# Sort receipts' });
    await expect(main).toContainText('This skill cannot run');
    app.addSkills({ 'receipts/SKILL.md': receipts('Now edited.') });
    await expect(main).toContainText('Now edited.');
    await expect(text).toHaveValue('I need an expense report\n\nThe March trip');
  });

  await answerDialogs(app, join(files, 'bank.csv'));
  await page.getByLabel('Bank export').click();
  await page.getByRole('button', { name: 'Options' }).click();
  await page.getByLabel('Model', { exact: true }).click();
  await page.getByLabel('Search models').fill('other-model');
  await page.getByRole('option', { name: 'Custom server' }).click();
  await page.getByLabel('Budget in dollars').fill('1,000');
  await expect(main).toContainText('Type an amount in dollars');
  await page.getByLabel('Budget in dollars').fill('0,75');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByRole('region', { name: 'Result' })).toContainText('Sorted.');

  const [{ id }] = await app.invoke('runs.list');
  expect(await app.invoke('runs.get', { id })).toMatchObject({
    model: 'other-model@custom',
    limits: { budgetUsd: 0.75 },
    attachments: ['bank.csv', 'taxi.txt'],
  });
  const { events } = await app.invoke('runs.events', { id, branch: 'root' });
  expect(events[0].args).toEqual({ bank_export: 'bank.csv', currency: 'USD', limit: 12.5, tips: true });
});
