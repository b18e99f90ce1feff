import { statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { type Failure, Problem, toFailure } from '../../base/problem.ts';
import { type HubOptions, withHub } from '../hub/address.ts';
import { alone, describeFile, downloadFile, partOf, receivedOf, sizeOf } from '../hub/download.ts';
import type { ModelCatalogue } from '../types.ts';
import { unload } from './host.ts';
import { bestOffer, fits, memoryBytes, type Offer, OFFERS } from './offers.ts';
import { Shelf } from './shelf.ts';

/** Left free for the database and the runs. */
const SPARE_BYTES = 500e6;

export interface EmbeddedModel extends Partial<Pick<Offer, 'licence' | 'repository' | 'memoryGb'>> {
  id: string;
  name: string;
  state: 'absent' | 'downloading' | 'paused' | 'ready' | 'missing';
  /** The total is approximate until the hub has been asked. */
  bytes: { received: number; total: number };
  recommended: boolean;
  fitsMemory: boolean;
  /** Of a file of the person's own. */
  path?: string;
  /** Why its download stopped. */
  failure?: Failure;
}

const gigabytes = (bytes: number) => `${(Math.ceil(bytes / 1e8) / 10).toFixed(1)} GB`;

/** Gets, lists and removes the models that Skillbook runs itself. */
export class EmbeddedModels {
  readonly #options: HubOptions;
  readonly #catalogue: ModelCatalogue;
  readonly #shelf: Shelf;
  readonly #downloads = new Map<string, { done: Promise<void>; stop: AbortController }>();
  readonly #sizes = new Map<string, number>();
  readonly #failures = new Map<string, Failure>();

  constructor(options: HubOptions, catalogue: ModelCatalogue) {
    this.#options = options;
    this.#catalogue = catalogue;
    this.#shelf = new Shelf(options.store.home);
  }

  async list(): Promise<EmbeddedModel[]> {
    const memory = memoryBytes();
    const shelved = await this.#shelf.list();
    const offered = OFFERS.map(async (offer): Promise<EmbeddedModel> => {
      const { id, name, licence, repository, memoryGb, aboutBytes } = offer;
      const received = await receivedOf(this.#shelf.placeOf(id));
      const whole = shelved.some((each) => each.id === id);
      const waiting = received > 0 ? 'paused' : 'absent';
      return {
        ...{ id, name, licence, repository, memoryGb },
        state: whole ? 'ready' : this.#downloads.has(id) ? 'downloading' : waiting,
        bytes: { received, total: whole ? received : Math.max(received, this.#sizes.get(id) ?? aboutBytes) },
        recommended: offer === bestOffer(memory),
        fitsMemory: fits(offer, memory),
        failure: this.#failures.get(id),
      };
    });
    const own = shelved
      .filter(({ own }) => own)
      .map(async ({ id, name, path }): Promise<EmbeddedModel> => {
        const size = await sizeOf(path);
        const about = { bytes: { received: size, total: size }, recommended: false, fitsMemory: size < memory * 0.7 };
        return { id, name, path, state: size > 0 ? 'ready' : 'missing', ...about };
      });
    return Promise.all([...offered, ...own]);
  }

  /** Carries on from what was received before. Callers share one go. Paused, it fails with the code `cancelled`. */
  async download(id: string): Promise<void> {
    const offer = OFFERS.find((each) => each.id === id);
    if (!offer) throw new Problem('unknown-model', `Choose one of: ${OFFERS.map((each) => each.id).join(', ')}.`);
    let download = this.#downloads.get(id);
    if (!download) {
      const stop = new AbortController();
      this.#failures.delete(id);
      const done = this.#fetch(offer, stop.signal)
        .catch((error: unknown) => {
          stop.signal.throwIfAborted();
          this.#failures.set(id, toFailure(error));
          throw error;
        })
        .finally(() => this.#downloads.delete(id));
      this.#downloads.set(id, (download = { done, stop }));
    }
    return download.done;
  }

  async pause(id: string): Promise<void> {
    const download = this.#downloads.get(id);
    download?.stop.abort(new Problem('cancelled', 'The download is paused.'));
    await download?.done.catch(() => undefined);
  }

  /** Lists a file of the person's own, once it has loaded and answered. Resolves with its id. */
  async add(path: string): Promise<string> {
    const before = await this.#shelf.list();
    const id = await this.#shelf.add(path);
    try {
      await this.#catalogue.connect({ provider: 'embedded' }, id, { makeDefault: false });
    } catch (error) {
      if (!before.some((each) => each.id === id)) await this.#shelf.remove(id);
      throw error;
    }
    return id;
  }

  /** Deletes a download, whole or not. A file of the person's own is only forgotten. */
  async remove(id: string): Promise<void> {
    const model = (await this.list()).find((each) => each.id === id);
    if (!model) throw new Problem('unknown-model', `There is no model named ${id} on this computer.`);
    await this.pause(id);
    this.#failures.delete(id);
    await unload(model.path ?? this.#shelf.placeOf(id));
    await this.#shelf.remove(id);
    const { defaultModel } = await this.#catalogue.overview();
    const [other] = await this.#shelf.list();
    if (!other) await this.#catalogue.disconnect('embedded');
    else if (defaultModel === `${id}@embedded`) await this.#catalogue.setDefault(`${other.id}@embedded`);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#downloads.keys()].map((id) => this.pause(id)));
    await this.#catalogue.close();
  }

  #fetch({ id, name, repository, file }: Offer, signal: AbortSignal): Promise<void> {
    const { folder } = this.#shelf;
    const place = this.#shelf.placeOf(id);
    return alone(join(folder, `${id}.lock`), signal, async () => {
      if ((await sizeOf(place)) > 0) return;
      await withHub(this.#options, async (hub) => {
        const source = { ...hub, repository, revision: 'main', title: name, signal };
        const described = await describeFile(source, file);
        this.#sizes.set(id, described.size);
        const { bavail, bsize } = await statfs(folder);
        const lacking = described.size - (await sizeOf(partOf(place))) + SPARE_BYTES - bavail * bsize;
        if (lacking > 0) {
          const message = `The disk has too little room for ${name}. Free ${gigabytes(lacking)} and try again, or choose a smaller model.`;
          throw new Problem('disk-full', message);
        }
        await downloadFile(source, described, place);
      });
    });
  }
}
