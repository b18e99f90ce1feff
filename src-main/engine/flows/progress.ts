import type { Flow } from '../../flow/format.ts';
import { layoutOf } from '../../flow/graph.ts';
import type { Turn } from '../../flow/interpreter.ts';
import type { Effect, FlowEvent, Tally } from '../../flow/protocol.ts';
import type { Branch } from '../branch.ts';

export interface FlowProgress {
  /** The step that began last, of those still at work. */
  doing?: string;
  /** The latest loop. Once items have ended, `estimateUsd` is what all of them would cost at that rate. */
  loop?: { name: string; tally: Tally; estimateUsd?: number };
}

const costOf = (branch: Branch): number =>
  [branch, ...branch.descendants()].reduce((sum, { view }) => sum + view.usage.costUsd, 0);

/** Follows a flow's turns, for the line that its lane shows. */
export class ProgressMeter {
  readonly #branch: Branch;
  readonly #flow: Flow;
  readonly #open = new Map<string, Effect>();
  /** By loop and item while an item is at work, and then by loop. */
  readonly #costs = new Map<string, number>();
  #loop: FlowProgress['loop'];

  constructor(branch: Branch, flow: Flow) {
    this.#branch = branch;
    this.#flow = flow;
  }

  get progress(): FlowProgress {
    return { doing: [...this.#open.values()].at(-1)?.title, loop: this.#loop };
  }

  add(event: FlowEvent, collected: string[] = [], { effects, marks }: Turn): void {
    if ('key' in event) {
      const { loop, index } = this.#open.get(event.key) ?? {};
      for (const id of loop ? collected : []) this.#charge(`${index} ${loop}`, costOf(this.#branch.tree.branch(id)));
      this.#open.delete(event.key);
    }
    for (const effect of effects) this.#open.set(effect.key, effect);
    for (const mark of marks) {
      if (mark.type !== 'counted') continue;
      const { node, tally, item } = mark;
      const spent = this.#charge(`all ${node}`, this.#costs.get(`${item} ${node}`) ?? 0);
      this.#costs.delete(`${item} ${node}`);
      const ended = tally.done + tally.failed + tally.rejected;
      const name = layoutOf(this.#flow).byId.get(node)?.name ?? node;
      this.#loop = { name, tally, estimateUsd: ended > 0 ? (spent / ended) * tally.total : undefined };
    }
  }

  #charge(account: string, costUsd: number): number {
    const sum = (this.#costs.get(account) ?? 0) + costUsd;
    this.#costs.set(account, sum);
    return sum;
  }
}
