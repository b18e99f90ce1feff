import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import type { ApplyReport, ChangeDiff, ChangeSet, ChangeStatus } from './change-types.ts';
import { inWorker } from './in-worker.ts';
import { statIfThere } from './paths.ts';
import { partOf, type Site } from './site.ts';
import type { Added } from './stand-ins/attach-more.ts';

/** What a run did to its stand-ins, and the only way by which that reaches the originals. */
export class WorkspaceChanges {
  readonly #site: Site;

  constructor(site: Site) {
    this.#site = site;
  }

  /** Adds stand-ins to a workspace that is in use. */
  attachMore(paths: string[]): Promise<Added> {
    return inWorker('attachMore', this.#site, paths);
  }

  /** What differs from the originals and has not been decided on. The same differences give the same set. */
  async freeze(): Promise<ChangeSet | undefined> {
    return (await this.#hasAttachments()) ? inWorker('freeze', this.#site) : undefined;
  }

  get(setId: string): Promise<ChangeSet> {
    return inWorker('getSet', this.#site, setId);
  }

  diff(setId: string, changeId: string): Promise<ChangeDiff> {
    return inWorker('diff', this.#site, setId, changeId);
  }

  /** Called again, it keeps the first selection: it finishes after a crash, or else tries the conflicts once more. */
  apply(setId: string, { except = [] }: { except?: string[] } = {}): Promise<ApplyReport> {
    return inWorker('apply', this.#site, setId, except);
  }

  decline(setId: string): Promise<void> {
    return inWorker('decline', this.#site, setId);
  }

  /** Takes back every applied set, the latest first. Can be called again once a conflict is cleared. */
  async undo(): Promise<ApplyReport> {
    return (await this.#hasAttachments()) ? inWorker('undo', this.#site) : { applied: 0, skipped: 0, conflicts: [] };
  }

  /** Finishes an apply or undo that was cut short. Until then, files on their way lie under hidden names. */
  async recover(): Promise<void> {
    if ((await this.status()).unfinished) await inWorker('recover', this.#site);
  }

  async status(): Promise<ChangeStatus> {
    if (await this.#hasAttachments()) {
      const input = createReadStream(partOf(this.#site, 'ledger'));
      try {
        for await (const line of createInterface({ input })) return JSON.parse(line) as ChangeStatus;
      } finally {
        input.destroy();
      }
    }
    return { state: 'none', applied: 0, conflicts: [] };
  }

  async #hasAttachments(): Promise<boolean> {
    return Boolean(await statIfThere(partOf(this.#site, 'ledger')));
  }
}
