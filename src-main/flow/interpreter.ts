import { fitFields, parsed } from './answers.ts';
import type { Edge, Flow, FlowNode, Value, Variables } from './format.ts';
import { layoutOf } from './graph.ts';
import { fail, failureOf, isAtWork, noteEnd, revive, rewind } from './leaving.ts';
import { beginLoop, decideOnFailures, driveLoop, frameOf } from './loops.ts';
import { beginNode, finishNode } from './nodes.ts';
import type { FlowEvent, Outcome, Report } from './protocol.ts';
import { draftOf, type FlowState, type Frame, newScope, placeOf, request, stepOf, type Turn, update } from './state.ts';
import { filesOf, summaryOf } from './summary.ts';
import { isRecord, StepFault } from './templates.ts';
import { inputsOf } from './variables.ts';

export { type FlowState, pendingEffects, type Turn } from './state.ts';

export const BREAKPOINT_CHOICES = { go: 'Continue', step: 'Next step', stop: 'Stop' };

function begin(frame: Frame, node: FlowNode): void {
  try {
    if (node.type === 'for') beginLoop(frame, node);
    else beginNode(frame, node);
  } catch (fault) {
    if (!(fault instanceof StepFault)) throw fault;
    fail(frame, node, fault.message);
  }
}

function reach(frame: Frame, node: FlowNode): void {
  const { state, marks } = frame.turn;
  marks.push({ ...placeOf(frame, node), type: 'began', variables: frame.scope.variables });
  if (!state.stepping && !state.breakpoints.includes(node.id)) return begin(frame, node);
  const options = Object.values(BREAKPOINT_CHOICES);
  request(frame, node, { type: 'ask', question: `Paused before “${node.name}”`, options, breakpoint: true });
}

/** Whether the edge was taken; undefined while that is open. */
function isTaken(frame: Frame, { source, source_handle }: Edge): boolean | undefined {
  const { status, handle, held } = stepOf(frame, source);
  if (status === 'skipped') return false;
  if (status !== 'done') return undefined;
  return handle === source_handle || (held ? undefined : false);
}

/** A node waits for all the edges into it, and runs if any was taken. */
function sweep(frame: Frame): void {
  const { order, incoming } = layoutOf(frame.graph);
  for (const node of order) {
    if (frame.scope.rejected) return;
    if (stepOf(frame, node.id).status === 'pending') {
      const taken = (incoming.get(node.id) ?? []).map((edge) => isTaken(frame, edge));
      if (taken.includes(undefined)) continue;
      if (taken.length === 0 || taken.includes(true)) reach(frame, node);
      else {
        update(frame, node.id, { status: 'skipped' });
        noteEnd(frame, node, 'skipped');
      }
    }
    const { status, loop, effect } = stepOf(frame, node.id);
    if (node.type === 'for' && status === 'working' && loop && !effect) driveLoop(frame, node, loop, settle);
  }
}

/** Goes back only once nothing is at work, so that the result never depends on which step finished first. */
function settle(frame: Frame): void {
  const { scope } = frame;
  for (;;) {
    sweep(frame);
    if (scope.rejected || isAtWork(scope) || failureOf(frame)) return;
    const held = Object.keys(scope.steps).filter((id) => stepOf(frame, id).held);
    if (scope.back.length > 0) rewind(frame, scope.back.splice(0));
    else if (held.length > 0) for (const id of held) update(frame, id, { held: false });
    else return;
  }
}

/** False where nothing in the scope waits for the event. */
function deliver(frame: Frame, event: Report): boolean {
  for (const node of frame.graph.nodes) {
    const { status, effect, loop } = stepOf(frame, node.id);
    if (status !== 'working') continue;
    if (effect?.key !== event.key) {
      if (node.type === 'for' && loop?.passes.some((pass) => deliver(frameOf(frame, node, loop, pass), event)))
        return true;
      continue;
    }
    const choice = event.type === 'done' && isRecord(event.value) ? event.value.text : undefined;
    if (effect.type === 'ask' && effect.breakpoint) {
      const { state } = frame.turn;
      state.stepping = choice === BREAKPOINT_CHOICES.step;
      if (state.stepping || choice === BREAKPOINT_CHOICES.go) begin(frame, node);
      else state.outcome = { status: 'rejected', message: `Stopped before “${node.name}”.`, node: node.id };
    } else if (node.type !== 'for') finishNode(frame, node, effect, event);
    else if (loop) decideOnFailures(frame, node, loop, choice);
    return true;
  }
  return false;
}

/** The first variables. Throws a StepFault that names what is missing or wrong. */
export function startingValues(flow: Flow, inputs: Variables): Variables {
  const fields = inputsOf(flow);
  const folders: Variables = {};
  const given = fields.map(({ name, type, default: fallback }): [string, Value] => {
    const value = (Object.hasOwn(inputs, name) ? inputs[name] : null) ?? fallback ?? null;
    if (type === 'folder') folders[`${name}-path`] = isRecord(value) ? (value.path ?? null) : null;
    if (type === 'folder' && isRecord(value)) return [name, value.files ?? null];
    const isTyped = type === 'list' && typeof value === 'string' && !Array.isArray(parsed(value));
    return [name, isTyped ? value.split('\n').flatMap((line) => line.trim() || []) : value];
  });
  return { ...folders, ...fitFields(Object.fromEntries(given), fields, { allowsBlank: true }) };
}

function outcomeOf(frame: Frame): Outcome | undefined {
  const { scope, graph } = frame;
  if (scope.rejected) return { status: 'rejected', ...scope.rejected };
  if (isAtWork(scope)) return undefined;
  const failure = failureOf(frame);
  if (failure) return { status: 'failed', ...failure };
  return {
    status: 'completed',
    summary: summaryOf(graph, scope),
    files: [...new Set(filesOf(graph, scope))],
    variables: scope.variables,
  };
}

/**
 * The whole of a flow's logic, for the app and for exports alike. It changes neither argument, and the same events
 * always lead to the same state. The flow must be valid, and the first event `started`.
 */
export function advance(flow: Flow, before: FlowState | undefined, event: FlowEvent): Turn {
  let state: FlowState;
  if (event.type === 'started') {
    const variables = { ...startingValues(flow, event.inputs), 'task-id': event.taskId };
    state = { ...newScope(flow, variables), breakpoints: event.breakpoints ?? [] };
  } else state = { ...draftOf(before as FlowState), outcome: undefined };
  const turn: Turn = { state, effects: [], marks: [] };
  const frame = { graph: flow, scope: state, turn };
  if (event.type === 'retried') revive(frame);
  else if (event.type !== 'started' && !deliver(frame, event)) throw new Error(`No step waits for ${event.key}.`);
  if (state.outcome) {
    // The question is asked anew if the flow is tried again.
    return { state: { ...(before as FlowState), outcome: state.outcome }, effects: [], marks: [] };
  }
  settle(frame);
  state.outcome = outcomeOf(frame);
  return turn;
}
