import { resolve } from 'node:path';
import { command, name, path, PEOPLE, WINDOW } from '../command.ts';
import { runCommands } from './runs.ts';

export const manyCommands = {
  /** Whether the path is a folder or a table, and the fields that its items fill. */
  'many.survey': command(WINDOW, { skill: name, each: path }, async ({ skill, each }, { library }) => {
    const { surveyMany } = await import('../../runs/many.ts');
    const { over, fromItem } = await surveyMany(await library.load(skill), resolve(each));
    return { over, fields: Object.keys(fromItem) };
  }),

  /** As `runs.start`, once for each file of the folder or row of the table. */
  'many.start': command(PEOPLE, { ...runCommands['runs.start'].input.shape, each: path }, async (request, runtime) => {
    const [runs, { planMany }] = await Promise.all([runtime.runs(), import('../../runs/many.ts')]);
    return runs.launch(await planMany(runs.services, request, runtime.preferences.limits()));
  }),
};
