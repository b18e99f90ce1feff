import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { functionText, stepText } from '../../../resources/authoring/scaffold/_files.js';
import { readPlan } from '../../../resources/authoring/scaffold/_plan.js';
import { tempFolder } from '../../support/folders.ts';
import { agentSkill, byTurn, inputOf, skillOf, startHarness } from '../../support/harness.ts';
import { PLAN, SCAFFOLD_REPLIES } from '../../support/scaffold.ts';
import { call, calls } from '../../support/scripted-model.ts';

const start = (replies, skills = {}) => startHarness(skills, { ...SCAFFOLD_REPLIES, ...replies }, { sandbox: false });
const askedOf = ({ model }, skill) => model.requests.filter((asked) => skillOf(asked) === skill);

async function drafted(app, starting) {
  const id = await starting;
  return { run: await app.ended(id), id, ...(await app.invoke('scaffold.get', { id })) };
}

const create = (app) => drafted(app, app.invoke('scaffold.start', { description: 'Review my letters' }));

test('it asks, survives a restart, writes in parallel, and the draft runs and is added', async () => {
  const allAsked = Promise.withResolvers();
  let writers = 0;
  const script = byTurn({
    ...SCAFFOLD_REPLIES,
    gather: [calls(call('ask_user', { question: 'Which letters?', free_text: true })), ({ last }) => last],
  });
  const app = await startHarness({}, async (asked) => {
    if (skillOf(asked).startsWith('write-') && ++writers === 3) allAsked.resolve();
    if (skillOf(asked).startsWith('write-')) await allAsked.promise;
    return script(asked);
  });
  const id = await app.invoke('scaffold.start', { description: 'Review my letters' });
  await app.request('text');
  await app.restart();
  await app.answer('text', 'answered', 'To customers');
  const { stages, draft } = await drafted(app, id);

  expect(inputOf(askedOf(app, 'design')[0])).toMatch(/Review my letters.*To customers/s);
  expect(stages).toEqual(['gather', 'design', 'write', 'check']);
  expect(draft).toMatchObject({
    valid: true,
    warnings: [],
    note: '',
    skill: { inputs: [{ type: 'file' }, { type: 'choice' }] },
  });
  expect(draft.topology.edges.map(({ to, group }) => [to, group])).toEqual([
    ['check-tone.md', 0],
    ['count-words.js', 0],
  ]);

  const { skill } = await app.invoke('scaffold.add', { id });
  const letter = join(tempFolder({ 'a.txt': 'Dear Sir or Madam' }), 'a.txt');
  expect(await app.run(skill.id, { args: { letter } })).toMatchObject({ summary: 'It is friendly, 4 words' });
  expect((await app.invoke('scaffold.get', { id })).draft.addedAs).toBe('review-letter');
});

test('a fault that cannot be mended ends the repairs, and is never installed', async () => {
  const app = await start({ 'write-function': ['I counted them.'], repair: ['It is fine now.'] });
  const { id, run, draft } = await create(app);
  expect(askedOf(app, 'repair').map(inputOf)).toEqual(
    Array(2).fill(expect.stringContaining('review-letter/count-words.js')),
  );
  expect([run.status, draft.valid]).toEqual(['failed', false]);
  await expect(app.invoke('scaffold.add', { id })).rejects.toMatchObject({ code: 'skill-invalid' });
  expect(await app.invoke('library.list', { type: 'custom' })).toEqual([]);
});

test('a fault is mended, a change makes a new draft, and names do not clash', async () => {
  const content = "export const description = 'Count.';\nexport default () => '1';";
  const app = await start(
    {
      'write-function': ['I counted them.'],
      repair: [calls(call('write_file', { path: 'review-letter/count-words.js', content })), 'Mended.'],
      revise: [
        calls(call('edit_file', { path: 'review-letter/entry.md', old_text: 'two', new_text: 'three' })),
        'Longer now.',
      ],
    },
    { 'review-letter.md': agentSkill('Mine') },
  );
  const first = await create(app);
  expect([first.stages.at(-1), first.draft.valid]).toEqual(['repair', true]);
  const { id, draft } = await drafted(app, app.invoke('scaffold.change', { id: first.id, text: 'Longer' }));
  expect(draft.note).toBe('Longer now.');
  expect(readFileSync(join(first.draft.path, 'entry.md'), 'utf8')).toContain('two sentences');

  await expect(app.invoke('scaffold.add', { id, name: 'review-letter' })).rejects.toMatchObject({
    code: 'skill-exists',
  });
  const { skill } = await app.invoke('scaffold.add', { id });
  expect([skill.name, readFileSync(skill.path, 'utf8')]).toEqual([
    'review-letter-2',
    expect.stringContaining('three sentences'),
  ]);

  writeFileSync(join(first.draft.path, 'count-words.js'), 'broken (');
  await expect(app.invoke('scaffold.add', { id: first.id })).rejects.toMatchObject({ code: 'skill-invalid' });
});

