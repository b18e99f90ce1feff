import type { FlowNode, Graph, Value, Variables } from './format.ts';
import type { Effect, Mark, Outcome, Place, Tally, Work } from './protocol.ts';

export type Correction = NonNullable<Extract<Work, { type: 'prompt' }>['correction']>;

/** One node in one scope. It is replaced, never changed. */
export interface Step {
  status: 'pending' | 'working' | 'done' | 'skipped' | 'failed';
  /** How many effects it has had, which makes each one's key. */
  runs: number;
  /** Its tries that went wrong, and how often its retry edge was followed. */
  misses: number;
  returns: number;
  effect?: Effect;
  loop?: Loop;
  /** The way by which it was left. */
  handle?: string;
  /** A retry may yet undo it, so the ways not taken are not ruled out. */
  held?: boolean;
  /** Of code: the names that it returned, declared or not. */
  returned?: string[];
  files?: string[];
  /** What it has to tell the person, should it be the last to tell anything. */
  says?: string;
  /** Of a loop: its tally, which is urgent where items were left out. */
  report?: { text: string; isUrgent: boolean };
  error?: string;
  /** Where a step that failed is taken up again, if not at itself. */
  again?: string;
  /** Of a prompt: what was asked and answered, and what is wrong with that. */
  exchange?: { prompt: string; answer: Value };
  correction?: Correction;
  /** Of code: the model's answer, and the prompt that it answers. */
  given?: { from: string; values: Variables };
}

/** The flow's top level, or one pass of a loop. */
export interface Scope {
  steps: Record<string, Step>;
  variables: Variables;
  /** The nodes to go back to, once nothing is at work. */
  back: string[];
  rejected?: { node: string; message: string };
}

export interface Pass extends Scope {
  index: number;
}

export type ItemResult =
  | { status: 'done'; value: Value; files: string[] }
  | { status: 'rejected' }
  | { status: 'failed'; error: string; pass: Pass };

export interface Loop {
  key: string;
  items: Value[];
  /** The variables that hold how many there are. */
  lengths: Variables;
  /** The items of this round, and how many of them have begun. */
  todo: number[];
  begun: number;
  round: number;
  /** Items that have failed in this round before any was done. */
  failedAtOnce: number | null;
  passes: Pass[];
  results: (ItemResult | null)[];
  tally: Tally;
}

/** Plain JSON. */
export interface FlowState extends Scope {
  breakpoints: string[];
  /** Stop before the next node, whichever it is. */
  stepping?: boolean;
  outcome?: Outcome;
}

/** What one event leads to. */
export interface Turn {
  state: FlowState;
  effects: Effect[];
  marks: Mark[];
}

/** A scope while an event is applied to it. */
export interface Frame {
  graph: Graph;
  scope: Scope;
  turn: Turn;
  /** In a loop's body. */
  within?: { loop: string; index: number; key: string; label: string; state: Loop };
}

export const newScope = ({ nodes }: Graph, variables: Variables): Scope => ({
  steps: Object.fromEntries(nodes.map(({ id }) => [id, { status: 'pending', runs: 0, misses: 0, returns: 0 }])),
  variables,
  back: [],
});

/** A copy of all that an event may change in place. Values are shared. */
export function draftOf<Copied extends Scope>(scope: Copied): Copied {
  const steps = { ...scope.steps };
  for (const [id, step] of Object.entries(steps)) {
    const { loop, status } = step;
    if (!loop || status === 'done') continue;
    steps[id] = { ...step, loop: { ...loop, passes: loop.passes.map(draftOf), results: [...loop.results] } };
  }
  return { ...scope, steps, back: [...scope.back] };
}

export const stepOf = ({ scope }: Frame, id: string): Step => scope.steps[id] as Step;

export function update(frame: Frame, id: string, change: Partial<Step>): void {
  frame.scope.steps[id] = { ...stepOf(frame, id), ...change };
}

export const placeOf = ({ within }: Frame, { id }: FlowNode): Place =>
  within ? { node: id, loop: within.loop, index: within.index } : { node: id };

/** Has the node wait for the work. */
export function request(frame: Frame, node: FlowNode, work: Work): void {
  const { within } = frame;
  const runs = stepOf(frame, node.id).runs + 1;
  const key = `${within?.key ?? ''}${node.id}:${runs}`;
  const effect = {
    ...work,
    ...placeOf(frame, node),
    key,
    label: within?.label,
    title: within ? `${node.name}: ${within.label}` : node.name,
  };
  update(frame, node.id, { status: 'working', runs, effect });
  frame.turn.effects.push(effect);
}

/** The work that a flow is waiting for, in the order of its nodes and items. */
export const pendingEffects = ({ steps }: Scope): Effect[] =>
  Object.values(steps).flatMap(({ status, effect, loop }) =>
    status !== 'working' ? [] : effect ? [effect] : (loop?.passes.flatMap(pendingEffects) ?? []),
  );
