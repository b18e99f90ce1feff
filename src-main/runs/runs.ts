import { EventEmitter } from 'node:events';
import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newId } from '../base/ids.ts';
import { Problem, toFailure } from '../base/problem.ts';
import type { Draft, Limits, Services } from '../engine/context.ts';
import { ROOT } from '../engine/events.ts';
import { Journal } from '../engine/journal.ts';
import { type RunTree, startEvent } from '../engine/run-tree.ts';
import { insertOrder, insertRun, readOrders, type RunRow, updateRun } from '../store/run-rows.ts';
import type { Store } from '../store/store.ts';
import type { ChangeStatus } from '../workspace/change-types.ts';
import { Driver } from './driver.ts';
import type { History } from './history.ts';
import { withFiles } from './messages.ts';
import { buildTree, type Holding, takeOver } from './ownership.ts';
import { fillWorkspace, type Plan, planRun } from './preparation.ts';
import { copyFiles, planReuse, recordReuse, startsOver } from './rerun.ts';
import type { Order, Origin, RunSetup, StartRequest } from './types.ts';

const POLL_MS = 50;
const UNFINISHED = 'This run is still at work. Let it finish, or stop it first.';
const BUSY = 'This run is already going in another Skillbook process.';
const SHUTDOWN = new Problem('closed', 'Skillbook was closed. The run carries on when it is resumed.');

interface Owned {
  /** Undefined where there was nothing to do, or it could not be opened. */
  opened: Promise<RunTree | undefined>;
  /** Never rejects. */
  done: Promise<void>;
}

/** Starts, resumes and steers runs. A run is driven by the one process that holds its lock. */
export class Runs extends EventEmitter<{ draft: [runId: string, draft: Draft]; released: [runId: string] }> {
  readonly #store: Store;
  readonly #history: History;
  readonly services: Services;
  readonly #origin: Origin;
  readonly #owned = new Map<string, Owned>();
  #closing = false;

  constructor(store: Store, history: History, services: Services, origin: Origin) {
    super();
    this.#store = store;
    this.#history = history;
    this.services = services;
    this.#origin = origin;
  }

  /** The runs that this process is driving. */
  get active(): string[] {
    return [...this.#owned.keys()];
  }

  async start(request: StartRequest, defaults: Limits): Promise<string> {
    return this.launch(await planRun(this.services, request, defaults));
  }

  /** `listed` is what history shows in place of the skill's id and title. */
  launch(
    { skill, task, setup, listed }: Plan & { listed?: Pick<RunRow, 'skill' | 'title'> },
    id = newId(),
  ): Promise<string> {
    return this.#create(
      id,
      { skill: skill.id, title: skill.title, input: task.input, ...listed },
      setup,
      async ({ folder, journal }) => {
        const text = await fillWorkspace(folder, setup);
        return () => {
          journal.record(ROOT, startEvent(journal, skill, task));
          if (text) journal.record(ROOT, { type: 'branch.noted', text });
        };
      },
    );
  }

