import { Problem } from '../../base/problem.ts';
import { Setting } from '../../store/settings.ts';
import type { Store } from '../../store/store.ts';
import { isLoopback, isPrivate } from '../address.ts';
import { type Environment, unwrap, variable } from '../environment.ts';
import { type Fetch, proxiesOf } from '../transport.ts';

const HUGGING_FACE = 'https://huggingface.co';

/** A mirror's address from however it was pasted. */
export function readMirror(pasted: string): string {
  const text = unwrap(pasted);
  if (!text) return '';
  const refuse = (fault: string) => new Problem('bad-mirror', `The download mirror's address ${fault}`);
  const url = URL.parse(text.includes('://') ? text : `https://${text}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.search) throw refuse('is not a web address. Copy it again.');
  if (url.username || url.password) throw refuse('holds a password. In Settings, enter a mirror that needs none.');
  if (url.protocol === 'http:' && !isPrivate(url)) {
    throw refuse('must start with https://, or downloads could be changed on their way. Correct it in Settings.');
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

export interface HubOptions {
  store: Store;
  env: Environment;
  /** The desktop's, which knows the system's proxy. Without it, the proxy variables apply. */
  fetch?: Fetch;
}

/** The hub, or a mirror of it, and the way there. */
export interface Hub {
  endpoint: string;
  fetch: Fetch;
}

export const savedMirror = (store: Store): Setting<string> => new Setting(store, 'search-mirror', '');

/** It wins over the saved one. */
export const environmentMirror = (env: Environment): string | undefined => variable(env, 'HF_ENDPOINT');

export async function withHub<Result>(
  { store, env, fetch }: HubOptions,
  work: (hub: Hub) => Promise<Result>,
): Promise<Result> {
  const endpoint = readMirror(environmentMirror(env) ?? savedMirror(store).get()) || HUGGING_FACE;
  if (fetch || isLoopback(new URL(endpoint))) return work({ endpoint, fetch: fetch ?? globalThis.fetch });
  const undici = await import('undici');
  const dispatcher = new undici.EnvHttpProxyAgent(proxiesOf(env));
  const proxied = (url: string, request: object) => undici.fetch(url, { ...request, dispatcher });
  return work({ endpoint, fetch: proxied as unknown as Fetch }).finally(() => dispatcher.destroy());
}
