import Database from 'better-sqlite3';
import { EventEmitter, once } from 'node:events';
import { mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { workerFile } from '../base/locations.ts';
import { Problem, toFailure } from '../base/problem.ts';
import { listen } from './bells.ts';
import { explainStorageError } from './failures.ts';
import { migrate } from './migrate.ts';
import { migrations } from './migrations/index.ts';
import type { SqlValue, Statement, Topic, Write, WriteOptions, WriteOutcome } from './writes.ts';

/** The shared database: short reads on this thread, and writes grouped into commits on a worker. */
export class Store {
  readonly home: string;
  readonly #file: string;
  readonly #bells: string;
  readonly #reader: Database.Database;
  readonly #prepared = new Map<string, Database.Statement>();
  readonly #commits = new EventEmitter<Record<Topic, []>>().setMaxListeners(0);
  #writer: Worker | undefined;
  #unsent: Write[] = [];
  #uncommitted: { topic: Topic; outcome: PromiseWithResolvers<number> }[] = [];
  #closed = false;

  static async open(home: string): Promise<Store> {
    const file = join(home, 'skillbook.db');
    const bells = join(home, 'signals');
    try {
      await mkdir(bells, { recursive: true, mode: 0o700 });
      await migrate(file, migrations);
      return new Store(await realpath(home), file, bells);
    } catch (error) {
      throw explainStorageError(error, file);
    }
  }

  private constructor(home: string, file: string, bells: string) {
    this.home = home;
    this.#file = file;
    this.#bells = bells;
    this.#reader = new Database(file, { readonly: true });
  }

  all<Row>(sql: string, ...params: SqlValue[]): Row[] {
    try {
      let statement = this.#prepared.get(sql);
      if (!statement) this.#prepared.set(sql, (statement = this.#reader.prepare(sql)));
      return statement.all(params) as Row[];
    } catch (error) {
      throw explainStorageError(error, this.#file);
    }
  }

  /** Runs the statements as one unit, in call order. Resolves once committed, with the number of rows changed. */
  write(statements: Statement[], options: WriteOptions): Promise<number> {
    if (this.#closed) return Promise.reject(new Problem('closed', 'Skillbook is shutting down.'));
    const outcome = Promise.withResolvers<number>();
    this.#uncommitted.push({ topic: options.topic, outcome });
    if (this.#unsent.push({ statements, ...options }) === 1) process.nextTick(() => this.#send());
    return outcome.promise;
  }

  /** Calls the listener after commits on the topic by any process, sometimes needlessly. Returns its own undo. */
  subscribe(topic: Topic, listener: () => void, { polls = true } = {}): () => void {
    const dataVersion = () => this.all<{ data_version: number }>('PRAGMA data_version')[0]?.data_version ?? 0;
    const stopListening = listen(this.#bells, topic, dataVersion, listener, polls);
    this.#commits.on(topic, listener);
    return () => {
      stopListening();
      this.#commits.off(topic, listener);
    };
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    await Promise.allSettled(this.#uncommitted.map(({ outcome }) => outcome.promise));
    // The reader goes first: only a writer that is last to leave folds the log back into the file.
    this.#reader.close();
    if (!this.#writer) return;
    this.#writer.ref();
    this.#writer.postMessage('close');
    await once(this.#writer, 'exit');
  }

  #send(): void {
    this.#writer ??= this.#startWriter();
    this.#writer.ref();
    this.#writer.postMessage(this.#unsent);
    this.#unsent = [];
  }

  #startWriter(): Worker {
    const workerData = { file: this.#file, bells: this.#bells };
    return new Worker(workerFile('store/writer.worker'), { workerData, execArgv: [] })
      .on('message', (outcomes: WriteOutcome[]) => this.#settle(outcomes))
      .on('error', (error) => {
        // Without the worker's memory of broken chains, further writes could leave gaps.
        this.#closed = true;
        this.#settle(this.#uncommitted.map(() => toFailure(error)));
      });
  }

  #settle(outcomes: WriteOutcome[]): void {
    const topics = new Set<Topic>();
    for (const [index, { topic, outcome }] of this.#uncommitted.splice(0, outcomes.length).entries()) {
      const result = outcomes[index] as WriteOutcome;
      if (typeof result === 'number') outcome.resolve(result);
      else outcome.reject(new Problem(result.code, result.message));
      topics.add(topic);
    }
    if (this.#uncommitted.length === 0) this.#writer?.unref();
    if (!this.#closed) for (const topic of topics) this.#commits.emit(topic);
  }
}
