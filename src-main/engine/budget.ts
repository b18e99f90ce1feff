import { Problem } from '../base/problem.ts';
import { Changes, untilAborted } from '../base/waiting.ts';
import type { Question } from '../inbox/types.ts';
import type { Price } from '../models/types.ts';
import { type Allowance, allowanceOf, ROOT } from './events.ts';
import { RunQuestion } from './run-question.ts';
import type { RunTree } from './run-tree.ts';
import { formatUsd } from './usage.ts';

/** A free model has no cost to cap, so its tokens are capped instead. */
export const FREE_MODEL_TOKENS = 5_000_000;
/** A reply with less room than this is likely to be cut off, and its cost wasted. */
const LEAST_OUTPUT_TOKENS = 512;

export interface Need {
  price: Price;
  /** An upper bound. */
  inputTokens: number;
  outputTokens: number;
}

export interface Reservation {
  outputTokens: number;
  release: () => void;
}

const worstCost = ({ price, inputTokens }: Need, outputTokens: number): number =>
  (inputTokens * Math.max(price.input, price.cacheWrite) + outputTokens * price.output) / 1e6;

/** The spending of a whole run. Each request reserves its worst case first, so parallel branches cannot overshoot. */
export class Budget {
  readonly #tree: RunTree;
  readonly #changes = new Changes();
  readonly #reserved = { requests: 0, usd: 0, tokens: 0 };
  #allowance: Allowance;
  #asking: { question: RunQuestion; settled: Promise<void> } | undefined;

  constructor(tree: RunTree) {
    this.#tree = tree;
    const { journal, limits } = tree.context;
    this.#allowance = allowanceOf(limits, journal.last(ROOT, 'limit.raised'));
  }

  /** How many output tokens the given share of the budget buys. */
  tokensFor(share: number, price: Price): number {
    return price.output > 0 ? Math.floor((this.#allowance.budgetUsd * share * 1e6) / price.output) : Infinity;
  }

  /** Undefined where there is no room now. A request that is alone gets a shorter reply rather than none. */
  tryReserve(need: Need): Reservation | undefined {
    const outputTokens = Math.min(need.outputTokens, this.#roomForOutput(need));
    if (this.#asking || outputTokens < this.#leastOutput(need)) return undefined;
    const usd = worstCost(need, outputTokens);
    const change = (sign: 1 | -1) => {
      this.#reserved.requests += sign;
      this.#reserved.usd += sign * usd;
      this.#reserved.tokens += sign * (need.inputTokens + outputTokens);
    };
    change(1);
    return {
      outputTokens,
      release: () => {
        change(-1);
        this.#changes.announce();
      },
    };
  }

  /** Waits for other requests to settle, and asks for more where that is not enough. */
  async roomFor(need: Need, signal: AbortSignal): Promise<void> {
    // While the person is being asked, even a request that would fit waits, so that the figure they see stands.
    while (this.#asking || this.#roomForOutput(need) < this.#leastOutput(need)) {
      if (this.#reserved.requests > 0) await this.#changes.next(signal);
      else await untilAborted((this.#asking ??= this.#askForMore(need)).settled, signal);
    }
  }

  release(): void {
    this.#asking?.question.release();
  }

  #leastOutput(need: Need): number {
    return this.#reserved.requests > 0 ? need.outputTokens : Math.min(need.outputTokens, LEAST_OUTPUT_TOKENS);
  }

  #tokenCap({ price }: Need, { maxTokens }: Allowance): number {
    return maxTokens ?? (price.input + price.output === 0 ? FREE_MODEL_TOKENS : Infinity);
  }

  #roomByTokens(need: Need): number {
    const used = this.#tree.context.journal.usage.totalTokens + this.#reserved.tokens;
    return this.#tokenCap(need, this.#allowance) - used - need.inputTokens;
  }

  #roomForOutput(need: Need): number {
    const used = this.#tree.context.journal.usage.costUsd + this.#reserved.usd;
    const left = this.#allowance.budgetUsd - used - worstCost(need, 0);
    const byMoney = worstCost(need, 1) === 0 ? Infinity : left <= 0 ? 0 : (left * 1e6) / need.price.output;
    return Math.floor(Math.min(byMoney, this.#roomByTokens(need)));
  }

  /** Another round of the limit that ran out, or what this request needs if that is more. */
  #proposal(need: Need): { raised: Allowance; title: string; body: string; reached: Problem } {
    const { limits, journal } = this.#tree.context;
    const { budgetUsd, maxTokens } = this.#allowance;
    if (this.#roomByTokens(need) < this.#leastOutput(need)) {
      const cap = this.#tokenCap(need, this.#allowance);
      const round = limits.maxTokens ?? FREE_MODEL_TOKENS;
      const raised = Math.max(cap + round, journal.usage.totalTokens + need.inputTokens + need.outputTokens);
      const count = (tokens: number) => tokens.toLocaleString('en');
      return {
        raised: { budgetUsd, maxTokens: raised },
        title: `Allow up to ${count(raised)} tokens for this run?`,
        body: `It has used ${count(journal.usage.totalTokens)}, and its next step could pass the limit of ${count(cap)}.`,
        reached: new Problem('token-limit', `Stopped at its limit of ${count(cap)} tokens.`),
      };
    }
    const needed = Math.ceil((journal.usage.costUsd + worstCost(need, need.outputTokens)) * 100) / 100;
    const raised = Math.max(budgetUsd + limits.budgetUsd, needed);
    const note = limits.budgetNote ? ` ${limits.budgetNote}` : '';
    const spent = `${journal.usage.estimated ? 'about ' : ''}${formatUsd(journal.usage.costUsd)}`;
    return {
      raised: { budgetUsd: raised, maxTokens },
      title: `Allow up to ${formatUsd(raised)} for this run?`,
      body: `It has spent ${spent}, and its next step could pass the budget of ${formatUsd(budgetUsd)}.${note}`,
      reached: new Problem('budget', `Stopped at its budget of ${formatUsd(budgetUsd)}.`),
    };
  }

  #askForMore(need: Need): { question: RunQuestion; settled: Promise<void> } {
    const tree = this.#tree;
    const { raised, reached, ...words } = this.#proposal(need);
    const asked: Question = { kind: 'limit', ...words, labels: { approve: 'Go on', reject: 'Stop' } };
    // The key names what is asked for, so that after a resume an answer never allows more than the person saw.
    const question = new RunQuestion(tree, `budget:${raised.budgetUsd}:${raised.maxTokens}:${tree.epoch}`, asked);
    const settled = question.answer.then(async (answer) => {
      if (answer?.decision === 'approved') {
        tree.root.record({ type: 'limit.raised', ...(this.#allowance = raised) });
        const { inbox, journal } = tree.context;
        inbox.withdraw(journal.runId, { keys: 'budget:*' }).catch((error: unknown) => tree.halt(error as Error));
      } else if (answer) {
        await tree.stop(tree.root, reached);
      }
      this.#asking = undefined;
    });
    return { question, settled };
  }
}
