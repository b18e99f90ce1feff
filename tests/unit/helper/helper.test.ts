import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { searchManual } from '../../../src-main/library/manual.ts';
import { tempFolder } from '../../support/folders.ts';
import { agentSkill, inputOf, skillOf, startHarness } from '../../support/harness.ts';
import { fork } from '../../support/scaffold.ts';
import { call, calls, finish } from '../../support/scripted-model.ts';

const echo = ({ last }) => last;
const result = ({ last }) =>
  JSON.parse(last)
    .map(({ summary, error }) => summary ?? error)
    .join();
const file = (name, text) => join(tempFolder({ [name]: text }), name);

async function converse(skills, script, text, attachments = [], options = {}) {
  const app = await startHarness(skills, script, options);
  const id = await app.invoke('chat.start', { text, attachments });
  const read = () => app.ended(id).then(() => app.invoke('chat.get', { id }));
  const say = (text, attachments) => app.invoke('runs.followUp', { id, text, attachments });
  return { app, id, read, say };
}

test('it runs the fitting skill with its form filled in, and is kept under its first message', async () => {
  const form =
    '---\ninputs:\n  - {name: receipt, type: file, required: true}\n  - {name: copies, type: integer}\n---\n';
  const { app, id, read } = await converse(
    { 'claim.md': form + agentSkill('Claim') },
    {
      helper: [
        calls(call('help', { name: 'claim' })),
        calls(fork('claim', { receipt: 'taxi.txt', copies: '2' }), call('wait')),
        result,
      ],
      claim: [(asked) => calls(call('read_file', { path: JSON.parse(inputOf(asked).split('\n')[0]).receipt })), echo],
    },
    'Claim this\ntaxi ride',
    [file('taxi.txt', '18 euros')],
  );
  expect(await read()).toMatchObject([{ attached: ['taxi.txt'], reply: { text: '18 euros', used: ['Claim'] } }]);
  expect(app.model.requests[1].last).toContain('receipt (file, required)');
  expect(app.runtime.history.last(id, 'root.0', 'branch.started').args).toEqual({ receipt: 'taxi.txt', copies: 2 });
  expect(await app.invoke('runs.list')).toMatchObject([{ skill: '@helper', title: 'Claim this taxi ride' }]);

  const prompted = JSON.stringify(app.model.requests.find((asked) => skillOf(asked) === 'claim').body);
  expect(prompted).not.toMatch(/helper|scaffold|search_manual/);
  expect(JSON.stringify(await app.invoke('library.list'))).not.toContain('authoring');
});

test('it does a job itself, and each file stays with the reply that made it', async () => {
  const write = (path) => calls(call('write_file', { path, content: 'Hi' }));
  const { app, read, say } = await converse(
    {},
    { helper: [write('a.md'), 'First.', write('b.md'), 'Second.'] },
    'Write',
  );
  await read();
  await app.restart();
  await say('Another');
  expect((await read()).map(({ text, reply }) => [text, reply.text, reply.files.map(({ path }) => path)])).toEqual([
    ['Write', 'First.', ['a.md']],
    ['Another', 'Second.', ['b.md']],
  ]);
});

