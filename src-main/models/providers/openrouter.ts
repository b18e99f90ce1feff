import { sha256 } from '../../base/text.ts';
import { positive } from '../json.ts';
import type { Server } from '../server.ts';
import type { Rates } from '../types.ts';
import { chat, describeFromList, listEntries, type Facts, type Provider } from './provider.ts';

interface Entry {
  id: string;
  name?: string;
  context_length?: number;
  supported_parameters?: string[];
  architecture?: { input_modalities?: string[] };
  top_provider?: { max_completion_tokens?: number | null };
  /** US dollars per token, as text. A router that picks the model says -1. */
  pricing?: Partial<Record<'prompt' | 'completion' | 'input_cache_read' | 'input_cache_write', string>>;
}

function readRates({ pricing }: Entry): Rates | undefined {
  const perMillion = (text?: string) =>
    text && Number(text) >= 0 ? Number((Number(text) * 1e6).toPrecision(12)) : undefined;
  const [input, output] = [perMillion(pricing?.prompt), perMillion(pricing?.completion)];
  if (input === undefined || output === undefined) return undefined;
  const cacheWrite = Math.max(input, perMillion(pricing?.input_cache_write) ?? 0);
  return { input, output, cacheRead: perMillion(pricing?.input_cache_read) ?? input, cacheWrite };
}

async function catalogue(server: Server): Promise<Facts[]> {
  return (await listEntries<Entry>(server)).map((entry) => ({
    id: entry.id,
    name: entry.name,
    contextTokens: positive(entry.context_length),
    maxOutputTokens: positive(entry.top_provider?.max_completion_tokens),
    tools: entry.supported_parameters?.includes('tools'),
    sees: entry.architecture?.input_modalities?.includes('image'),
    rates: readRates(entry),
  }));
}

export const openrouter: Provider = {
  id: 'openrouter',
  name: 'OpenRouter',
  local: false,
  addresses: ['https://openrouter.ai/api/v1'],
  keyVariables: ['OPENROUTER_API_KEY'],
  getUrl: 'https://openrouter.ai/settings/keys',
  creditUrl: 'https://openrouter.ai/settings/credits',
  priceLibraryId: 'openrouter',
  async list(server) {
    // The list is public, so it proves nothing about the key.
    await server.lookUp('key', () => true);
    return catalogue(server);
  },
  describe: describeFromList(catalogue),
  wire: (target) =>
    chat(target, {
      fields: ({ cacheKey }) => ({
        // Keeps a conversation with one upstream, and so with its cache.
        session_id: sha256(cacheKey),
        cache_control: target.id.includes('anthropic/') ? { type: 'ephemeral' } : undefined,
      }),
    }),
};
