import { newId } from '../base/ids.ts';
import { sha256 } from '../base/text.ts';
import {
  appendEvent,
  readBranchViews,
  readEvents,
  readLastEvent,
  readText,
  saveBranchView,
  saveText,
} from '../store/journal.ts';
import { updateRun } from '../store/run-rows.ts';
import type { Store } from '../store/store.ts';
import type { Statement } from '../store/writes.ts';
import { applyEvent, type BranchView, startView } from './branch-view.ts';
import { type EventOf, type JournalEvent, ROOT, type RunEvent } from './events.ts';
import { addUsage, NO_USAGE, type Usage } from './usage.ts';

/**
 * One run's journal, as its owner writes it. Recording never waits; `committed` is the barrier that comes before
 * anything is done or told on the strength of what was recorded.
 */
export class Journal {
  readonly runId: string;
  readonly views = new Map<string, BranchView>();
  usage: Usage = NO_USAGE;
  /** Told of a write that failed. Nothing after it is saved. */
  onFailure: (error: unknown) => void = () => {};
  readonly #store: Store;
  readonly #chain = newId();
  readonly #pins = new WeakMap<object, string>();
  readonly #pinned = new Map<string, unknown>();
  readonly #changedViews = new Set<BranchView>();
  #statements: Statement[] = [];
  #savedUsage: Usage;
  #lastWrite: Promise<unknown> = Promise.resolve();
  #flushSoon: NodeJS.Immediate | undefined;
  #seq = 0;

  constructor(store: Store, runId: string) {
    this.#store = store;
    this.runId = runId;
    for (const view of readBranchViews<BranchView>(store, runId)) {
      this.views.set(view.id, view);
      this.usage = addUsage(this.usage, view.usage);
      this.#seq = Math.max(this.#seq, view.seq);
    }
    this.#savedUsage = this.usage;
  }

  record(branch: string, event: RunEvent): BranchView {
    const header = { seq: ++this.#seq, branch, at: Date.now() };
    this.include(appendEvent(this.runId, header, event));
    if (event.type === 'branch.started') this.views.set(branch, startView(header, event));
    const view = this.#changing(branch);
    applyEvent(view, header, event);

    if ('usage' in event) this.usage = addUsage(this.usage, event.usage);
    if ('collected' in event) {
      for (const child of event.collected ?? [])
        Object.assign(this.#changing(child), { collected: true, seq: header.seq });
    }
    if (event.type === 'branch.reopened') this.include(updateRun(this.runId, { status: 'running', ended_at: null }));
    if (event.type === 'branch.ended' && branch === ROOT) {
      const { type, summary, ...outcome } = event;
      this.include(updateRun(this.runId, { summary, outcome: JSON.stringify(outcome) }));
    }
    return view;
  }

  /** Commits the statement together with the events recorded around it. */
  include(statement: Statement): void {
    this.#statements.push(statement);
    this.#flushSoon ??= setImmediate(() => this.#flush(false));
  }

  /** Resolves once all that has been recorded would survive a crash; with `sync`, a power cut too. */
  async committed({ sync = false } = {}): Promise<void> {
    if (this.#statements.length > 0) this.#flush(sync);
    await this.#lastWrite;
  }

  /** Stores a value that is never changed, once for all runs, and returns its hash. */
  pin(value: object): string {
    let hash = this.#pins.get(value);
    if (hash) return hash;
    const text = JSON.stringify(value);
    this.#pins.set(value, (hash = sha256(text).slice(0, 32)));
    if (!this.#pinned.has(hash)) this.include(saveText(hash, text));
    this.#pinned.set(hash, value);
    return hash;
  }

  pinned<Value>(hash: string): Value {
    if (!this.#pinned.has(hash)) this.#pinned.set(hash, JSON.parse(readText(this.#store, hash)));
    return this.#pinned.get(hash) as Value;
  }

  /** Only what has been committed. */
  read(branch: string): JournalEvent[] {
    return readEvents<RunEvent>(this.#store, this.runId, branch);
  }

  last<Type extends RunEvent['type']>(branch: string, type: Type): EventOf<Type> | undefined {
    return readLastEvent<EventOf<Type>>(this.#store, this.runId, branch, type);
  }

  #changing(branch: string): BranchView {
    const view = this.views.get(branch);
    if (!view) throw new Error(`Branch ${branch} has not started.`);
    this.#changedViews.add(view);
    return view;
  }

  #flush(sync: boolean): void {
    clearImmediate(this.#flushSoon);
    this.#flushSoon = undefined;
    const statements = this.#statements;
    this.#statements = [];
    for (const view of this.#changedViews) statements.push(saveBranchView(this.runId, view));
    this.#changedViews.clear();
    if (this.#savedUsage !== this.usage) statements.push(updateRun(this.runId, { usage: JSON.stringify(this.usage) }));
    this.#savedUsage = this.usage;

    this.#lastWrite = this.#store.write(statements, { topic: 'runs', chain: this.#chain, sync });
    this.#lastWrite.catch((error: unknown) => this.onFailure(error));
  }
}
