import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { code, end, flow, flowSkill, graph, llm, node, start } from '../support/flow-builder.ts';
import { tempFolder } from '../support/folders.ts';
import { answer } from '../support/scripted-model.ts';
import { expect, test } from './support/app.ts';
import { answerDialogs, button, visit } from './support/screens.ts';

const ADD = `export function main({ prices }) {
  console.log('adding', prices.length);
  return { sum: prices.reduce((sum, price) => sum + price, 0) };
}`;

const shopping = flow([
  start({ things: 'list' }),
  node('each', 'for', {
    list_source: 'things',
    collect: 'price',
    body: graph([llm('price', 'Price of {{ item }}?', { price: 'float' }, { tools: 'none' })]),
  }),
  code('add', ADD, { prices: { type: 'list', source: 'each-output' } }, { sum: 'float' }),
  node('confirm', 'ask', { question: 'Pay {{ sum }}?' }),
  end('Paid {{ sum }}.'),
]);

const price = ({ task }) => answer({ price: task.includes('tea') ? 3 : task.includes('not accepted') ? 4 : 'a lot' });

test('a flow is paused, inspected and stepped on the canvas, and one step is run alone', async ({ app }) => {
  await app.model(price);
  app.addSkills(flowSkill('shopping', shopping));
  const page = await app.launch();
  const step = (name) => page.getByRole('application').getByRole('group', { name, exact: true });
  const panel = page.getByRole('complementary', { name: 'This run' });
  const region = (within, name) => within.getByRole('region', { name, exact: true });
  const dialog = page.getByRole('dialog');

  await visit(page, '/studio/flow/shopping');
  await button(page, 'Pause before add').click();
  await button(page, 'Debug').click();
  await dialog.getByLabel('Things').fill('tea\njam');
  await button(dialog, 'Start').click();

  await expect(panel).toContainText('Paused before “add”');
  await expect(region(panel, 'add')).toContainText('2 of 2 done');
  await expect(step('price')).toContainText('2 done');
  await step('price').click();
  await expect(region(panel, 'It gave')).toHaveText(/price\s*4/);
  await expect(panel.getByRole('button', { name: /^Try 1.*a lot/ })).toBeVisible();
  await button(panel, 'Previous item').click();
  await expect(panel).toContainText('Price of tea?');

  await button(panel, 'Next step').click();
  await expect(panel).toContainText('Paused before “confirm”');
  await button(panel, 'Continue').click();
  await expect(panel).toContainText('Pay 7?');
  await button(panel, 'Approve').click();
  await expect(panel).toContainText('Paid 7.');
  await step('add').click();
  await expect(region(panel, 'Printed (stdout)')).toContainText('adding 2');
  // The editor is still there, and must not take keys meant for this canvas.
  await page.keyboard.press('Delete');

  await button(panel, 'Run this step alone…').click();
  await expect(dialog.getByLabel('Prices')).toHaveValue('[3, 4]');
  await dialog.getByLabel('Prices').fill('[10, 20, 30]');
  await button(dialog, 'Run this step').click();
  await expect(region(dialog, 'It gave')).toHaveText(/sum\s*60/);
  await page.keyboard.press('Escape');

  const log = join(tempFolder(), 'log.md');
  await answerDialogs(app, log);
  await button(page, 'Export the log').click();
  await expect(page.getByText(/^Saved the log/)).toBeVisible();
  expect(readFileSync(log, 'utf8')).toMatch(/“add”: printed on stdout\s+```\s+adding 2/);

  await button(page, 'Open the run’s page').click();
  await expect(page.getByRole('progressbar')).toHaveAttribute('aria-valuetext', '2 of 2 done');
  await expect(page.getByRole('listitem', { name: 'price: jam' }).first()).toContainText('Sent back');
  await expect(page.getByRole('listitem', { name: 'price: tea' })).toContainText('Price: 3');
  await page.getByRole('listitem', { name: 'Shopping' }).getByRole('button').click();
  await expect(page.getByRole('list', { name: 'Steps' }).getByRole('listitem')).toHaveCount(4);
  await button(page, 'See on the canvas').click();
  await expect(panel).toContainText('Paid 7.');
  await button(page, 'Edit').click();
  await expect(button(page, 'Pause before add')).toHaveAttribute('aria-pressed', 'true');
});
