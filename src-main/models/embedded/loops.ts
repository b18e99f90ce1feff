import type { Ask } from './prompt.ts';

const LEAST = { tokens: 160, rounds: 4 };
const LONGEST_ROUND = 1000;

/** Whether the tokens end in the same few, over and over, for longer than honest text does. */
export function endsInLoop(tokens: readonly number[]): boolean {
  for (let round = 1; round <= LONGEST_ROUND; round++) {
    const start = tokens.length - Math.max(LEAST.tokens, round * LEAST.rounds);
    if (start < 0) return false;
    let at = tokens.length - 1;
    while (at - round >= start && tokens[at] === tokens[at - round]) at--;
    if (at - round < start) return true;
  }
  return false;
}

/** The tools, less one whose last two calls were the same and gave the same: a small model would go on for ever. */
export function toolsWorthCalling({ messages, tools }: Ask): Ask['tools'] {
  const [before, now] = [messages.slice(-4, -2), messages.slice(-2)].map(([reply, result]) =>
    reply?.role === 'assistant' && result?.role === 'tool'
      ? { name: result.name, whole: [result.name, reply.toolCalls[0]?.arguments, result.content].join('\n') }
      : undefined,
  );
  return now && now.whole === before?.whole && tools.length > 1 ? tools.filter(({ name }) => name !== now.name) : tools;
}
