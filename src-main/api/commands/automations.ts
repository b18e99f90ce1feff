import { z } from 'zod';
import { Problem } from '../../base/problem.ts';
import { ownerOf } from '../../engine/permissions.ts';
import { command, count, desktopOf, name, path, PEOPLE, text, WINDOW } from '../command.ts';

const saved = () => import('../../runs/automations/saved.ts');

const id = name;
const time = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Give a time of day, such as 09:30.');

const schedule = z.discriminatedUnion('every', [
  z.object({
    every: z.literal('interval'),
    minutes: z.literal(
      [15, 30, 60, 120, 180, 240, 360, 720],
      'Choose every 15 or 30 minutes, or every 1, 2, 3, 4, 6 or 12 hours.',
    ),
  }),
  z.object({ every: z.literal('week'), days: z.array(count.max(6)).min(1, 'Choose at least one day.').max(7), time }),
  z.object({ every: z.literal('month'), day: count.min(1).max(31), time }),
]);

export const automationCommands = {
  'automations.list': command(PEOPLE, {}, async (_, runtime) => (await saved()).listAutomations(runtime)),

  /** Without an id, a new one. `includeExisting` also runs the files that are in a newly chosen folder already. */
  'automations.save': command(
    PEOPLE,
    {
      id: id.optional(),
      name: z.string().trim().max(200, 'Keep the name under 200 characters.').default(''),
      skill: name,
      trigger: z.discriminatedUnion('type', [
        z.object({ type: z.literal('schedule'), schedule }),
        z.object({ type: z.literal('folder'), folder: path }),
      ]),
      includeExisting: z.boolean().optional(),
      input: text.default(''),
      args: z.record(z.string(), z.union([text, z.number(), z.boolean()])).default({}),
      attachments: z.array(path).max(1000, 'Attach at most 1,000 items, or the folder that holds them.').default([]),
      model: name.optional(),
      budgetUsd: z.number().min(0).default(1),
      resultsFolder: path,
    },
    async ({ id, includeExisting, ...definition }, runtime) =>
      (await saved()).saveAutomation(runtime, definition, { id, includeExisting }),
  ),

  'automations.nextTimes': command(PEOPLE, { schedule }, async ({ schedule }) => (await saved()).nextTimes(schedule)),

  'automations.setPaused': command(PEOPLE, { id, paused: z.boolean() }, async ({ id, paused }, { store }) =>
    (await saved()).setPaused(store, id, paused),
  ),

  'automations.remove': command(PEOPLE, { id }, async ({ id }, { store }) =>
    (await saved()).removeAutomation(store, id),
  ),

  /** One that watches a folder needs a file. */
  'automations.runNow': command(PEOPLE, { id, file: path.optional() }, async ({ id, file }, { store }) =>
    (await saved()).runNow(store, id, file),
  ),

  'automations.history': command(PEOPLE, { id, limit: count.default(50) }, async ({ id, limit }, runtime) =>
    (await saved()).historyOf(runtime, id, limit),
  ),

  /** What the skill may always do, and so will not stop to ask about. */
  'automations.grants': command(WINDOW, { skill: name }, async ({ skill }, { library, grants }) => {
    const owner = ownerOf(await library.load(skill));
    return grants.list().filter((grant) => grant.owner === owner);
  }),

  /** Shows one run's result in its folder, or without a `firing` opens the folder for results. */
  'automations.reveal': command(WINDOW, { id, firing: id.optional() }, async ({ id, firing }, runtime) => {
    const { readAutomation, readFirings } = await import('../../runs/automations/rows.ts');
    const { statIfThere } = await import('../../workspace/paths.ts');
    const place = firing
      ? readFirings(runtime.store, 'id = ?', firing)[0]?.result
      : readAutomation(runtime.store, id).resultsFolder;
    if (!place || !(await statIfThere(place))) throw new Problem('file-not-found', 'That has been moved or deleted.');
    return firing ? desktopOf(runtime).revealPath(place) : desktopOf(runtime).openPath(place);
  }),

  'app.startsAtLogin': command(WINDOW, {}, (_, runtime) => desktopOf(runtime).startsAtLogin()),

  'app.setStartAtLogin': command(WINDOW, { on: z.boolean() }, ({ on }, runtime) =>
    desktopOf(runtime).setStartAtLogin(on),
  ),
};
