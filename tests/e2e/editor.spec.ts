import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';
import { button, visit } from './support/screens.ts';

const ENTRY = [
  '---',
  '# Written by the office',
  'name: brief',
  'description: Turn notes into a brief.',
  'license: MIT',
  '---',
  '',
  '# Write a brief',
  '',
  '<!-- body -->',
  '',
  '1. Fork `facts.md` with the notes, and wait.',
  '2. Write the brief.',
  '',
].join('\r\n');

test('a skill is edited, meets a change on disk, is restored, and loses a file', async ({ app }) => {
  await app.model(() => 'Done.');
  app.addSkills({ 'brief/entry.md': ENTRY, 'brief/facts.md': '# Find the facts\n\nList the facts in the notes.\n' });
  const file = join(app.home, 'skills/brief/entry.md');
  const onDisk = () => readFileSync(file, 'utf8');
  const page = await app.launch();
  await visit(page, '/studio/skill/brief');
  const text = page.getByRole('textbox', { name: 'Text of entry.md' });

  await test.step('the form and the text stay in step, and nothing else in the file changes', async () => {
    await expect(page.getByRole('button', { name: /Show the call.*entry.md, line 12/ })).toBeVisible();
    await expect(page.locator('.cm-lint-marker-warning')).toHaveCount(1);
    await page.getByLabel('Description').fill('Notes in: brief out.');
    await expect(text).toContainText('description: "Notes in: brief out."');
    await page.keyboard.press('ControlOrMeta+s');
    await expect.poll(onDisk).toBe(ENTRY.replace('Turn notes into a brief.', '"Notes in: brief out."'));
  });

  await test.step('unsaved text outlives the window, and a change on disk is not overwritten', async () => {
    await text.press('ControlOrMeta+End');
    await page.keyboard.insertText('Keep it short.');
    await expect.poll(() => app.invoke('editor.drafts', { id: 'brief' })).toHaveLength(1);
    writeFileSync(file, onDisk().replace('name: brief', 'name: memo'));
    await page.reload();
    await expect(page.getByText('entry.md was changed outside this editor')).toBeVisible();
    await expect(button(page, 'Save')).toBeDisabled();
    await button(page, 'Keep both changes').click();
    await expect(page.getByLabel('Name', { exact: true })).toHaveValue('memo');
    await button(page, 'Save').click();
    await expect.poll(onDisk).toMatch(/name: memo[^]*Keep it short/);
  });

  await test.step('the first version is compared and restored', async () => {
    await button(page, 'Earlier versions').click();
    await page.getByLabel('Version', { exact: true }).selectOption({ index: 1 });
    await expect(page.locator('ins', { hasText: 'Turn notes into a brief.' })).toBeVisible();
    await button(page, 'Restore').click();
    await expect(page.getByLabel('Description')).toHaveValue('Turn notes into a brief.');
    expect(onDisk()).toBe(ENTRY);
  });

  await test.step('a file is renamed and deleted', async () => {
    const files = () => readdirSync(join(app.home, 'skills/brief'));
    await page.getByLabel('File', { exact: true }).selectOption('facts.md');
    await button(page, 'Rename this file').click();
    await page.getByLabel('File name').fill('points');
    await button(page, 'Save and rename').click();
    await expect(page.getByRole('textbox', { name: 'Text of points.md' })).toContainText('List the facts');
    await expect(page.getByRole('button', { name: /A step is missing/ })).toBeVisible();
    expect(files()).toEqual(['entry.md', 'points.md']);
    await button(page, 'Delete this file').click();
    await expect(text).toBeVisible();
    expect(files()).toEqual(['entry.md']);
  });
});

test('optimize --check needs no model, and fails only on errors', async ({ app }) => {
  app.addSkills({ 'brief/entry.md': ENTRY, 'brief/facts.md': 'List the facts.', 'broken/entry.md': ENTRY });
  const [warned, failed] = await Promise.all([
    app.cli('optimize', join(app.home, 'skills/brief'), '--check'),
    app.cli('optimize', 'broken', '--check', '--json'),
  ]);
  expect(warned).toMatchObject({ status: 0, stdout: expect.stringContaining('entry.md:12: warning P2') });
  expect(failed.status).toBe(1);
  expect(JSON.parse(failed.stdout).errors).toMatchObject([{ code: 'skill-missing', file: 'entry.md', line: 12 }]);
});
