import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { clickNotificationBody, hasTestDesktop } from '../setup/desktop-controls.ts';
import { tempFolder, writeFiles } from '../support/folders.ts';
import { call, calls, finish } from '../support/scripted-model.ts';
import { expect, test } from './support/app.ts';
import { expectNotifications } from './support/asking.ts';
import { answerDialogs, button, visit } from './support/screens.ts';

test.skip(!hasTestDesktop, 'Notifications can be read only in the Linux test desktop.');

const SKILL = `---
inputs:
  - { name: invoice, type: file, required: true }
  - { name: currency, type: string }
---
# Read an invoice

Notes what an invoice is for.
`;

test('a folder is watched with the window closed, and one notification leads to the result', async ({ app }) => {
  const [watched, results, config] = [tempFolder({ 'old.txt': 'old' }), tempFolder(), tempFolder()];
  app.addSkills({ 'invoice.md': SKILL });
  const model = await app.model(({ turn, last }) => {
    if (turn === 0) return calls(call('read_file', { path: 'acme.txt' }));
    return turn === 1 ? calls(call('write_file', { path: 'note.txt', content: last })) : finish('Noted it.');
  });
  let page = await app.launch({ env: { XDG_CONFIG_HOME: config } });
  await visit(page, '/automations?new=invoice');
  const form = page.getByRole('dialog');
  await expect(form.getByRole('status')).toContainText(/Next times.*9:00/);
  await form.getByRole('radio', { name: 'When a file lands in a folder' }).click();
  await form.getByLabel('Currency').fill('EUR');
  await button(form, 'Switch it on').click();
  await expect(form.getByRole('alert')).toHaveText(['Choose a folder.', 'Choose a folder.']);
  for (const [label, folder] of Object.entries({ 'Folder to watch': watched, 'Save results in': results })) {
    await answerDialogs(app, folder);
    await form.getByLabel(label).click();
    await expect(form.getByLabel(label)).toHaveAttribute('title', folder);
  }
  await button(form, 'Switch it on').click();
  await expect(page.getByText('It has not run yet.')).toBeVisible();

  const login = page.getByRole('switch', { name: 'Start Skillbook when I log in' });
  await login.click();
  await expect(login).toBeChecked();
  expect(readFileSync(join(config, 'autostart/skillbook.desktop'), 'utf8')).toContain(
    `"--data-folder=${app.home}" "--hidden"`,
  );

  await app.closeWindow();
  writeFiles(watched, { 'acme.txt': 'Total 42' });
  await expect.poll(() => readdirSync(results), { timeout: 20_000 }).toEqual(['note - acme.txt']);
  await expectNotifications({ summary: 'Finished: Read an invoice', body: 'Saved as note - acme.txt' });
  expect(readFileSync(join(results, 'note - acme.txt'), 'utf8')).toContain('Total 42');
  expect(model.requests[0].task).toContain('EUR');

  await clickNotificationBody();
  page = await app.window();
  await expect(page.getByRole('main')).toContainText('Noted it.');
  await visit(page, '/settings?section=spending');
  const spending = page.getByRole('region', { name: 'Spending' });
  await spending.getByRole('radio', { name: 'By skill' }).click();
  await expect(spending).toContainText('Read an invoice');

  await visit(page, '/automations');
  await page.getByRole('button', { name: /Read an invoice/ }).click();
  await expect(page.getByRole('list', { name: 'History' })).toContainText('Saved as note - acme.txt');
  await button(page, 'Delete').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(page.getByText('Let a skill run by itself')).toBeVisible();
});
