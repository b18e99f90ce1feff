import { z } from 'zod';
import type { Branch } from '../branch.ts';

export const path = z.string().trim().min(1);
export const page = z.coerce.number().int().min(1).optional();

/** Looks once and records what it found, before any change: after a crash the files may already have changed. */
export async function check(branch: Branch, key: string, look: () => Promise<string>): Promise<string> {
  const { found } = await branch.step('tool.checked', key, async () => ({ found: await look() }));
  await branch.context.journal.committed();
  return found;
}
