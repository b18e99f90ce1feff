import { readFileSync } from 'node:fs';
import { expect, test } from '../e2e/support/app.ts';
import { button } from '../e2e/support/screens.ts';
import { startModelHub } from '../support/model-hub.ts';
import { embeddedEnv, realModelFile } from './embedded.ts';

const SLOW = { timeout: 900_000 };

test('a fresh home goes from the wizard to a finished skill, with no key', async ({ app }) => {
  const hub = await startModelHub(realModelFile);
  app.env = { HF_ENDPOINT: hub.url, SKILLBOOK_MODEL_THREADS: embeddedEnv.SKILLBOOK_MODEL_THREADS };
  // The skill names its tools, since a model this small chooses badly among them.
  const steps = '1. Call write_file with the path note.txt, and the text of the task as the content.\n2. Call finish.';
  app.addSkills({ 'save-a-note.md': `# Save a note\n\n${steps}\n` });
  const openOffer = async (page) => {
    await page.getByRole('button', { name: 'A model on this computer' }).click();
    return page.getByRole('listitem').filter({ hasText: 'Recommended' });
  };

  await test.step('the download is paused, and outlives a restart', async () => {
    hub.stopAt = 50e6;
    const offer = await openOffer(await app.launch({ wizard: true }));
    await offer.getByRole('button', { name: /^Download/ }).click();
    await expect(offer).toContainText('50 MB of');
    await offer.getByRole('button', { name: /^Pause/ }).click();
    await expect(offer).toContainText('Paused at 50 MB');
    hub.stopAt = undefined;
  });

  const page = await app.relaunch({ wizard: true });
  await (await openOffer(page)).getByRole('button', { name: /^Resume/ }).click();
  await expect(page.getByText(/is connected/).or(page.getByRole('alert'))).toBeVisible(SLOW);
  await expect(page.getByRole('alert')).toHaveText([]);
  expect(hub.starts).toEqual([0, expect.closeTo(50e6, -6)]);
  hub.close();
  await button(page, 'Continue').click();
  await button(page, 'Go to Home').click();

  await page.getByRole('navigation').getByRole('link', { name: 'Library' }).click();
  await page.getByRole('link', { name: 'Save a note' }).click();
  await page.getByLabel('What should it work on?').fill('Buy milk');
  await button(page, 'Run').click();
  const latest = async () => (await app.cliJson('runs', 'list'))[0];
  await expect
    .poll(async () => (await latest())?.status, { ...SLOW, intervals: [10_000] })
    .toMatch(/completed|failed|waiting/);

  const run = await latest();
  console.log(`${run.status}: ${run.summary}`, run.usage);
  expect(run).toMatchObject({ status: 'completed', usage: { costUsd: 0, estimated: false } });
  expect(run.artifacts.map(({ name }) => name)).toEqual(['note.txt']);
  expect(readFileSync(run.artifacts[0].path, 'utf8')).toMatch(/milk/i);
  await expect(page.getByText('note.txt').first()).toBeVisible();
});
