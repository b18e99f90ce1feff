import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import * as skillbook from '../../../src-main/api/index.ts';
import { tempFolder } from '../../support/folders.ts';
import { agentSkill } from '../../support/harness.ts';
import { startScriptedModel } from '../../support/scripted-model.ts';

const { ChannelSkill, CliCommand, FunctionSkill, LLMSkill, OpenAICompatibleClient, SkillbookRunner } = skillbook;

beforeEach(() => void vi.stubEnv('SKILLBOOK_HOME', tempFolder()));

const skill = join(tempFolder({ 'main.md': agentSkill('main') }), 'main.md');
const use = (name, args = {}) => ({ name, arguments: args });
const fork = (name, input = '') => use('fork', { skill: name, input });
const approve = () => ({ decision: 'approved' });

/** A client that makes each turn's calls, and then replies with its last message. */
function clientMaking(...turns) {
  const seen = [];
  return {
    seen,
    chat(messages, options) {
      seen.push({ messages, ...options });
      const toolCalls = turns[messages.filter(({ role }) => role === 'assistant').length];
      return {
        ...(toolCalls ? { toolCalls } : { content: messages.at(-1).content }),
        promptTokens: 100,
        completionTokens: 10,
      };
    },
  };
}

test('a custom client drives functions, channels, commands and aliases, and the result has their record', async () => {
  const skills = {
    double: new FunctionSkill(({ args }) => ({ summary: `${args.n * 2} in ${process.pid}`, confidence: 0.7 }), {
      description: 'Doubles',
    }),
    pager: new ChannelSkill(async ({ input }) => `Paged: ${input}`, { description: 'Pages' }),
    say: new CliCommand({ description: 'Says', command: 'echo {word}', params: [{ name: 'word', required: true }] }),
    broken: new FunctionSkill(() => Promise.reject(new Error('Out of order')), { description: 'Fails' }),
    alias: new LLMSkill(skill),
  };
  const client = clientMaking(
    [fork('double', { n: 21 }), fork('pager', 'Up?'), use('wait')],
    [fork('say', { word: '$HOME' }), fork('broken'), use('wait')],
  );
  const result = await new SkillbookRunner(client, { skills, onRequest: approve }).run({ skill: 'alias', input: 'Go' });

  expect(result).toMatchObject({
    branchId: 'root',
    status: 'completed',
    input: 'Go',
    trace: { turns: 3, promptTokens: 300 },
  });
  expect(result.trace.costUsd).toBeCloseTo((300 * 15 + 30 * 75) / 1e6);
  expect(result.turnLog.map(({ toolName }) => toolName)).toEqual(['fork, wait', 'fork, wait', '']);
  expect(result.forkGroups.map(({ branches }) => branches.map(({ summary }) => summary))).toEqual([
    [`42 in ${process.pid}`, 'Paged: Up?'],
    ['$HOME', '“broken” failed: Out of order'],
  ]);
  expect(client.seen[0].messages[0].content).toContain('- double: Doubles');
});

test('`workspace: null` removes the file tools', async () => {
  const client = clientMaking([use('write_file', { path: 'a', content: '' })]);
  expect((await new SkillbookRunner(client, { workspace: null }).run({ skill })).summary).toMatch(
    /no tool named write_file/,
  );
  expect(client.seen[0].tools.map((tool) => tool.function.name).join()).not.toMatch(/file|shell/);
});

test('loaded modules run in a child process, and loading runs nothing', async () => {
  const folder = tempFolder({
    'pid.js': "export const description = 'Its pid'; export default () => `${process.pid}`; globalThis.wasRun = true;",
    'tools/cli-tools.yaml': 'tools:\n  - {name: hello, description: Greets, command: echo hello}',
  });
  expect(await skillbook.loadSkills(folder)).toContain('pid');
  expect(await skillbook.loadCliTools(join(folder, 'tools/cli-tools.yaml'))).toEqual(['hello']);
  const runner = new SkillbookRunner(clientMaking(), { onRequest: approve });
  const { summary } = await runner.run({ skill: 'pid' });
  expect(summary).toMatch(/^\d+$/);
  expect([summary === `${process.pid}`, globalThis.wasRun]).toEqual([false, undefined]);
  expect((await runner.run({ skill: 'hello' })).summary).toBe('hello');
});

