import { randomInt } from 'node:crypto';
import type { LlamaGrammar } from 'node-llama-cpp';
import { type Failure, toFailure } from '../../base/problem.ts';
import { callGrammar } from './grammar.ts';
import { toolsWorthCalling } from './loops.ts';
import type { Ask } from './prompt.ts';
import type { Written } from './reply.ts';

export type Order = { ask: Ask } | { stop: true };
export type Report = { contextTokens: number } | { text: string } | { written: Written } | { failure: Failure };

const report = (value: Report) => void process.send?.(value);

// An ordinary exit would wait for the threads that are computing.
process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// This is plain Node even under Electron, where the library would otherwise import `electron`.
Reflect.deleteProperty(process.versions, 'electron');

const [path = '', threads, firstSeed] = process.argv.slice(2);
const loading = import('./load.ts').then(async ({ load }) => {
  const loaded = await load(path, Number(threads) || undefined);
  report({ contextTokens: loaded.sequence.contextSize });
  return loaded;
});
loading.catch(() => undefined);

// The library seeds with the time in seconds, so a request that is soon made again would get the same reply.
let seed = Number(firstSeed) || randomInt(2 ** 31);
let stop = new AbortController();
let last: { text: string; grammar: LlamaGrammar } | undefined;

async function answer(ask: Ask, signal: AbortSignal): Promise<Written> {
  const [{ llama, sequence, wrapper }, { Reply }] = await Promise.all([loading, import('./reply.ts')]);
  const text = ask.tools.length > 0 && callGrammar(toolsWorthCalling(ask));
  if (text && last?.text !== text) last = { text, grammar: await llama.createGrammar({ grammar: text }) };
  const grammar = text ? last?.grammar : undefined;
  return new Reply(
    { sequence, wrapper, grammar, signal, seed: seed++, onText: (text) => report({ text }) },
    ask,
  ).write();
}

process.on('message', (order: Order) => {
  if ('stop' in order) return stop.abort();
  answer(order.ask, (stop = new AbortController()).signal).then(
    (written) => report({ written }),
    (error: unknown) => report({ failure: toFailure(error) }),
  );
});
