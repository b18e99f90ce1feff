import { ModelError, type ProviderId } from '../types.ts';
import { anthropic } from './anthropic.ts';
import { custom } from './custom.ts';
import { deepseek } from './deepseek.ts';
import { embedded } from './embedded.ts';
import { gemini } from './gemini.ts';
import { llamacpp } from './llamacpp.ts';
import { lmstudio } from './lmstudio.ts';
import { ollama } from './ollama.ts';
import { openai } from './openai.ts';
import { openrouter } from './openrouter.ts';
import type { Provider } from './provider.ts';

export const providers: Record<ProviderId, Provider> = {
  openrouter,
  openai,
  anthropic,
  gemini,
  deepseek,
  ollama,
  lmstudio,
  llamacpp,
  custom,
  embedded,
};

export const needsKey = ({ local, id }: Provider): boolean => !local && id !== 'custom';

export const refOf = (id: string, provider: Provider): string => `${id}@${provider.id}`;

/** Splits `id@provider`. An id may itself hold an `@`, so a ref that ends in no provider is a bare id. */
export function splitRef(ref: string): { id: string; provider?: Provider } {
  const [, id, name = ''] = /^(.*[^\s])\s*@([^@]+)$/.exec(ref.trim()) ?? [];
  const provider = Object.values(providers).find((each) => each.id === name.toLowerCase().replace(/[\s._-]/g, ''));
  return id && provider ? { id, provider } : { id: ref.trim() };
}

export function splitFullRef(ref: string): { id: string; provider: Provider } {
  const { id, provider } = splitRef(ref);
  if (provider) return { id, provider };
  const names = Object.keys(providers).join(', ');
  throw new ModelError('no-model', `"${ref}" names no provider. Write it as model@provider, with one of: ${names}.`);
}