describe('forks that were never waited for', () => {
  async function leaveOneBehind() {
    const hold = Promise.withResolvers();
    const runDir = tempFolder();
    const skills = { slow: new FunctionSkill(() => hold.promise, { description: 'Slow' }) };
    const runner = new SkillbookRunner(clientMaking([fork('slow'), use('finish', { summary: 'Early' })]), {
      skills,
      runDir,
    });
    const { summary, runId } = await runner.run({ skill });
    expect([summary, ...runner.backgroundTasks]).toEqual(['Early', { runId, branchId: 'root.0', skill: 'slow' }]);
    return { runner, hold, child: () => JSON.parse(readFileSync(join(runDir, '0/_result.json'), 'utf8')) };
  }

  test('can be joined', async () => {
    const { runner, hold, child } = await leaveOneBehind();
    hold.resolve('Late');
    await runner.joinBackground();
    expect([runner.backgroundTasks.size, child().summary]).toEqual([0, 'Late']);
  });

  test('can be cancelled', async () => {
    const { runner, child } = await leaveOneBehind();
    await runner.cancelBackground();
    expect([runner.backgroundTasks.size, child().status]).toEqual([0, 'cancelled']);
  });
});

test('a runDir carries on where a run broke off, then holds its result, for that job alone', async () => {
  const runDir = join(tempFolder(), 'checkpoint');
  let counted = 0;
  const skills = { count: new FunctionSkill(() => `${++counted}`, { description: 'Counts' }) };
  const client = clientMaking([fork('count'), use('wait')], [use('ask_user', { question: 'Well?' })]);
  const runWith = (onRequest, input) =>
    new SkillbookRunner(client, { skills, runDir, onRequest }).run({ skill, input });

  await expect(runWith(() => Promise.reject(new Error('Nobody home')))).rejects.toThrow('Nobody home');
  expect(existsSync(join(runDir, '_result.json'))).toBe(false);
  const result = await runWith(approve);
  expect([result.summary, counted, client.seen.length]).toEqual(['{"decision":"approved"}', 1, 3]);
  expect(await runWith(approve)).toEqual(result);
  expect(client.seen).toHaveLength(3);
  await expect(runWith(approve, 'Something else')).rejects.toThrow(/another skill or input/);
});

test('a runDir tells jobs apart by their fields too, and takes new limits', async () => {
  const runDir = tempFolder();
  const reject = () => ({ decision: 'rejected' });
  const runWith = (budgetUsd, args) =>
    new SkillbookRunner(clientMaking(), { runDir, budgetUsd, onRequest: reject }).run({ skill, args });
  expect((await runWith(0.001, { n: 1 })).error.code).toBe('budget');
  expect((await runWith(5, { n: 1 })).status).toBe('completed');
  await expect(runWith(5, { n: 2 })).rejects.toThrow(/another skill or input/);
});

test.each([{ concurrency: 0 }, { budgetUsd: Number.NaN }, { maxTurns: 1.5 }])(
  'the limit %j is refused by name',
  async (limit) => {
    await expect(new SkillbookRunner(clientMaking(), limit).run({ skill })).rejects.toThrow(Object.keys(limit)[0]);
  },
);

test('an attachment never replaces a file in the workspace', async () => {
  const runner = new SkillbookRunner(clientMaking(), { workspace: tempFolder({ 'a.txt': 'mine' }) });
  const attachments = [join(tempFolder({ 'a.txt': 'other' }), 'a.txt')];
  await expect(runner.run({ skill, attachments })).rejects.toThrow(/already holds a.txt/);
});

test('a client that throws fails the run, and the same runDir tries again', async () => {
  const options = { runDir: tempFolder() };
  const failed = await new SkillbookRunner({ chat: () => Promise.reject(new Error('Unplugged')) }, options).run({
    skill,
  });
  expect(failed).toMatchObject({ status: 'failed', error: { message: 'Unplugged' } });
  const again = await new SkillbookRunner({ chat: () => ({ content: 'Plugged in' }) }, options).run({ skill });
  expect(again).toMatchObject({ runId: failed.runId, status: 'completed', summary: 'Plugged in' });
});

test('OpenAICompatibleClient is a ChatClient of its own', async () => {
  const model = await startScriptedModel(({ body }) => body.messages.map(({ role }) => role).join(), { key: 'sk-own' });
  const client = new OpenAICompatibleClient({ baseUrl: model.url, model: 'scripted', apiKey: 'sk-own' });
  const messages = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Hello' },
    {
      role: 'assistant',
      content: '',
      tool_calls: [{ id: 'a', type: 'function', function: { name: 'look', arguments: '{}' } }],
    },
    { role: 'tool', tool_call_id: 'a', content: 'Nothing' },
  ];
  expect(await client.chat(messages)).toMatchObject({ content: 'system,user,assistant,tool', completionTokens: 20 });
  model.close();
  expect(() => OpenAICompatibleClient.fromEnv({})).toThrow(/SKILLBOOK_MODEL/);
});

test.each([
  ['SCAFFOLD_ENTRY', 'sum-receipts/entry.md'],
  ['OPTIMIZER_ENTRY', 'Review an attached skill'],
])('%s names a skill that runs', async (name, words) => {
  expect(
    (await new SkillbookRunner(clientMaking()).run({ skill: skillbook[name], input: 'Sum receipts' })).summary,
  ).toContain(words);
});
