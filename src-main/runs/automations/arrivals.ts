import { newId } from '../../base/ids.ts';
import { readRun } from '../../store/run-rows.ts';
import type { FolderWatch } from './folder-watch.ts';
import { type Found, isKnown, makersOf, markSeen } from './marks.ts';
import { changesOf } from './results.ts';
import { insertFiring, runningFirings, save } from './rows.ts';
import type { Host } from './starting.ts';
import type { Automation } from './types.ts';

/** The files that runs are changing just now. They are marked as output once those have ended. */
async function beingChanged({ store, history }: Host): Promise<Set<string>> {
  const runs = runningFirings(store).flatMap(({ runId }) => (runId && readRun(store, runId) ? runId : []));
  const sets = await Promise.all(runs.map((id) => changesOf(history, id)));
  return new Set(sets.flatMap(({ accepted }) => accepted.map(({ target }) => target)));
}

/** A file is marked and queued in one commit, so that a crash neither loses it nor queues it twice. */
async function queueFiles(host: Host, automation: string, files: Found[]): Promise<string[]> {
  const { store } = host;
  const changing = await beingChanged(host);
  const fresh = files.filter((file) => !changing.has(file.path) && !isKnown(store, automation, file));
  const statements = fresh.flatMap((file) => {
    const [id, makers] = [newId(), JSON.stringify(makersOf(store, file))];
    const firing = insertFiring({ id, automation, cause: 'file', dueAt: Date.now(), file: file.path, makers });
    return [firing, markSeen(automation, file, id)];
  });
  if (statements.length > 0) await save(store, statements);
  return files.map(({ path }) => path).filter((path) => changing.has(path));
}

/** Keeps a watch on the folder of each automation that is on, and queues what lands there. */
export class Arrivals {
  readonly watches = new Map<string, FolderWatch>();
  readonly #host: Host;
  readonly #settleMs: number;
  readonly #troubleChanged: () => void;

  constructor(host: Host, settleMs: number, troubleChanged: () => void) {
    this.#host = host;
    this.#settleMs = settleMs;
    this.#troubleChanged = troubleChanged;
  }

  async watchFor(automations: Automation[]): Promise<void> {
    const wanted = new Map(
      automations.flatMap(({ id, trigger }) => ('folder' in trigger ? [[id, trigger.folder]] : [])),
    );
    for (const [id, watch] of this.watches) {
      if (wanted.get(id) === watch.folder) continue;
      this.watches.delete(id);
      await watch.close();
    }
    for (const [id, folder] of wanted) {
      if (this.watches.has(id)) continue;
      const { FolderWatch } = await import('./folder-watch.ts');
      const receiver = {
        isKnown: (file: Found) => isKnown(this.#host.store, id, file),
        take: (files: Found[]) => queueFiles(this.#host, id, files),
        troubleChanged: this.#troubleChanged,
      };
      this.watches.set(id, new FolderWatch(folder, receiver, this.#settleMs));
    }
  }
}
