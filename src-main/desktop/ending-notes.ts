import type { RunSummary } from '../runs/types.ts';
import type { Note, Notifier } from './notifier.ts';
import { type Act, caption, pageOfRun } from './request-view.ts';

const KEPT = 5;
/** Failures that follow from the person's own "no". */
const CHOSEN = ['declined', 'turn-limit'];

function outcomeOf({ status, failure }: RunSummary): string | undefined {
  if (status === 'completed') return 'Finished';
  if (status === 'failed') return CHOSEN.includes(failure?.code ?? '') ? undefined : 'Failed';
  // A full disk, say.
  return status === 'interrupted' && failure ? 'Interrupted' : undefined;
}

/** Tells of runs that have ended while the person was elsewhere. */
export class EndingNotes {
  readonly #notifier: Notifier;
  readonly #perform: (act: Act) => void;
  readonly #changed: () => void;
  /** Oldest first, each with whether it is still on screen. */
  readonly #notes = new Map<Note, boolean>();

  constructor(notifier: Notifier, perform: (act: Act) => void, changed: () => void) {
    this.#notifier = notifier;
    this.#perform = perform;
    this.#changed = changed;
  }

  get isShowing(): boolean {
    return [...this.#notes.values()].includes(true);
  }

  async announce(run: RunSummary): Promise<void> {
    const outcome = outcomeOf(run);
    if (outcome) await this.show(`${outcome}: ${run.title}`, run.failure?.message ?? run.summary, pageOfRun(run));
  }

  async show(title: string, body: string, route: string): Promise<void> {
    const note: Note = {
      title: caption(title, 70),
      body: caption(body, 160),
      click: () => {
        this.#perform({ type: 'open', route });
        this.#drop(note);
      },
      gone: () => {
        this.#notes.set(note, false);
        this.#changed();
      },
    };
    this.#notes.set(note, true);
    for (const old of [...this.#notes.keys()].slice(0, -KEPT)) this.#drop(old);
    if (!(await this.#notifier.show(note))) this.#drop(note);
  }

  #drop(note: Note): void {
    this.#notifier.withdraw(note);
    this.#notes.delete(note);
    this.#changed();
  }
}
