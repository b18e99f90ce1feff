import { Problem } from '../../base/problem.ts';
import type { EventOf, JournalEvent, RunEvent } from '../../engine/events.ts';
import type { Flow } from '../../flow/format.ts';
import { advance, type FlowState, pendingEffects } from '../../flow/interpreter.ts';
import type { Effect, Mark, Place, Report } from '../../flow/protocol.ts';
import type { Skill } from '../../library/types.ts';
import { readEvents, readText } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';

/** One thing that happened to one step. */
export type Happening = { at: number; seq: number } & (
  | Mark
  | (Place & { effect: Effect } & (
        | { type: 'requested' }
        | { type: 'logged'; log: string }
        | { type: 'reported'; report: Report; child?: string; job?: EventOf<'flow.advanced'>['job'] }
      ))
);

export const isPause = (effect: Effect): boolean => effect.type === 'ask' && effect.breakpoint === true;

/** A node in a loop's body may have the id of one outside it. */
export const stepKey = ({ loop, node }: Place): string => JSON.stringify([loop, node]);

export const stepsOf = ({ nodes }: Flow) =>
  nodes.flatMap((node) => [
    { node, loop: undefined },
    ...(node.type === 'for' ? node.config.body.nodes.map((inner) => ({ node: inner, loop: node.id })) : []),
  ]);

/** The flow as it was when the branch began. */
export function pinnedFlow(store: Store, runId: string, branch: string) {
  const [start] = readEvents<RunEvent>(store, runId, branch, 0, 1);
  if (start?.type !== 'branch.started') throw new Problem('branch-not-found', 'This run is no longer on record.');
  const { id: skill, program } = JSON.parse(readText(store, start.skillPin)) as Skill;
  if (program.kind !== 'flow') throw new Problem('not-a-flow', `“${start.title}” is not a flow.`);
  return { skill, flow: program.flow, derived: program.derived };
}

/** Folds a flow's journal as its driver did. No state is ever changed, so any can be kept and taken up again. */
export class Replay {
  readonly #flow: Flow;
  state: FlowState | undefined;

  constructor(flow: Flow, state?: FlowState) {
    this.#flow = flow;
    this.state = state;
  }

  get pending(): Effect[] {
    return this.state ? pendingEffects(this.state) : [];
  }

  take(recorded: JournalEvent): Happening[] {
    const { at, seq } = recorded;
    const about = (effect: Effect) => ({ at, seq, node: effect.node, loop: effect.loop, index: effect.index, effect });
    const waitingFor = (key: string) => this.pending.filter((effect) => effect.key === key).map(about);
    if (recorded.type === 'job.started')
      return waitingFor(recorded.key.replace(/\+\d+$/, '')).map((to) => ({ ...to, type: 'logged', log: recorded.log }));
    if (recorded.type !== 'flow.advanced') return [];

    const { event, job, collected: [child] = [] } = recorded;
    const reported =
      'key' in event
        ? waitingFor(event.key).map((to): Happening => ({ ...to, type: 'reported', report: event, job, child }))
        : [];
    const { state, marks, effects } = advance(this.#flow, this.state, event);
    this.state = state;
    return [
      ...reported,
      ...marks.map((mark) => ({ ...mark, at, seq })),
      ...effects.map((effect): Happening => ({ ...about(effect), type: 'requested' })),
    ];
  }
}
