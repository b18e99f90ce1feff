import { expect, test } from '../e2e/support/app.ts';
import { button } from '../e2e/support/screens.ts';
import { startModelHub } from '../support/model-hub.ts';
import { textOf } from '../support/starters/outputs.ts';
import { embeddedEnv, realModelFile } from './embedded.ts';

const SLOW = { timeout: 900_000 };

test('a fresh home goes from the wizard to a finished skill, with no key', async ({ app }) => {
  const hub = await startModelHub(realModelFile);
  app.env = { HF_ENDPOINT: hub.url, SKILLBOOK_MODEL_THREADS: embeddedEnv.SKILLBOOK_MODEL_THREADS };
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
  await page.getByRole('link', { name: 'Meeting notes' }).click();
  await button(page, 'Try with an example').click();
  await expect(page.getByText('Choose a file…')).toBeHidden();
  await button(page, 'Run').click();
  const latest = async () => (await app.cliJson('runs', 'list'))[0];
  await expect
    .poll(async () => (await latest())?.status, { ...SLOW, intervals: [10_000] })
    .toMatch(/completed|failed|waiting/);

  const run = await latest();
  console.log(`${run.status}: ${run.summary}`, run.usage);
  expect(run).toMatchObject({ status: 'completed', usage: { costUsd: 0, estimated: false } });
  expect(run.artifacts.map(({ name }) => name)).toEqual(['Minutes.docx']);
  expect(await textOf(run, 'Minutes.docx')).toMatch(/espresso|shop|price/i);
  await expect(page.getByText('Minutes.docx').first()).toBeVisible();
});