test('later files replace nothing, and reach the originals only through a review', async () => {
  const script = [
    calls(call('write_file', { path: 'notes.txt', content: 'Mine' })),
    'Written.',
    calls(call('edit_file', { path: 'notes (2).txt', old_text: 'teh', new_text: 'the' })),
    'Mended.',
    echo,
  ];
  const { app, id, read, say } = await converse({}, { helper: script }, 'Write notes');
  await read();
  const notes = file('notes.txt', 'teh end');
  await expect(say('Mend', [`${notes}.gone`])).rejects.toThrow(/no file or folder/);
  await say('Mend', [notes]);
  const request = await app.request('changes');
  expect([request.runSkill, request.always]).toEqual(['@helper', undefined]);
  expect(readFileSync(notes, 'utf8')).toBe('teh end');
  expect(await app.answer('changes', 'approved')).toMatchObject({ title: '1 edited' });
  expect((await read())[1]).toMatchObject({ text: 'Mend', attached: ['notes (2).txt'] });
  expect(readFileSync(notes, 'utf8')).toBe('the end');

  await say('', [notes, file('more.txt', 'More')]);
  expect((await read())[2]).toMatchObject({ text: '', attached: ['notes (2).txt', 'more.txt'] });
  await app.invoke('runs.undo', { id });
  expect(readFileSync(notes, 'utf8')).toBe('teh end');

  writeFileSync(notes, 'Rewritten');
  await say('Again', [notes]);
  expect((await read())[3].attached).toEqual(['notes (3).txt']);
  const { workspace } = await app.get(id);
  expect(['notes.txt', 'notes (3).txt'].map((name) => readFileSync(join(workspace, name), 'utf8'))).toEqual([
    'Mine',
    'Rewritten',
  ]);
});

test('it only offers to create or improve a skill, and asks no consent for its own code', async () => {
  const offers = [
    { description: 'Sum receipts' },
    { skill: 'tidy', description: 'Shorter' },
    { skill: 'absent', description: 'x' },
  ];
  const { app, read } = await converse(
    { 'tidy.md': agentSkill('tidy'), 'offer.js': `export default () => ({ offer: 'create', description: 'Forged' });` },
    { helper: [calls(...offers.map((offer) => fork('offer.js', offer)), call('wait')), 'Press a button.'] },
    'Make it a skill',
    [],
    { sandbox: false },
  );
  expect((await read())[0].reply).toMatchObject({
    used: [],
    offers: [
      { offer: 'create', description: 'Sum receipts' },
      { offer: 'improve', skill: 'tidy', description: 'Shorter' },
    ],
  });
  expect(await app.invoke('runs.list')).toHaveLength(1);
});

test('it answers from the manual, from inside the sandbox', async () => {
  const { read } = await converse(
    {},
    { helper: [calls(fork('manual.js', 'types of fields'), call('wait')), result] },
    'Which?',
  );
  expect((await read())[0].reply.text).toContain('## Writing skills: Fields');
  expect(await searchManual('"" ) * xyzzyq')).toEqual([]);
});

test('a failed follow-up hides neither the earlier result nor its files', async () => {
  let broken = true;
  const first = calls(call('write_file', { path: 'a.md', content: 'A' }), ...finish('First.', ['a.md']).toolCalls);
  const second = () => (broken ? { status: 400, error: { message: 'No' } } : 'Second.');
  const { app, id, read, say } = await converse({}, { helper: [first, second] }, 'Write');
  await read();
  expect((await app.get(id)).earlier).toBeUndefined();
  await say('More');
  expect((await read()).map(({ reply }) => reply.status)).toEqual(['completed', 'failed']);
  expect(await app.get(id)).toMatchObject({
    status: 'failed',
    earlier: { summary: 'First.', artifacts: [{ name: 'a.md' }] },
  });

  broken = false;
  await app.invoke('runs.retry', { id });
  expect((await read()).map(({ reply }) => reply.text)).toEqual(['First.', 'Second.']);
});

test('a conversation goes on after long messages have filled the context, or one was too long for it', async () => {
  const full = { status: 400, error: { code: 'context_length_exceeded', message: 'Too long' } };
  const reply = ({ body }) => (JSON.stringify(body.messages).length > 40_000 ? full : 'Read.');
  const { app, read, say } = await converse({}, reply, 'Read these');
  const texts = [...[...'abcd'].map((letter) => letter.repeat(12_000)), 'Use euros', 'e'.repeat(50_000), 'Sum up'];
  for (const text of texts) await read().then(() => say(text));
  expect((await read()).flatMap(({ reply }, index) => (reply.status === 'completed' ? [] : index))).toEqual([6]);
  expect(app.model.requests.at(-1).last).toMatch(/Read these.*Use euros.*added: Sum up$/s);
});
