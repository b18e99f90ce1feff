import type { Value } from '../../../../src-main/api/types.ts';

/** A field's name from what a person typed, or nothing where it cannot be one. A loop keeps a few words for itself. */
export function fieldName(typed: string, { isAnswer = false } = {}): string | undefined {
  const name = typed
    .normalize('NFKC')
    .trim()
    .replace(/\s+/g, '-')
    .replace(isAnswer ? /^(item|index|len)$/ : /^(item|index|len|total)$/, '$1-value');
  return /^[A-Za-z_][\w-]*$/.test(name) ? name : undefined;
}

/** A number where one is wanted and plainly written. Anything else stays the text that it is. */
export function constantOf(typed: string, wantsNumber: boolean): Value {
  const plain = typed.normalize('NFKC').trim();
  return wantsNumber && /^-?(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : typed;
}

export const linesOf = (typed: string): string[] =>
  typed
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