  /** A new run that does one branch again, and what depended on it, and reuses the rest. */
  async rerun(oldId: string, from = ROOT, mode: 'restart' | 'retry' = 'restart', model?: string): Promise<string> {
    const row = this.#history.row(oldId);
    if (row.status === 'running') throw new Problem('run-unfinished', UNFINISHED);
    const oldSetup = this.#history.setup(oldId);
    const reuse = await planReuse(new Journal(this.#store, oldId), this.services.skills, from, mode);
    const added = startsOver(reuse) ? undefined : oldSetup.added;
    const setup = { ...oldSetup, added, model: model ?? oldSetup.model, workspace: undefined, rerunOf: oldId };
    return this.#create(newId(), row, setup, async ({ folder, journal }) => {
      if (startsOver(reuse)) await fillWorkspace(folder, setup);
      else await copyFiles(this.#history.folder(oldId), oldSetup, folder, reuse);
      return () => recordReuse(journal, reuse);
    });
  }

  /** Carries on with a paused or interrupted run. */
  async resume(id: string): Promise<void> {
    const { status, paused } = this.#history.row(id);
    if (status !== 'running') return;
    if (paused) await this.setPaused(id, false);
    if (!this.adopt(id) && !paused) throw new Problem('run-busy', BUSY);
  }

  /** Steps under way finish, and no new one starts. */
  async setPaused(id: string, paused: boolean): Promise<void> {
    if (this.#history.row(id).status !== 'running') throw new Problem('run-ended', 'This run has already ended.');
    await this.#store.write([updateRun(id, { paused: paused ? 1 : 0 })], { topic: 'orders', sync: true });
  }

  async stop(id: string, branch = ROOT): Promise<void> {
    this.#history.branch(id, branch);
    if (this.#history.row(id).status === 'running') await this.#order(id, { type: 'stop', branch });
  }

  /** Tries a failed or stopped branch again. Once its parent has acted on the failure, that takes a new run. */
  async retry(id: string, branch = ROOT, chosenModel?: string): Promise<string> {
    const { status, collected } = this.#history.branch(id, branch);
    // A run that was stopped once it had its result has only its review left.
    const wasStopped = branch === ROOT && this.#history.row(id).status === 'cancelled';
    if (status !== 'failed' && status !== 'cancelled' && !wasStopped) {
      throw new Problem('nothing-to-retry', 'Only a step that failed or was stopped can be tried again.');
    }
    const model = chosenModel && (await this.services.models.resolve(chosenModel)).ref;
    if (collected) return this.rerun(id, branch, 'retry', model);
    await this.#order(id, { type: 'retry', branch, model });
    return id;
  }

  async followUp(id: string, text: string, paths: string[] = []): Promise<void> {
    const { status, kind } = this.#history.branch(id, ROOT);
    if (kind !== 'agent') throw new Problem('no-follow-up', 'This skill uses no model, so it cannot take a message.');
    if (status === 'running') throw new Problem('run-unfinished', UNFINISHED);
    if (!text && paths.length === 0) throw new Problem('bad-input', 'Type a message, or add a file.');
    if (paths.length === 0) return this.#order(id, { type: 'follow-up', text });
    if (!this.#history.setup(id).fileTools) throw new Problem('no-workspace', 'This run cannot take files.');
    // Before the order, so that a file which cannot be attached is refused while the message is still being typed.
    const { changes } = this.#history.workspace(id);
    const { attachments: added, leftAlone } = await changes.attachMore(paths.map((path) => resolve(path)));
    const left = leftAlone.length > 0 && `(${leftAlone.length} item(s) in these could not be read, and are left out.)`;
    const names = added.map(({ name }) => name);
    await this.#order(id, {
      type: 'follow-up',
      text: withFiles([text, left].filter(Boolean).join('\n\n'), names),
      added,
    });
  }

  /** Takes back what the run changed in the person's files, or tries its conflicts again. A crash only delays it. */
  async alterFiles(id: string, type: 'undo' | 'apply-again'): Promise<ChangeStatus> {
    const { changes } = this.#history.workspace(id);
    if (this.#history.row(id).status === 'running') throw new Problem('run-unfinished', UNFINISHED);
    const { state } = await changes.status();
    if (type === 'undo' && state === 'none')
      throw new Problem('nothing-to-undo', 'This run has changed none of your files.');
    await this.#order(id, { type });
    await this.settled(id);
    const failure = this.#history.interruptions.get(id);
    if (failure) throw new Problem(failure.code, failure.message);
    return changes.status();
  }

  /** Takes the run, unless another process holds it. */
  adopt(id: string): boolean {
    if (this.#owned.has(id)) return true;
    const release = this.#closing ? undefined : this.#history.folder(id).own();
    if (!release) return false;
    this.#hold(id, release, async () => {
      // Read under the lock: the last owner may have finished it a moment ago.
      const { status } = this.#history.row(id);
      if (status !== 'running' && readOrders(this.#store, id).length === 0) return undefined;
      const holding = this.#holding(id, this.#history.setup(id));
      await takeOver(holding);
      holding.journal.include(updateRun(id, { origin: this.#origin }));
      return holding;
    });
    return true;
  }

  /** Resolves once this process no longer drives the run. */
  async released(id: string): Promise<void> {
    for (let owned; (owned = this.#owned.get(id));) await owned.done;
  }

  /** Resolves once no process at all is at work on the run, or this one is closing. */
  async settled(id: string): Promise<void> {
    await this.released(id);
    while (!this.#closing && this.#history.isBusy(id)) await sleep(POLL_MS);
  }

  /** Resolves once the run has its result, which is before it is released only if it left work in the background. */
  async concluded(id: string): Promise<void> {
    const owned = this.#owned.get(id);
    const tree = await owned?.opened;
    if (!tree) return;
    // A retry or follow-up on file has yet to reopen the root.
    while (
      this.#owned.get(id) === owned &&
      (tree.root.running || tree.idle || readOrders(this.#store, id).length > 0)
    ) {
      await Promise.race([tree.changes.next(), owned?.done]);
    }
    await tree.context.journal.committed();
  }

  /** Lets go of every run, leaving each as it can be resumed. */
  async close(): Promise<void> {
    this.#closing = true;
    for (const { opened } of this.#owned.values()) void opened.then((tree) => tree?.halt(SHUTDOWN));
    await Promise.all(this.active.map((id) => this.released(id)));
  }

  async #order(id: string, order: Order): Promise<void> {
    await this.#store.write([insertOrder(id, order)], { topic: 'orders', sync: true });
    this.adopt(id);
  }

  #holding(id: string, setup: RunSetup): Holding {
    return {
      store: this.#store,
      services: this.services,
      folder: this.#history.folder(id),
      journal: new Journal(this.#store, id),
      setup,
      onDraft: (draft) => this.emit('draft', id, draft),
    };
  }

  /** `prepare` makes the files, and returns what records the first events, in one commit with the run's row. */
  async #create(
    id: string,
    { skill, title, input }: Pick<RunRow, 'skill' | 'title' | 'input'>,
    setup: RunSetup,
    prepare: (holding: Holding) => Promise<() => unknown>,
  ): Promise<string> {
    const holding = this.#holding(id, setup);
    const { folder, journal } = holding;
    const release = folder.own();
    if (!release) throw new Problem('run-busy', BUSY);
    try {
      await folder.makeFolders(setup);
      const recordStart = await prepare(holding);
      const origin = this.#origin;
      journal.include(
        insertRun({
          id,
          skill,
          title,
          input,
          origin,
          status: 'running',
          created_at: Date.now(),
          setup: JSON.stringify(setup),
        }),
      );
      recordStart();
      await journal.committed();
    } catch (error) {
      release();
      await rm(folder.path, { recursive: true, force: true });
      throw error;
    }
    this.#hold(id, release, async () => holding);
    return id;
  }

  #hold(id: string, release: () => void, open: () => Promise<Holding | undefined>): void {
    this.#history.interruptions.delete(id);
    const opened = Promise.withResolvers<RunTree | undefined>();
    const drive = async () => {
      const holding = await open();
      if (!holding) return;
      const tree = buildTree(holding);
      opened.resolve(tree);
      if (this.#closing) tree.halt(SHUTDOWN);
      await new Driver(tree, holding).drive();
    };
    const letGo = () => {
      release();
      this.#owned.delete(id);
      opened.resolve(undefined);
    };
    const owned: Owned = {
      opened: opened.promise,
      done: drive()
        .then(() => {
          letGo();
          // An order may have been sent while the lock was still held.
          if (readOrders(this.#store, id).length > 0) this.adopt(id);
        })
        .catch((error: unknown) => {
          letGo();
          this.#history.interruptions.set(id, toFailure(error));
        })
        .finally(() => this.emit('released', id)),
    };
    this.#owned.set(id, owned);
  }
}
