import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../support/folders.ts';
import { byTurn } from '../support/harness.ts';
import { fork, SCAFFOLD_REPLIES } from '../support/scaffold.ts';
import { call, calls } from '../support/scripted-model.ts';
import { expect, test } from './support/app.ts';
import { answerDialogs, button, dropFiles, visit } from './support/screens.ts';

test('a conversation with files leads to a new skill, which is tried, added and run', async ({ app }) => {
  const files = tempFolder({ 'letter.txt': 'Dear Sir or Madam', 'reply.txt': 'teh end' });
  const streaming = Promise.withResolvers();
  await app.model(
    byTurn({
      ...SCAFFOLD_REPLIES,
      helper: [
        calls(call('read_file', { path: 'letter.txt' })),
        ({ last }) => ({ text: `It opens with “${last}”.`, hold: streaming.promise }),
        calls(call('edit_file', { path: 'reply.txt', old_text: 'teh', new_text: 'the' })),
        'I mended one typo.',
        calls(fork('offer.js', { description: 'Review a letter for tone and length' }), call('wait')),
        'I can make that a skill.',
        calls(fork('offer.js', { skill: 'review-letter', description: 'Be stricter' }), call('wait')),
        'That can be changed.',
      ],
      gather: [
        calls(call('ask_user', { question: 'Who are the letters for?', options: ['Customers', 'Friends'] })),
        'A letter.',
      ],
    }),
  );
  const page = await app.launch();
  const main = page.getByRole('main');
  const replies = page.getByLabel('Skillbook replied');
  async function say(text) {
    await page.getByLabel('Your message').fill(text);
    await button(page, 'Send').click();
  }

  await test.step('Home starts a streamed conversation about a dropped file', async () => {
    await page.getByLabel('What do you need done?').fill('How does my letter open?');
    await dropFiles(page, join(files, 'letter.txt'));
    await page.keyboard.press('Enter');
    await expect(main).toContainText('It opens with “Dear Sir or Madam”.');
    await expect(replies).toHaveCount(0);
    streaming.resolve();
    await expect(replies).toHaveCount(1);
  });

  await test.step('a later file is changed once the person agrees', async () => {
    await dropFiles(page, join(files, 'reply.txt'));
    await say('Mend this one');
    await expect(page.getByLabel('You said').last()).toContainText('reply.txt');
    await expect(replies).toHaveCount(2);
    await main.getByRole('button', { name: /^Apply/ }).click();
    await expect(main).toContainText('1 change was applied');
    expect(readFileSync(join(files, 'reply.txt'), 'utf8')).toBe('the end');
  });

  await test.step('history reopens it, and an offer leads to New skill', async () => {
    await visit(page, '/runs');
    await page.getByRole('link', { name: /How does my letter open/ }).click();
    await expect(button(page, 'Save as a skill')).toBeVisible();
    await say('I do this every week');
    await expect(replies).toHaveCount(3);
    await button(page, 'Create this skill').click();
    await expect(page.getByLabel('What should the skill do?')).toHaveValue('Review a letter for tone and length');
    await button(page, 'Create').click();
  });

  await test.step('the draft waits while the person is away', async () => {
    await expect(main).toContainText('Who are the letters for?');
    await visit(page, '/studio/new');
    await page.getByRole('link', { name: /New skill: Review a letter/ }).click();
    await main.getByRole('button', { name: 'Customers' }).click();
    await expect(main.getByRole('figure')).toContainText('Count words');
    await expect(button(page, 'Preview count-words.js')).toBeVisible();
  });

  await answerDialogs(app, join(files, 'letter.txt'));
  async function runWith(action) {
    await main.getByLabel('Letter', { exact: true }).click();
    await expect(main).toContainText('letter.txt');
    await button(main, action).click();
    await expect(main).toContainText('It is friendly, 4 words');
  }

  await test.step('it is tried, added and run', async () => {
    await runWith('Try it');
    expect(await app.invoke('library.list', { type: 'custom' })).toEqual([]);
    await button(page, 'Add to library').click();
    await expect(page).toHaveURL(/library\/review-letter$/);
    await runWith('Run');
  });

  await test.step('an offer to improve it leads to Improve', async () => {
    await visit(page, '/runs');
    await page.getByRole('link', { name: /How does my letter open/ }).click();
    await say('It is too kind');
    await button(page, 'Improve this skill').click();
    await expect(main.getByRole('textbox')).toHaveValue('Be stricter');
  });
});
