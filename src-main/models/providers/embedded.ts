import { Shelf } from '../embedded/shelf.ts';
import type { Provider } from './provider.ts';

/** Assumed until a model has been loaded once. */
const USUAL_CONTEXT_TOKENS = 8192;

/** A model that Skillbook runs itself. It has no server, so its address leads nowhere. */
export const embedded: Provider = {
  id: 'embedded',
  name: 'This computer',
  local: true,
  addresses: ['embedded:'],
  keyVariables: [],
  list: async ({ home }) => (await new Shelf(home).list()).map(({ id, name }) => ({ id, name, tools: true })),
  async describe({ home }, id) {
    const shelf = new Shelf(home);
    return { id, contextTokens: (await shelf.contextTokens(await shelf.pathOf(id))) ?? USUAL_CONTEXT_TOKENS };
  },
  wire: async (target) => (await import('../wires/embedded.ts')).embeddedWire(target),
};
