import { z } from 'zod';
import { ModelError } from '../../models/types.ts';
import type { SearchCost, Searcher } from '../../models/web-search/types.ts';
import type { Branch } from '../branch.ts';
import type { Need, Reservation } from '../budget.ts';
import { NO_USAGE } from '../usage.ts';
import { defineTool } from './tool.ts';

/** The budget counts in tokens, so the fee is spread over those of the prompt. */
function needOf({ worst: { feeUsd, price, outputTokens, ...worst } }: Searcher): Need {
  const inputTokens = Math.max(1, worst.inputTokens) + outputTokens;
  const usd = feeUsd + (worst.inputTokens * price.input + outputTokens * price.output) / 1e6;
  const rate = (usd * 1e6) / inputTokens;
  return { price: { ...price, input: rate, cacheWrite: rate, output: 0 }, inputTokens, outputTokens: 1 };
}

async function reserve({ tree: { budget }, signal }: Branch, need: Need): Promise<Reservation> {
  for (;;) {
    await budget.roomFor(need, signal);
    const reservation = budget.tryReserve(need);
    if (reservation) return reservation;
  }
}

function charge(branch: Branch, cost: SearchCost): void {
  const usage = { ...NO_USAGE, ...cost, totalTokens: cost.inputTokens + cost.outputTokens };
  branch.record({ type: 'search.charged', usage });
}

export const web_search = defineTool({
  description: 'Search the web. Read a result with fetch_page.',
  input: z.object({ query: z.string().trim().min(1).max(400) }),
  async run({ query }, branch) {
    const { context } = branch;
    const web = await context.webSearch();
    const searcher = await web.searcher(branch.skill.model ?? context.model).catch(() => web.searcher(context.model));
    const reservation = await reserve(branch, needOf(searcher));
    try {
      const { hits, summary, cost } = await searcher.search(query, branch.signal);
      charge(branch, cost);
      for (const { url } of hits) branch.tree.permissions.found.add(url);
      const list = hits.map(({ title, url, snippet }) => [title, url, snippet].filter(Boolean).join('\n'));
      return { text: [summary, ...list].filter(Boolean).join('\n\n') || 'Nothing was found.' };
    } catch (error) {
      // An answer that broke off may have been billed.
      if (error instanceof ModelError && error.code === 'interrupted') {
        charge(branch, { inputTokens: 0, outputTokens: 0, costUsd: searcher.worst.feeUsd, estimated: true });
      }
      throw error;
    } finally {
      reservation.release();
    }
  },
});
