import { Problem } from '../base/problem.ts';
import { ROOT } from '../engine/events.ts';
import type { RunTree } from '../engine/run-tree.ts';
import { closeSandboxes } from '../executor/index.ts';
import { deleteOrder, readOrders, readRun, updateRun } from '../store/run-rows.ts';
import { carryOut } from './orders.ts';
import type { Holding } from './ownership.ts';
import { reviewChanges } from './review.ts';
import type { Order } from './types.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Takes a run that this process holds from wherever it stands to its end, obeying orders from any process. */
export class Driver {
  readonly #tree: RunTree;
  readonly #holding: Holding;
  #lastOrder = 0;
  #ordersDue = true;
  /** False where the run had ended, and was taken only to carry out an order such as Undo. */
  #hasWorked: boolean;
  /** Stopped as a whole, or out of time. It then offers no changes, even if it has its result. */
  #stopped = false;

  constructor(tree: RunTree, holding: Holding) {
    this.#tree = tree;
    this.#holding = holding;
    this.#hasWorked = readRun(holding.store, holding.journal.runId)?.status === 'running';
  }

  /** Throws where it had to let go with work left. */
  async drive(): Promise<void> {
    const tree = this.#tree;
    const { store, services, journal } = this.#holding;
    const unsubscribe = store.subscribe('orders', () => {
      this.#ordersDue = true;
      tree.changes.announce();
    });
    const timer = this.#startClock();
    try {
      tree.resume();
      do await this.#work();
      while (!tree.haltedBy && !(await this.#review()));
    } catch (error) {
      tree.halt(error as Error);
    }
    while (!tree.idle) await tree.changes.next();
    clearInterval(timer);
    unsubscribe();
    tree.releaseQuestions();
    await tree.connections.close();
    await closeSandboxes(journal.runId);

    await journal.committed();
    if (tree.haltedBy) throw tree.haltedBy;
    if (!this.#hasWorked) return;
    await services.inbox.withdraw(journal.runId);
    const ended = tree.root.view.status;
    const status = this.#stopped && ended === 'completed' ? 'cancelled' : ended;
    journal.include(updateRun(journal.runId, { status, ended_at: Date.now(), paused: 0 }));
    await journal.committed({ sync: true });
  }

  /** Without a time limit the timer only keeps the process alive, while every branch waits for a person. */
  #startClock(): NodeJS.Timeout {
    const seconds = this.#holding.setup.limits.timeoutSeconds;
    const timedOut = new Problem('timeout', `Stopped at its time limit of ${seconds} seconds.`);
    const onTime = () => {
      if (!seconds) return;
      this.#stopped = true;
      void this.#tree.stop(this.#tree.root, timedOut);
      this.#tree.changes.announce();
    };
    return setInterval(onTime, Math.min((seconds ?? Infinity) * 1000, LONGEST_TIMER_MS));
  }

  async #work(): Promise<void> {
    const tree = this.#tree;
    while (!tree.haltedBy && (this.#ordersDue || !tree.idle))
      await (this.#ordersDue ? this.#obey() : tree.changes.next());
  }

  async #obey(): Promise<void> {
    const tree = this.#tree;
    const { store, services, journal, setup } = this.#holding;
    this.#ordersDue = false;
    tree.paused = readRun(store, journal.runId)?.paused === 1;
    for (const { id, order } of readOrders<Order>(store, journal.runId, this.#lastOrder)) {
      this.#lastOrder = id;
      if (order.type === 'retry' && order.model) {
        tree.context.model = setup.model = order.model;
        tree.context.modelChosenForRetry = true;
        journal.include(updateRun(journal.runId, { setup: JSON.stringify(setup) }));
      }
      if (order.type === 'follow-up' && order.added) {
        const added = [...(setup.added ?? []), ...order.added];
        setup.added = [...new Map(added.map((each) => [each.name, each])).values()];
        journal.include(updateRun(journal.runId, { setup: JSON.stringify(setup) }));
      }
      const wasIdle = tree.idle;
      if (order.type === 'stop' && order.branch === ROOT) this.#stopped = true;
      await carryOut(tree, order, () => journal.include(deleteOrder(id)));
      const reopensReview = order.type === 'retry' && readRun(store, journal.runId)?.status === 'cancelled';
      if (!reopensReview && (!wasIdle || tree.idle)) continue;
      // The run is at work again, so its changes are no longer the ones under review.
      this.#hasWorked = true;
      this.#stopped = false;
      journal.include(updateRun(journal.runId, { status: 'running', ended_at: null }));
      await journal.committed();
      await services.inbox.withdraw(journal.runId, { keys: 'changes:*' });
    }
  }

  /** Resolves with false where an order or a shutdown came first. */
  async #review(): Promise<boolean> {
    const tree = this.#tree;
    const { store, services, journal, setup } = this.#holding;
    if (setup.test || !this.#hasWorked || this.#stopped || tree.root.view.status !== 'completed') return true;
    // The change set is frozen only once nothing can write to the workspace.
    await tree.connections.close();
    await closeSandboxes(journal.runId);
    await services.inbox.withdraw(journal.runId, { keys: 'grant:*' });
    return reviewChanges(tree, async () => {
      const hasOrders = () => this.#ordersDue && readOrders(store, journal.runId, this.#lastOrder).length > 0;
      while (!tree.haltedBy && !this.#stopped && !hasOrders()) await tree.changes.next();
    });
  }
}
