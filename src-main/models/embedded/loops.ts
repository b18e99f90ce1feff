const LEAST = { tokens: 160, rounds: 4 };
const LONGEST_ROUND = 200;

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
