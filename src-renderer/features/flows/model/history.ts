const MOST_STEPS = 200;
const PAUSE_MS = 1500;

/** Undo and redo over snapshots. Changes with the same `topic` and no pause between them are undone as one. */
export class History<State> {
  readonly past: State[] = [];
  readonly future: State[] = [];
  #last: { topic?: string; at: number } = { at: 0 };

  /** Call with the state that is about to be left. */
  record(state: State, topic?: string, at = Date.now()): void {
    const carriesOn = topic !== undefined && topic === this.#last.topic && at - this.#last.at < PAUSE_MS;
    if (!carriesOn && this.past.push(state) > MOST_STEPS) this.past.shift();
    this.future.length = 0;
    this.#last = { topic, at };
  }

  travel(direction: 'back' | 'forward', current: State): State {
    const [from, to] = direction === 'back' ? [this.past, this.future] : [this.future, this.past];
    const state = from.pop();
    if (state === undefined) return current;
    to.push(current);
    this.#last = { at: 0 };
    return state;
  }
}
