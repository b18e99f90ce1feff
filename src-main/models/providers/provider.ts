import type { Environment } from '../environment.ts';
import { positive } from '../json.ts';
import type { Server } from '../server.ts';
import type { ProviderId, Rates } from '../types.ts';
import type { ChatQuirks } from '../wires/chat.ts';
import type { Target, Wire } from '../wires/wire.ts';

/** What a provider says about one of its models. */
export interface Facts {
  id: string;
  name?: string;
  contextTokens?: number;
  maxOutputTokens?: number;
  tools?: boolean;
  sees?: boolean;
  rates?: Rates;
}

export interface Provider {
  id: ProviderId;
  name: string;
  local: boolean;
  /** Where it usually is, likeliest first. */
  addresses: string[];
  keyVariables: string[];
  getUrl?: string;
  creditUrl?: string;
  priceLibraryId?: string;
  /** In place of a Bearer header. */
  headers?(key: string | undefined, env: Environment): Record<string, string>;
  list(server: Server): Promise<Facts[]>;
  /** Asked before a model is used, where the provider knows more than the price library. */
  describe?(server: Server, id: string): Promise<Facts | undefined>;
  wire(target: Target): Promise<Wire>;
}

export const chat = async (target: Target, quirks?: ChatQuirks): Promise<Wire> =>
  (await import('../wires/chat.ts')).chatWire(target, quirks);

/** The entries of a `GET /models` list. */
export function listEntries<Entry extends { id: string }>(server: Server, path = 'models'): Promise<Entry[]> {
  return server.lookUp(path, (body: Entry[] | { data?: Entry[] }) => {
    const entries = Array.isArray(body) ? body : body.data;
    return Array.isArray(entries) ? entries.filter((entry) => typeof entry?.id === 'string') : undefined;
  });
}

interface PlainEntry {
  id: string;
  context_length?: number;
  context_window?: number;
  max_model_len?: number;
  meta?: { n_ctx?: number } | null;
  architecture?: { input_modalities?: string[] } | null;
}

/** An OpenAI-style list, with the context size under any of the names that servers give it. */
export async function listPlain(server: Server): Promise<Facts[]> {
  return (await listEntries<PlainEntry>(server)).map((entry) => ({
    id: entry.id,
    contextTokens: positive(entry.max_model_len ?? entry.meta?.n_ctx ?? entry.context_length ?? entry.context_window),
    sees: entry.architecture?.input_modalities?.includes('image'),
  }));
}

export const describeFromList =
  (list: Provider['list']): Provider['describe'] =>
  async (server, id) =>
    (await list(server)).find((facts) => facts.id === id);
