import { rm } from 'node:fs/promises';
import { type Failure, toFailure } from '../../base/problem.ts';
import { environmentMirror, type HubOptions, readMirror, savedMirror, withHub } from '../../models/hub/address.ts';
import type { Setting } from '../../store/settings.ts';
import type { SkillSummary } from '../types.ts';
import { downloadModel, receivedBytes } from './download.ts';
import { cancelled, MeaningIndex } from './meaning-index.ts';
import { hasModel, MODEL, MODEL_BYTES, modelFolder } from './model.ts';

export type MeaningOptions = HubOptions;

export interface MeaningStatus {
  state: 'absent' | 'downloading' | 'indexing' | 'ready' | 'failed';
  model: string;
  /** What a cancelled download received is kept. */
  bytes: { received: number; total: number };
  /** From 0 to 1, while indexing. */
  indexed?: number;
  failure?: Failure;
  /** The saved mirror, and the one from HF_ENDPOINT, which wins. */
  mirror: { saved: string; fromEnvironment?: string };
}

/** Search by meaning: the model's download, and the index that is made with it. */
export class Meaning {
  readonly #options: MeaningOptions;
  readonly #folder: string;
  readonly #mirror: Setting<string>;
  #index: MeaningIndex | undefined;
  #setUp: { done: Promise<void>; stop: AbortController } | undefined;
  #failure: Failure | undefined;
  #closed = false;

  constructor(options: MeaningOptions) {
    this.#options = options;
    this.#folder = modelFolder(options.store.home);
    this.#mirror = savedMirror(options.store);
  }

  /** The index of these skills, started if need be. Undefined without a working model: this never downloads one. */
  async indexOf(skills: () => Promise<SkillSummary[]>): Promise<MeaningIndex | undefined> {
    if (this.#indexFailure() || ((!this.#index || this.#index.ended) && !(await hasModel(this.#folder)))) return;
    const current = await skills();
    if (this.#closed) return;
    if (!this.#index || this.#index.ended) this.#index = new MeaningIndex(this.#folder);
    this.#index.follow(current);
    return this.#index;
  }

  /** Downloads the model unless it is here, and resolves once every skill is indexed. Callers share one go. */
  setUp(skills: () => Promise<SkillSummary[]>): Promise<void> {
    if (this.#setUp) return this.#setUp.done;
    const stop = new AbortController();
    const work = async () => {
      this.#forgetFailure();
      if (!(await hasModel(this.#folder))) await this.#download(stop.signal);
      const index = await this.indexOf(skills);
      stop.signal.throwIfAborted();
      await index?.indexed();
    };
    const done = work()
      .catch((error: unknown) => {
        stop.signal.throwIfAborted();
        this.#failure = toFailure(error);
        throw error;
      })
      .finally(() => (this.#setUp = undefined));
    this.#setUp = { done, stop };
    return done;
  }

  async status(): Promise<MeaningStatus> {
    const [present, received] = await Promise.all([hasModel(this.#folder), receivedBytes(this.#folder)]);
    const failure = this.#indexFailure() ?? (present ? undefined : this.#failure);
    const about = {
      model: MODEL.name,
      bytes: { received: Math.min(received, MODEL_BYTES), total: MODEL_BYTES },
      mirror: { saved: this.#mirror.get(), fromEnvironment: environmentMirror(this.#options.env) },
    };
    if (failure) return { state: 'failed', failure, ...about };
    if (!present) return { state: this.#setUp ? 'downloading' : 'absent', ...about };
    if (!this.#setUp && !this.#index?.indexing) return { state: 'ready', ...about };
    const { done = 0, total = 0 } = this.#index?.progress ?? {};
    return { state: 'indexing', indexed: total && done / total, ...about };
  }

  setMirror(pasted: string): Promise<void> {
    return this.#mirror.set(readMirror(pasted));
  }

  /** What was received or indexed is kept for the next go. */
  async cancel(): Promise<void> {
    const setUp = this.#setUp;
    setUp?.stop.abort(cancelled());
    await this.#index?.close();
    await setUp?.done.catch(() => undefined);
    await this.#index?.close();
  }

  async remove(): Promise<void> {
    await this.cancel();
    await rm(this.#folder, { recursive: true, force: true });
    await this.#index?.close();
    this.#forgetFailure();
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.cancel();
  }

  #indexFailure(): Failure | undefined {
    const reason = this.#index?.ended;
    return reason && reason.code !== 'cancelled' ? toFailure(reason) : undefined;
  }

  #forgetFailure(): void {
    this.#failure = undefined;
    if (this.#index?.ended) this.#index = undefined;
  }

  #download(signal: AbortSignal): Promise<void> {
    return withHub(this.#options, (hub) => downloadModel({ ...hub, folder: this.#folder, signal }));
  }
}
