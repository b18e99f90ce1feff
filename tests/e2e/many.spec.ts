import { join } from 'node:path';
import { end, flow, llm, start } from '../support/flow-builder.ts';
import { tempFolder } from '../support/folders.ts';
import { answer, call, calls, finish } from '../support/scripted-model.ts';
import { expect, test } from './support/app.ts';
import { answerDialogs, button, visit } from './support/screens.ts';

const COUNT =
  '---\ninputs:\n  - { name: note, type: file, required: true }\n---\n# Count words\n\nCounts the words of a note.\n';
const DRAWN = {
  ...flow([start({ note: 'file' }), llm('Count', 'Count the words.', { words: 'int' }, { files: ['note'] }), end()]),
  name: 'Counting',
};

test('a skill runs on each file, retries the one that failed, and is then turned into a flow', async ({ app }) => {
  let isDown = true;
  await app.model(({ task, turn, last }) => {
    if (task.includes('<job>')) return answer({ workflow: JSON.stringify(DRAWN) });
    const [, path] = /^note: (.*)$/m.exec(task);
    if (isDown && path.endsWith('b.txt')) return { status: 400, error: { message: 'Not now.' } };
    return turn === 0 ? calls(call('read_file', { path })) : finish(JSON.stringify({ Words: last.split(' ').length }));
  });
  app.addSkills({ 'count.md': COUNT });
  const page = await app.launch();
  await answerDialogs(
    app,
    join(tempFolder({ 'Notes/a.txt': 'one two', 'Notes/b.txt': 'three', 'Notes/c.txt': 'a b c d' }), 'Notes'),
  );

  await visit(page, '/library/count');
  await page.getByRole('radio', { name: 'For each file' }).click();
  await page.getByText('Choose a folder…').click();
  await expect(page.getByText('Choose a file…')).toBeHidden();
  await button(page, 'Run').click();
  await expect(page.getByText('Files: 2 of 3 done, 1 failed.')).toBeVisible();
  isDown = false;
  await button(page, 'Retry the failed ones').click();
  await expect(page.getByRole('row')).toHaveText([/File\s*Words/, /a\.txt\s*2/, /b\.txt\s*1/, /c\.txt\s*4/]);

  await visit(page, '/library/count');
  await button(page, 'More').click();
  await page.getByRole('menuitem', { name: 'Turn into a flow' }).click();
  await expect(page.getByRole('application').getByRole('group', { name: 'Count', exact: true })).toBeVisible();
});
