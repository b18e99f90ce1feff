import type { Outcome } from '../../flow/protocol.ts';
import { describeFile } from '../../workspace/workspace.ts';
import type { Branch } from '../branch.ts';
import type { Result } from '../events.ts';

const MOST_ARTIFACTS = 200;

/** A file that has gone again is left out. */
export async function resultOf(
  { context }: Branch,
  { summary, files }: Outcome & { status: 'completed' },
): Promise<Result> {
  const { workspace } = context;
  const found = await Promise.all(files.slice(0, MOST_ARTIFACTS).map((path) => workspace.find(path).catch(() => [])));
  const artifacts = await Promise.all(found.flat().map((real) => describeFile(workspace.nameOf(real))));
  return { summary, confidence: 1, artifacts };
}
