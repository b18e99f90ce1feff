import { errorCode } from '../../base/problem.ts';
import { ROOT } from '../../engine/events.ts';
import { readRuns } from '../../store/run-rows.ts';
import type { Store } from '../../store/store.ts';
import { pinnedFlow } from './happenings.ts';
import { FlowTrace } from './trace.ts';

const RUNS_SEARCHED = 50;
const KEPT_MS = 120_000;

/** The traces that someone is looking at. */
export class FlowTraces {
  readonly #store: Store;
  readonly #kept = new Map<string, { trace: FlowTrace; timer: NodeJS.Timeout }>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** The latest runs of a flow itself, newest first: not those of one step alone, or of a flow made around it. */
  runsOf(skill: string): string[] {
    const isOwn = (id: string) => {
      try {
        return !pinnedFlow(this.#store, id, ROOT).derived;
      } catch (error) {
        if (errorCode(error) === 'not-a-flow') return false;
        throw error;
      }
    };
    return readRuns(this.#store, { skill, limit: RUNS_SEARCHED })
      .map(({ id }) => id)
      .filter(isOwn);
  }

  async of(runId: string, branch: string): Promise<FlowTrace> {
    const key = `${runId} ${branch}`;
    const kept = this.#kept.get(key) ?? {
      trace: new FlowTrace(this.#store, runId, branch),
      timer: setTimeout(() => this.#kept.delete(key), KEPT_MS).unref(),
    };
    this.#kept.set(key, kept);
    kept.timer.refresh();
    return kept.trace.catchUp();
  }
}
