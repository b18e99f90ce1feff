import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCli } from '../../support/cli.ts';
import { tempFolder } from '../../support/folders.ts';
import { SCAFFOLD_REPLIES } from '../../support/scaffold.ts';
import { call, calls } from '../../support/scripted-model.ts';

const ask = calls(call('ask_user', { question: 'Which?', free_text: true }));
const echo = ({ last }) => last;

test('chat takes piped lines as messages, files and answers, and can be carried on', async () => {
  const cli = await startCli(
    {},
    { helper: ['Hello there.', ask, echo, calls(call('read_file', { path: 'my notes.txt' })), echo] },
  );
  const notes = join(tempFolder({ 'my notes.txt': 'Buy milk' }), 'my notes.txt');
  const { status, stdout, stderr } = await cli.run(['chat'], { input: 'Hi\r\n\nAsk me\nThe red one\n' });
  expect([status, stdout]).toEqual([0, 'Hello there.\n\n{"answer":"The red one"}\n\n']);

  const id = /--continue (\S+)/.exec(stderr)[1];
  const { value } = await cli.json(['chat', '--continue', id], { input: `/attach '${notes}'\nRead it` });
  expect(value).toMatchObject({ id, status: 'completed', summary: 'Buy milk' });
  expect(value.messages.map(({ text }) => text)).toEqual(['Hi', 'Ask me', 'Read it']);
});

test('create with no terminal waits for nobody, and adds only a valid skill', async () => {
  const replies = { ...SCAFFOLD_REPLIES, gather: [ask, echo], repair: ['Done.'] };
  const cli = await startCli({}, replies);
  const good = await cli.run(['create', 'Review', 'my', 'letters']);
  expect([good.status, good.stdout]).toEqual([
    0,
    expect.stringContaining(join(cli.home, 'skills', 'review-letter', 'entry.md')),
  ]);

  replies['write-function'] = ['No code.'];
  const { status, value } = await cli.json(['create', 'Review my letters', '--name', 'other']);
  expect([status, value.installed, value.errors[0].file]).toEqual([1, false, 'count-words.js']);
  expect([existsSync(value.path), existsSync(join(cli.home, 'skills', 'other'))]).toEqual([true, false]);
});
