import { z } from 'zod';
import type { StartRequest } from '../../runs/types.ts';
import { command, name, PEOPLE } from '../command.ts';
import type { Runtime } from '../runtime.ts';
import { limits } from './runs.ts';

const id = name;
const words = z
  .string()
  .trim()
  .min(1, 'Describe what the skill should do.')
  .max(20_000, 'Describe it in at most 20,000 characters.');

const drafts = () => import('../skill-drafts.ts');

async function start(runtime: Runtime, request: Omit<StartRequest, 'skill'>, subject = request.input) {
  const { startOwnRun } = await import('../../runs/own-runs.ts');
  const title = `New skill: ${subject}`;
  return startOwnRun(await runtime.runs(), 'scaffold', { ...request, title }, runtime.preferences.limits());
}

/** A draft is a run of the scaffold, and goes by that run's id. */
export const scaffoldCommands = {
  'scaffold.start': command(
    PEOPLE,
    { description: words, model: name.optional(), limits: limits.optional() },
    ({ description, ...request }, runtime) => start(runtime, { ...request, input: description }),
  ),

  /** Drafts a skill, with a form, that does again what a finished run did. */
  'scaffold.fromRun': command(PEOPLE, { id }, async ({ id }, runtime) => {
    const { wish, job } = await (await import('../../runs/job-story.ts')).storyOf(runtime.history, id);
    return start(runtime, { input: wish, args: { job } });
  }),

  /** Resolves with the id of a new draft. */
  'scaffold.change': command(PEOPLE, { id, text: words }, async ({ id, text }, runtime) => {
    const { title, draft } = await (await drafts()).copyOfDraft(runtime, id);
    const { model } = runtime.history.setup(id);
    return start(runtime, { input: text, args: { draft }, model }, `${title} (${text})`);
  }),

  /** `draft` is absent until its files are written and checked. */
  'scaffold.get': command(PEOPLE, { id }, async ({ id }, runtime) => {
    const { progressOf, readDraft } = await drafts();
    return { ...progressOf(runtime, id), draft: await readDraft(runtime, id) };
  }),

  /** Refuses a draft that has errors. Without a name it takes a free one; with one in use it needs `force`. */
  'scaffold.add': command(
    PEOPLE,
    { id, name: name.optional(), force: z.boolean().optional() },
    async ({ id, ...choice }, runtime) => (await drafts()).addDraft(runtime, id, choice),
  ),
};
