import { variable } from '../environment.ts';
import { positive } from '../json.ts';
import { listEntries, type Facts, type Provider } from './provider.ts';

interface Entry {
  id: string;
  display_name?: string;
  max_input_tokens?: number | null;
  max_tokens?: number | null;
  capabilities?: { image_input?: { supported?: boolean } } | null;
}

const readEntry = (entry: Entry): Facts => ({
  id: entry.id,
  name: entry.display_name,
  contextTokens: positive(entry.max_input_tokens),
  maxOutputTokens: positive(entry.max_tokens),
  tools: true,
  sees: entry.capabilities?.image_input?.supported,
});

export const anthropic: Provider = {
  id: 'anthropic',
  name: 'Anthropic',
  local: false,
  addresses: ['https://api.anthropic.com/v1'],
  keyVariables: ['ANTHROPIC_API_KEY'],
  getUrl: 'https://platform.claude.com/settings/keys',
  creditUrl: 'https://platform.claude.com/settings/billing',
  priceLibraryId: 'anthropic',
  headers(key, env) {
    const workspace = variable(env, 'ANTHROPIC_WORKSPACE_ID');
    return {
      'anthropic-version': '2023-06-01',
      ...(key && { 'x-api-key': key }),
      ...(workspace && { 'anthropic-workspace-id': workspace }),
    };
  },
  list: async (server) => (await listEntries<Entry>(server, 'models?limit=1000')).map(readEntry),
  // Unlike the list, this also knows aliases.
  describe: (server, id) =>
    server.lookUp(`models/${encodeURIComponent(id)}`, (entry: Entry) => readEntry({ ...entry, id })),
  wire: async (target) => (await import('../wires/messages.ts')).messagesWire(target),
};
