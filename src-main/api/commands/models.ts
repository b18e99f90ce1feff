import { z } from 'zod';
import { command, desktopOf, name, PEOPLE, WINDOW } from '../command.ts';

const provider = z.enum([
  'openrouter',
  'openai',
  'anthropic',
  'gemini',
  'deepseek',
  'ollama',
  'lmstudio',
  'llamacpp',
  'custom',
  'embedded',
]);
const connection = z.object({
  provider,
  key: z.string().max(4096).optional(),
  baseUrl: z.string().max(4096).optional(),
});
const rate = z.number().min(0);
const rates = z.object({ input: rate, output: rate, cacheRead: rate, cacheWrite: rate });

let signIn: AbortController | undefined;

export const modelCommands = {
  'models.overview': command(PEOPLE, {}, async (_, runtime) => (await runtime.models()).overview()),

  'models.detectLocal': command(PEOPLE, {}, async (_, runtime) => (await runtime.models()).detectLocal()),

  'models.list': command(PEOPLE, { connection }, async ({ connection }, runtime) =>
    (await runtime.models()).listModels(connection),
  ),

  'models.connect': command(
    PEOPLE,
    { connection, model: name, makeDefault: z.boolean() },
    async ({ connection, model, makeDefault }, runtime) =>
      (await runtime.models()).connect(connection, model, { makeDefault }),
  ),

  'models.disconnect': command(PEOPLE, { provider }, async ({ provider }, runtime) =>
    (await runtime.models()).disconnect(provider),
  ),

  'models.setDefault': command(PEOPLE, { ref: name }, async ({ ref }, runtime) =>
    (await runtime.models()).setDefault(ref),
  ),

  /** What a short prompt costs with this model, in dollars per million tokens. */
  'models.price': command(PEOPLE, { ref: name }, async ({ ref }, runtime) =>
    (await (await runtime.models()).resolve(ref)).price(0),
  ),

  'models.setPrice': command(PEOPLE, { ref: name, rates: rates.nullable() }, async ({ ref, rates }, runtime) =>
    (await runtime.models()).setPrice(ref, rates),
  ),

  /** Resolves once the person has signed in to OpenRouter in their browser. */
  'models.signIn': command(WINDOW, {}, async (_, runtime) => {
    signIn?.abort();
    const { signal } = (signIn = new AbortController());
    await (await runtime.models()).signIn((url) => desktopOf(runtime).openUrl(url), signal);
  }),

  'models.cancelSignIn': command(WINDOW, {}, () => signIn?.abort()),
};
