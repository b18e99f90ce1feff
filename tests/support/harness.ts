import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { invokerFor } from '../../src-main/api/invoke.ts';
import { Runtime } from '../../src-main/api/runtime.ts';
import { tempFolder, writeFiles } from './folders.ts';
import { startScriptedModel } from './scripted-model.ts';

export const agentSkill = (name, body = 'Do it.') => `# ${name}\n\nThe ${name} skill.\n\n<!-- body -->\n\n${body}\n`;

/** The name of the skill that a scripted request is for, and the input that it was given. */
export const skillOf = ({ task }) => /<skill_content name="([^"]*)"/.exec(task)?.[1];
export const inputOf = ({ task }) => /<task>\n(.*)\n<\/task>/s.exec(task)?.[1];

/** A script from `{ skill: [reply for turn 0, …] }`. A reply may be a function of the request; the last one repeats. */
export const byTurn = (replies) => (asked) => {
  const turns = replies[skillOf(asked)];
  const reply = turns[Math.min(asked.turn, turns.length - 1)];
  return typeof reply === 'function' ? reply(asked) : reply;
};

/** The real runtime in this process, on a fresh home with the given skill files, and a scripted model. */
export async function startHarness(
  skills,
  script = () => 'Done.',
  { models, sandbox = true, env: extraEnv, fetchPages } = {},
) {
  const home = tempFolder();
  writeFiles(join(home, 'skills'), skills);
  const model = await startScriptedModel(typeof script === 'function' ? script : byTurn(script), { models });
  const env = { ...model.env, SKILLBOOK_HOME: home, ...extraEnv };
  const sandboxStatus = async () => ({ works: false, reason: 'This computer has none.', canSetUp: false });
  const open = () =>
    Runtime.open({ origin: 'app', env, fetchPages, services: () => (sandbox ? {} : { sandboxStatus }) });

  const harness = {
    home,
    env,
    model,
    runtime: await open(),
    invoke: (name, input = {}) => invokerFor(harness.runtime, 'window')(name, input),
    start: (skill, request = {}) => harness.invoke('runs.start', { skill, ...request }),
    get: (id) => harness.invoke('runs.get', { id }),

    async ended(id) {
      await (await harness.runtime.runs()).released(id);
      return harness.get(id);
    },

    run: async (skill, request) => harness.ended(await harness.start(skill, request)),

    async request(kind) {
      const find = () => harness.runtime.inbox.open().find((request) => !kind || request.kind === kind);
      await expect.poll(find, { interval: 10 }).toBeDefined();
      return find();
    },

    async answer(kind, decision, text, extra) {
      const request = await harness.request(kind);
      await harness.invoke('inbox.answer', { id: request.id, decision, text, ...extra });
      return request;
    },

    /** Quits and starts again, as the app does. */
    async restart() {
      await harness.runtime.close();
      harness.runtime = await open();
      await harness.runtime.resumeOwnRuns();
    },
  };
  onTestFinished(async () => {
    await harness.runtime.close();
    model.close();
  });
  return harness;
}
