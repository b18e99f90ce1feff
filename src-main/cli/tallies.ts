import type { BranchView } from '../api/types.ts';
import { formatUsd } from '../engine/usage.ts';
import { describeTally } from '../flow/summary.ts';

const QUIET_MS = 30_000;
/** A step's key begins with its loop's, and the item's number. */
const IN_A_LOOP = /^.+:\d+\/\d+\//;

/** Tells of a flow's loop in a few lines, however many items it has. */
export class Tallies {
  readonly #items = new Set<string>();
  readonly #told = new Map<string, { tally: string; stage: string; at: number }>();

  /** Whether the branch works on one item of a loop. Parents must be asked about before their children. */
  covers({ id, parent = '', forkKey = '' }: BranchView): boolean {
    if (IN_A_LOOP.test(forkKey) || this.#items.has(parent)) this.#items.add(id);
    return this.#items.has(id);
  }

  /** A line after the first item, at each tenth of the way, and now and then in between. */
  news({ id, progress }: BranchView): string | undefined {
    if (!progress?.loop) return undefined;
    const { name, tally, estimateUsd } = progress.loop;
    const ended = tally.done + tally.failed + tally.rejected;
    const stage = `${name} ${ended > 0} ${Math.floor((ended / tally.total) * 10)}`;
    const now = { tally: `${name}: ${describeTally(tally)}`, stage, at: Date.now() };
    const last = this.#told.get(id);
    const isDue = last?.stage !== stage || ended === tally.total || now.at - last.at > QUIET_MS;
    if (last?.tally === now.tally || !isDue) return undefined;
    this.#told.set(id, now);
    const estimate = estimateUsd && ended < tally.total && `About ${formatUsd(estimateUsd)} for all ${tally.total}`;
    return estimate ? `${now.tally}. ${estimate}` : now.tally;
  }
}
