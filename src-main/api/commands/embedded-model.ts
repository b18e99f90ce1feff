import { resolve } from 'node:path';
import { z } from 'zod';
import type { EmbeddedModels } from '../../models/embedded/manager.ts';
import { command, name, path, PEOPLE } from '../command.ts';
import type { Runtime } from '../runtime.ts';

async function createEmbedded(runtime: Runtime): Promise<EmbeddedModels> {
  const { EmbeddedModels } = await import('../../models/embedded/manager.ts');
  const { env = process.env, fetch } = runtime.options;
  return new EmbeddedModels({ store: runtime.store, env, fetch }, await runtime.models());
}

const embeddedOf = (runtime: Runtime) => runtime.part(createEmbedded);

export const embeddedModelCommands = {
  /** What is offered and what is here. To be polled during a download. */
  'embedded.list': command(PEOPLE, {}, async (_, runtime) => (await embeddedOf(runtime)).list()),

  /**
   * Downloads the model and connects it, so that it is ready even if the person has gone elsewhere meanwhile.
   * Paused, it fails with the code `cancelled`.
   */
  'embedded.download': command(PEOPLE, { id: name, makeDefault: z.boolean() }, async ({ id, makeDefault }, runtime) => {
    await (await embeddedOf(runtime)).download(id);
    await (await runtime.models()).connect({ provider: 'embedded' }, id, { makeDefault });
  }),

  'embedded.pause': command(PEOPLE, { id: name }, async ({ id }, runtime) => (await embeddedOf(runtime)).pause(id)),

  /** Connects a GGUF file where it lies, and gives its id. */
  'embedded.add': command(PEOPLE, { path, makeDefault: z.boolean() }, async ({ path, makeDefault }, runtime) => {
    const id = await (await embeddedOf(runtime)).add(resolve(path));
    if (makeDefault) await (await runtime.models()).setDefault(`${id}@embedded`);
    return id;
  }),

  'embedded.remove': command(PEOPLE, { id: name }, async ({ id }, runtime) => (await embeddedOf(runtime)).remove(id)),
};
