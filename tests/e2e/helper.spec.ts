import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../support/folders.ts';
import { byTurn, skillOf } from '../support/harness.ts';
import { optimizerScript } from '../support/optimizer.ts';
import { fork, SCAFFOLD_REPLIES } from '../support/scaffold.ts';
import { call, calls } from '../support/scripted-model.ts';
import { expect, test } from './support/app.ts';
import { answerDialogs, button, dropFiles, visit } from './support/screens.ts';

test('a conversation with files leads to a new skill, which is run, tested and improved', async ({ app }) => {
  const files = tempFolder({ 'letter.txt': 'Dear Sir or Madam', 'reply.txt': 'teh end' });
  const streaming = Promise.withResolvers();
  const edit = { path: 'review-letter/check-tone.md', old_text: 'on its tone.', new_text: 'on its tone. Be strict.' };
  const optimizer = optimizerScript('review-letter', edit);
  const replyTo = {
    ...SCAFFOLD_REPLIES,
    'check-tone': [({ task }) => (task.includes('Be strict.') ? 'It is stiff' : 'It is friendly')],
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
  };
  await app.model((asked) => (skillOf(asked) in replyTo ? byTurn(replyTo) : optimizer)(asked));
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

  await test.step('the run becomes a test, which fails on what the person adds', async () => {
    await visit(page, '/studio/skill/review-letter?tab=tests');
    await button(page, 'Add from a run').click();
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /It is friendly/ })
      .click();
    await expect(page.getByLabel('Words or a number')).toHaveValue('4');
    await expect(page.getByLabel('Name of the step')).toHaveCount(2);
    await button(page, 'Expect something else').click();
    await page.getByLabel('Words or a number').last().fill('stiff');
    await button(page, 'Save the test').click();
    await button(page, 'Run the tests').click();
    await expect(main.getByRole('table')).toContainText('The result does not say “stiff”', { timeout: 30_000 });
    await main.getByRole('link', { name: 'Failed' }).click();
    await expect(main).toContainText('Test of “Review a letter”');
  });

  await test.step('an offer to improve it leads to Improve', async () => {
    await visit(page, '/runs');
    await page.getByRole('link', { name: /How does my letter open/ }).click();
    await say('It is too kind');
    await button(page, 'Improve this skill').click();
    await expect(main.getByRole('textbox')).toHaveValue('Be stricter');
  });

  await test.step('the edit is shown to help, and is accepted', async () => {
    const onDisk = () => readFileSync(join(app.home, 'skills', edit.path), 'utf8');
    await button(page, 'Suggest edits').click();
    await expect(page.locator('ins')).toContainText('Be strict.', { timeout: 30_000 });
    await expect(main).toContainText('The edits helped', { timeout: 30_000 });
    await expect(main.getByRole('row', { name: /Tests passed/ })).toContainText(/0 of 1\s*1 of 1/);
    expect(onDisk()).not.toContain('Be strict.');
    await button(page, 'Accept the edits').click();
    await expect(button(page, 'Undo this run')).toBeVisible();
    expect(onDisk()).toContain('Be strict.');
  });
});
