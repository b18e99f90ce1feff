import { command, name, PEOPLE } from '../command.ts';

const conversion = () => import('../conversion.ts');

export const convertCommands = {
  /** Takes a skill written in prose, or a run that went well. Resolves with the id of the run that converts it. */
  'convert.start': command(
    PEOPLE,
    { skill: name.optional(), run: name.optional(), model: name.optional() },
    async (source, runtime) => (await conversion()).startConversion(runtime, source),
  ),

  /** Keeps the flow even where it still has faults, so that they can be mended on the canvas. */
  'convert.keep': command(PEOPLE, { id: name }, async ({ id }, runtime) =>
    (await conversion()).keepConverted(runtime, id),
  ),
};
