import { once } from 'node:events';
import { createServer } from 'node:http';
import { basename } from 'node:path';
import * as audit from '../support/starters/cases/code-audit.ts';
import * as report from '../support/starters/cases/knowledge-report.ts';
import * as brief from '../support/starters/cases/web-brief.ts';
import { sheetsOf } from '../support/starters/outputs.ts';
import { realModel } from '../unit/search/hub.ts';
import { expect, test } from './support/app.ts';
import { button, visit } from './support/screens.ts';

test('the starters that search, brief, survey and audit each run their example', async ({ app }) => {
  const files = await realModel();
  const hub = createServer(({ url }, response) => response.end(files[basename(url)]));
  await once(hub.listen(0, '127.0.0.1').unref(), 'listening');
  let current;
  const model = await app.model((asked) => current.reply(asked));
  const page = await app.launch({ env: { HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}` } });

  async function runExample(skill, sample, shown, meanwhile) {
    await visit(page, `/library/${skill}`);
    await page.getByRole('button', { name: /^Try .*example/ }).click();
    await expect(page.locator('form button').getByText(sample)).toBeVisible();
    await page.locator('form button[type=submit]').click();
    await meanwhile?.();
    await expect(page.getByText(shown).first()).toBeVisible({ timeout: 30_000 });
    const get = () => app.invoke('runs.get', { id: /runs\/([\w-]+)/.exec(page.url())[1] });
    await expect.poll(async () => (await get()).status).toBe('completed');
    return get();
  }

  const search = await runExample('search-workspace', 'Studio papers', 'Searched 4 files', async () => {
    await expect(page.getByText('Download the search model (24 MB)?').first()).toBeVisible();
    await button(page, files ? 'Download' : 'Search by words').click();
  });
  expect(model.requests).toEqual([]);
  expect(search.summary).toContain(files ? 'by meaning' : 'by words only');
  if (files) {
    expect(sheetsOf(search, 'Search results.xlsx').Passages[0]).toMatchObject({
      File: 'Studio papers/Staff handbook.docx',
      Place: '“Animals”',
      Passage: expect.stringContaining('pets are welcome'),
    });
  }

  for (const [starter, ...example] of [
    [brief, 'web-brief', 'Saved pages', 'Nothing on the topic was confirmed'],
    [report, 'knowledge-report', 'Shared drive', 'Duplicates (2)'],
    [audit, 'code-audit', 'Bike shop', 'Reviewed 4 of 4 source files'],
  ]) {
    current = starter;
    expect(await starter.observe(await runExample(...example))).toEqual(starter.expected);
  }
  expect(JSON.stringify(model.requests)).not.toContain('spokes');
  hub.close();
});
