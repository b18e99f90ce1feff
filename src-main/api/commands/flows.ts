import { join } from 'node:path';
import { z } from 'zod';
import type { Flow } from '../../flow/format.ts';
import { command, name, PEOPLE } from '../command.ts';
import type { Runtime } from '../runtime.ts';

/** Its parts are checked where it is used, by the code that reads files. */
const flow = z.custom<Flow>((value) => typeof value === 'object' && value !== null, 'A flow is needed.');

async function createFlowFiles({ library, store }: Runtime) {
  const { FlowFiles } = await import('../../library/flow-files.ts');
  return new FlowFiles(library, join(store.home, 'skills'));
}

export const flowFilesOf = (runtime: Runtime) => runtime.part(createFlowFiles);

export const flowCommands = {
  /** A name that is taken gets a number. */
  'flows.create': command(PEOPLE, { name: name.max(128), flow: flow.optional() }, async ({ name, flow }, runtime) =>
    (await flowFilesOf(runtime)).create(name, flow),
  ),

  /** Opens a flow with faults too. Throws `flow-unreadable`, naming the line, for a file that is not one. */
  'flows.open': command(PEOPLE, { id: name }, async ({ id }, runtime) => (await flowFilesOf(runtime)).open(id)),

  /** Throws `changed-on-disk`, and writes nothing, where the file is no longer of that version. */
  'flows.save': command(PEOPLE, { id: name, flow, version: z.string() }, async ({ id, flow, version }, runtime) =>
    (await flowFilesOf(runtime)).save(id, flow, version),
  ),

  /** Copies the flow's whole folder among the user's skills, with `flow` in place of the saved one if given. */
  'flows.copy': command(PEOPLE, { id: name, flow: flow.optional() }, async ({ id, flow }, runtime) =>
    (await flowFilesOf(runtime)).copy(id, flow),
  ),

  'flows.check': command(PEOPLE, { flow }, async ({ flow }) => {
    const [{ toFlow }, { checkFlow }] = await Promise.all([
      import('../../flow/schema.ts'),
      import('../../flow/validate/index.ts'),
    ]);
    return checkFlow(toFlow(flow));
  }),

  'flows.yaml': command(PEOPLE, { flow }, async ({ flow }) => (await import('../../flow/write.ts')).writeFlow(flow)),
};
