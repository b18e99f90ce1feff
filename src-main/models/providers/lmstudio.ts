import { positive } from '../json.ts';
import { Refusal } from '../refusal.ts';
import type { Server } from '../server.ts';
import { chat, describeFromList, listPlain, type Facts, type Provider } from './provider.ts';

interface Entry {
  type: string;
  key: string;
  display_name?: string;
  loaded_instances?: { config?: { context_length?: number } }[];
  capabilities?: { trained_for_tool_use?: boolean; vision?: boolean };
}

async function list(server: Server): Promise<Facts[]> {
  try {
    const entries = await server.lookUp('../api/v1/models', (body: { models?: Entry[] }) => body.models);
    return entries
      .filter(({ type }) => type !== 'embedding')
      .map((entry) => ({
        id: entry.key,
        name: entry.display_name,
        // A model that is not loaded yet gets a size of LM Studio's choosing, not its largest.
        contextTokens: positive(entry.loaded_instances?.[0]?.config?.context_length),
        tools: entry.capabilities?.trained_for_tool_use,
        sees: entry.capabilities?.vision,
      }));
  } catch (error) {
    // Older versions have only the OpenAI-style list.
    if (error instanceof Refusal && error.wrongAddress) return listPlain(server);
    throw error;
  }
}

export const lmstudio: Provider = {
  id: 'lmstudio',
  name: 'LM Studio',
  local: true,
  addresses: ['http://127.0.0.1:1234/v1'],
  keyVariables: [],
  getUrl: 'https://lmstudio.ai/download',
  list,
  describe: describeFromList(list),
  wire: chat,
};