test('a job is saved as a skill with a form, even by a model that cannot plan', async () => {
  const app = await start({
    helper: [calls(call('read_file', { path: 'a.txt' })), 'It is polite.'],
    gather: [{ status: 400, error: { message: 'No' } }],
    design: ['A fine idea!'],
  });
  const attachments = [join(tempFolder({ 'a.txt': 'Dear Sir' }), 'a.txt')];
  const { id } = await app.ended(await app.invoke('chat.start', { text: 'Is it polite: "yes" #or no?', attachments }));
  const { draft } = await drafted(app, app.invoke('scaffold.fromRun', { id }));
  expect(inputOf(askedOf(app, 'gather')[0])).toMatch(/a\.txt.*read_file.*It is polite/s);
  expect(askedOf(app, 'design').map(inputOf)[1]).toContain('not valid JSON');
  expect(draft).toMatchObject({
    valid: true,
    note: expect.stringContaining('no usable plan'),
    skill: { description: 'Is it polite: "yes" #or no?', inputs: [{ type: 'file', required: true }] },
  });
  expect(readdirSync(draft.path)).toEqual(['entry.md']);
});

test('a plan is made safe to write, or refused with the reason', () => {
  const read = (changes) => readPlan(JSON.stringify({ ...PLAN, ...changes }));
  expect(read({ name: '../../周报 Maker', steps: [{ name: 'Entry.md' }] }).plan).toMatchObject({
    name: '周报-maker',
    steps: [{ name: 'my-entry' }],
  });
  expect(
    read({
      steps: [
        { name: 'a', after: 'b' },
        { name: 'b', after: ['a'] },
      ],
    }).fault,
  ).toMatch(/circle/);
  expect(read({ steps: [{ name: 'a', after: ['z'] }] }).fault).toMatch(/names z/);
  expect(read({ steps: [{ name: 'a' }, { name: 'A' }] }).fault).toMatch(/name of its own/);
  expect(read({ steps: [{ description: 'Nameless' }], inputs: null }).fault).toMatch(/name of its own/);
});

test('a plan is understood however a model sets it out', () => {
  const json = JSON.stringify({ ...PLAN, returns: 'See https://example.org, ]' }, null, 2);
  for (const reply of [
    `With {letter} as its field:\n\`\`\`json\n${json}\n\`\`\`\nFill in {tone}.`,
    json.replace(/\n\}$/, ', // The end\n}'),
    `{"plan": ${json}}`,
  ])
    expect(readPlan(reply)).toEqual({ plan: { ...readPlan(json).plan, returns: 'See https://example.org, ]' } });

  const read = (changes) => readPlan(JSON.stringify({ ...PLAN, ...changes })).plan;
  expect(read({ inputs: ['letter'], steps: 'none' })).toMatchObject({ inputs: [{ name: 'letter' }], steps: [] });
  expect(
    read({
      inputs: { the_letter: { type: 'PDF', required: 'true' }, tone: { options: [{ value: 'warm' }] } },
      steps: [
        { name: 'a', kind: 'Function', after: ['the_letter', 'none'] },
        { name: 'b', depends_on: ['a'] },
      ],
    }),
  ).toMatchObject({
    inputs: [{ type: 'file', required: true }, { options: ['warm'] }],
    steps: [{ code: true, after: [] }, { after: ['a'] }],
  });
});

test('instructions and code are taken out of the words around them', () => {
  const step = { name: 'a', description: 'A.', returns: 'Text.', after: [] };
  const body = (reply) => stepText(step, reply).split('-->')[1].trim();
  expect(body('Here it is:\n```markdown\n1. Read.\n```\nI hope it helps.')).toBe('1. Read.');
  expect(body('---\nname: a\n---\n1. Read.')).toBe('1. Read.');
  const withTemplate = '1. Write this:\n```markdown\n1. Title\n```\n2. Return it.';
  expect(body(withTemplate)).toBe(withTemplate);
  const reply = 'Given:\n```json\n{}\n```\nuse:\n```javascript\nexport default () => 1;\n```';
  expect(functionText(step, reply)).toMatch(/;\n\nexport default \(\) => 1;\n$/);
});
