import { command, PEOPLE } from '../command.ts';
import { runCommands } from './runs.ts';

export const flowExportCommands = {
  /** Has an agent with only a shell and file tools drive the flow's export. Resolves with the id of that run. */
  'flows.testOutside': command(PEOPLE, runCommands['runs.start'].input.shape, async (request, runtime) => {
    const { testOutside } = await import('../../runs/outside-agent.ts');
    return testOutside(await runtime.runs(), runtime.history, request, runtime.preferences.limits());
  }),
};
