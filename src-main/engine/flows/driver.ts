import { Problem } from '../../base/problem.ts';
import type { Flow } from '../../flow/format.ts';
import { advance, type FlowState, pendingEffects, type Turn } from '../../flow/interpreter.ts';
import type { Effect, FlowEvent, Outcome } from '../../flow/protocol.ts';
import type { Branch } from '../branch.ts';
import type { EventOf, Result } from '../events.ts';
import type { Task } from '../run-tree.ts';
import { type Arrival, perform } from './effects.ts';
import { startingInputs } from './inputs.ts';
import { ProgressMeter } from './progress.ts';
import { resultOf } from './result.ts';

/** Feeds the interpreter. Its events are the journal's, so a flow that is resumed folds them and carries on. */
class FlowDriver {
  readonly #branch: Branch;
  readonly #flow: Flow;
  readonly #task: Task;
  readonly #meter: ProgressMeter;
  readonly #underWay = new Set<Promise<void>>();
  readonly #ended = Promise.withResolvers<Outcome>();
  #state: FlowState | undefined;

  constructor(branch: Branch, flow: Flow, task: Task) {
    this.#branch = branch;
    this.#flow = flow;
    this.#task = task;
    this.#meter = new ProgressMeter(branch, flow);
  }

  async run(breakpoints: string[] | undefined): Promise<Result> {
    const branch = this.#branch;
    const history = branch.remembered('flow.advanced', '');
    for (const recorded of history) this.#fold(recorded);
    const outcome = this.#state?.outcome;
    const wasReopened = branch.view.attempt > (history.at(-1)?.attempt ?? 0);
    if (!this.#state) {
      const inputs = await startingInputs(branch, this.#flow, this.#task);
      this.#record({ event: { type: 'started', taskId: branch.context.journal.runId, inputs, breakpoints } });
    } else if (outcome && outcome.status !== 'completed' && wasReopened) this.#record({ event: { type: 'retried' } });
    this.#carryOn(pendingEffects(this.#state as FlowState));

    try {
      const ended = await this.#ended.promise;
      if (ended.status === 'completed') return await resultOf(branch, ended);
      if (ended.status === 'rejected') branch.abort(new Problem('rejected', ended.message));
      throw new Problem('step-failed', ended.message);
    } finally {
      // Only a flow that is stopped has work left, whose processes must be gone before it counts as ended.
      await Promise.all(this.#underWay);
    }
  }

  #fold({ event, collected }: Pick<EventOf<'flow.advanced'>, 'event' | 'collected'>): Turn {
    const turn = advance(this.#flow, this.#state, event);
    this.#state = turn.state;
    this.#meter.add(event, collected, turn);
    return turn;
  }

  #record(arrival: Omit<Arrival, 'event'> & { event: FlowEvent }): Effect[] {
    const { effects } = this.#fold(arrival);
    const { attempt } = this.#branch.view;
    this.#branch.record({ type: 'flow.advanced', key: '', attempt, ...arrival, progress: this.#meter.progress });
    return effects;
  }

  #carryOn(effects: Effect[]): void {
    const branch = this.#branch;
    if (this.#state?.outcome) return this.#ended.resolve(this.#state.outcome);
    for (const effect of effects) {
      const work = perform(branch, effect, this.#task)
        .then((arrival) => {
          if (!branch.tree.haltedBy && !this.#state?.outcome) this.#carryOn(this.#record(arrival));
          branch.signal.throwIfAborted();
        })
        .catch((error: unknown) => {
          branch.abort(error as Error);
          this.#ended.reject(error);
        })
        .finally(() => this.#underWay.delete(work));
      this.#underWay.add(work);
    }
  }
}

export const runFlow = (branch: Branch, program: { flow: Flow; breakpoints?: string[] }, task: Task): Promise<Result> =>
  new FlowDriver(branch, program.flow, task).run(program.breakpoints);
