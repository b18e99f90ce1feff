import { starters } from '../support/starters/index.ts';
import { expect, test } from './support/app.ts';
import { button, visit } from './support/screens.ts';

test('each starter skill turns its example into the right files', async ({ app }) => {
  test.slow();
  let current;
  await app.model((asked) => current.script(asked));
  const page = await app.launch();

  for (current of starters.filter(({ script }) => script)) {
    const { skill, expected, observe } = current;
    await test.step(skill, async () => {
      await visit(page, `/library/${skill}`);
      await button(page, 'Try with an example').click();
      const chosen = page.getByRole('form').locator(`button.input[title*="${skill}"]`).first();
      const folder = await chosen.getAttribute('title');
      expect(folder.startsWith(app.home)).toBe(true);
      await button(page, 'Run').click();
      await page.waitForURL(/#\/runs\/./);
      if (skill === 'tidy-folder')
        await page.getByRole('button', { name: /^Apply \d+ changes/ }).click({ timeout: 60_000 });

      const id = page.url().split('/').at(-1);
      const run = () => app.invoke('runs.get', { id });
      await expect
        .poll(async () => (await run()).status, { timeout: 60_000, intervals: [100] })
        .toMatch(/completed|failed/);
      const ended = await run();
      expect(ended.failure?.message).toBeFalsy();
      expect.soft(await observe(ended, { folder })).toEqual(expected);
      await expect(page.getByRole('main')).toContainText(ended.artifacts[0].name.split('/').at(-1));
    });
  }
});
