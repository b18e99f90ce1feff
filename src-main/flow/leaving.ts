import type { FlowNode, Variables } from './format.ts';
import { layoutOf, reachableFrom } from './graph.ts';
import { type Frame, placeOf, type Scope, type Step, stepOf, update } from './state.ts';

// The ways in which a step ends, and going back to an earlier one.

const MOST_RETURNS = 49;

export function noteEnd(frame: Frame, node: FlowNode, status: 'done' | 'failed' | 'skipped', error?: string): void {
  frame.turn.marks.push({ ...placeOf(frame, node), type: 'ended', status, produced: {}, error });
}

export function fail(frame: Frame, node: FlowNode, error: string, again?: string): void {
  update(frame, node.id, { status: 'failed', effect: undefined, error, again });
  noteEnd(frame, node, 'failed', error);
}

/** Nothing after the node runs on what it has done: the flow takes up `target` again instead. */
export function goBack(frame: Frame, node: FlowNode, target: string): void {
  update(frame, node.id, { status: 'done', effect: undefined, handle: 'retry', held: true });
  frame.scope.back.push(target);
}

function followRetryEdge(frame: Frame, node: FlowNode, target: string): void {
  const { returns, exchange } = stepOf(frame, node.id);
  const allowed = (node.type === 'llm' ? node.config.retries : undefined) ?? MOST_RETURNS;
  if (returns >= allowed) {
    const cause = stepOf(frame, target).error ?? '';
    return fail(frame, node, `It was still not right after ${returns + 1} tries. ${cause}`.trim(), target);
  }
  update(frame, node.id, { returns: returns + 1 });
  const earlier = stepOf(frame, target).exchange;
  if (earlier && exchange) update(frame, target, { correction: { answer: earlier.answer, error: exchange.prompt } });
  goBack(frame, node, target);
}

export function leave(
  frame: Frame,
  node: FlowNode,
  handle: string,
  produced: Variables,
  more: Partial<Step> = {},
): void {
  const { scope, graph, turn } = frame;
  const { retries } = layoutOf(graph);
  scope.variables = { ...scope.variables, ...produced };
  const cleared = { effect: undefined, loop: undefined, error: undefined, correction: undefined };
  update(frame, node.id, { ...cleared, ...more, status: 'done', handle, held: retries.size > 0 });
  const status = handle === 'error' ? 'failed' : 'done';
  turn.marks.push({ ...placeOf(frame, node), type: 'ended', status, produced, handle, error: more.error });
  const target = retries.get(node.id);
  if (target !== undefined && handle === 'out') followRetryEdge(frame, node, target);
}

/** Makes the nodes, and all after them, pending again. */
export function rewind(frame: Frame, targets: string[]): void {
  const undone = reachableFrom(frame.graph, targets);
  for (const id of undone) {
    const { runs, misses, returns, given, exchange, correction } = stepOf(frame, id);
    const isTarget = targets.includes(id);
    const mending = isTarget && correction ? { misses, correction } : { misses: 0 };
    // An old answer must not be checked in place of the new one.
    const kept = given && (isTarget || !undone.has(given.from)) ? given : undefined;
    frame.scope.steps[id] = { status: 'pending', runs, returns, given: kept, exchange, ...mending };
  }
}

export const isAtWork = ({ steps }: Scope): boolean => Object.values(steps).some(({ status }) => status === 'working');

export function failureOf({ graph, scope }: Frame): { node: string; message: string } | undefined {
  const node = layoutOf(graph).order.find(({ id }) => scope.steps[id]?.status === 'failed');
  return node && { node: node.id, message: `${node.name}: ${scope.steps[node.id]?.error}` };
}

/** Gives the steps that failed a fresh set of tries. A loop keeps the items that it has done. */
export function revive(frame: Frame): void {
  const { scope } = frame;
  if (scope.rejected) rewind(frame, [scope.rejected.node]);
  scope.rejected = undefined;
  for (const [id, { status, loop, again = id }] of Object.entries(scope.steps)) {
    if (status !== 'failed') continue;
    if (loop) {
      update(frame, id, { status: 'pending' });
      continue;
    }
    update(frame, id, { status: 'done', handle: 'retry', held: true, returns: 0 });
    update(frame, again, { misses: 0 });
    scope.back.push(again);
  }
}
