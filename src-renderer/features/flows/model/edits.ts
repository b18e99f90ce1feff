import type { Edge, FlowNode, Graph, IfConfig, NodeType } from '../../../../src-main/api/types.ts';
import { BODY, bottom, boxOf, centre, GAP, overlap, type Point, put, refit, shift, STEP } from './geometry.ts';
import { allGraphs, edgeKey, handlesOf, locate, type Loop, loopsOf, onwardFrom, ownHandles } from './graph.ts';

// Each of these changes a draft in place.

/** Where a new step goes: after one (and before `to`, on their edge), or unconnected. */
export interface Spot {
  from?: string;
  handle?: string;
  to?: string;
  /** For an unconnected step: the loop that it goes into. */
  loop?: string;
  /** Measured in the graph that it goes into. */
  at?: Point;
}

export const fitsInLoop = (type: NodeType): boolean => !['start', 'end', 'for'].includes(type);

export const loopAt = (flow: Graph, { from, loop }: Spot): Loop | undefined =>
  from ? locate(flow, from)?.loop : loopsOf(flow).find(({ id }) => id === loop);

/** Where a step belongs that is added with no place given: after the selected one, or else before the end. */
export function spotFor(flow: Graph, type: NodeType, selected?: string): Spot {
  const found = locate(flow, selected);
  const staysOut = !fitsInLoop(type) || type === 'table';
  if (found?.loop && staysOut) return spotFor(flow, type, found.loop.id);
  if (found?.node.type === 'for' && !staysOut && !found.node.config.body.nodes.length) return { loop: found.node.id };
  if (!found || found.node.type === 'end') {
    const end = found?.node ?? flow.nodes.find((node) => node.type === 'end');
    const edge = flow.edges.find(({ target }) => target === end?.id);
    return edge && type !== 'end' ? { from: edge.source, handle: edge.source_handle, to: edge.target } : {};
  }
  const { node, graph } = found;
  const edgeOn = (handle?: string) =>
    graph.edges.find((edge) => edge.source === node.id && edge.source_handle === handle);
  const handles = ownHandles(node);
  const free = handles.find((handle) => !edgeOn(handle) && (handle !== 'rejected' || type === 'end'));
  if (free) return { from: node.id, handle: free };
  return type === 'end' ? {} : { from: node.id, handle: handles[0], to: edgeOn(handles[0])?.target };
}

/** Beneath the handle. The main way out goes straight down. */
function below(source: FlowNode, handle: string, added: FlowNode): Point {
  const handles = ownHandles(source);
  const column = Math.max(0, handles.indexOf(handle)) - (source.type === 'if' ? (handles.length - 1) / 2 : 0);
  const box = boxOf(source);
  return { x: centre(box).x + column * (STEP.width + GAP.x) - boxOf(added).width / 2, y: bottom(box) + GAP.y };
}

function place(graph: Graph, node: FlowNode, { from, handle = 'out', to, at }: Spot): void {
  if (at && !to) return put(node, at);
  const [source, target] = [from, to].map((id) => graph.nodes.find((each) => each.id === id));
  put(node, source ? below(source, handle, node) : BODY);
  if (source && target) {
    const [line, lacking] = [bottom(boxOf(source)), bottom(boxOf(node)) + GAP.y - boxOf(target).y];
    const isBelow = (each: FlowNode) => boxOf(each).y >= line;
    if (lacking > 0 && isBelow(target)) for (const each of graph.nodes.filter(isBelow)) shift(each, 0, lacking);
  }
  const boxes = graph.nodes.map(boxOf);
  while (boxes.some((box) => overlap(box, boxOf(node)))) shift(node, STEP.width + GAP.x, 0);
}

/** Makes a change in the flow, or in a loop's body, which then takes its new size. */
export function within(flow: Graph, loop: Loop | undefined, change: (graph: Graph) => void): void {
  if (!loop) return change(flow);
  const was = boxOf(loop);
  change(loop.config.body);
  refit(flow, loop, was, 'centre');
}

export function addStep(flow: Graph, step: FlowNode, spot: Spot): void {
  const { id, type, name, config } = step;
  const node = { id, type, name, position: { x: 0, y: 0 }, config } as FlowNode;
  const { from, handle = 'out', to } = spot;
  within(flow, loopAt(flow, spot), (graph) => {
    place(graph, node, spot);
    const end = graph.nodes.findIndex((each) => each.type === 'end');
    graph.nodes.splice(end < 0 ? graph.nodes.length : end, 0, node);
    if (!from || !graph.nodes.some((each) => each.id === from)) return;
    const split = graph.edges.find(
      (edge) => edge.source === from && edge.source_handle === handle && edge.target === to,
    );
    if (!split) return void graph.edges.push({ source: from, target: id, source_handle: handle });
    const onward = ownHandles(node).slice(0, type === 'if' ? undefined : 1);
    const added = onward.map((source_handle) => ({ source: id, target: split.target, source_handle }));
    graph.edges.splice(graph.edges.indexOf(split) + 1, 0, ...added);
    split.target = id;
  });
}

export type Refusal = 'itself' | 'start' | 'across' | 'circle' | 'forward';

/** The edge that a connection would make, or why there can be none. One that leads back becomes "try again". */
export function edgeFor(flow: Graph, source: string, handle: string, target: string): Edge | Refusal {
  const [from, to] = [locate(flow, source), locate(flow, target)];
  if (source === target) return 'itself';
  if (!from || !to || from.graph !== to.graph) return 'across';
  if (to.node.type === 'start') return 'start';
  const goesBack = onwardFrom(from.graph, target).has(source);
  if (!goesBack) return handle === 'retry' ? 'forward' : { source, target, source_handle: handle };
  return handle === 'out' || handle === 'retry' ? { source, target, source_handle: 'retry' } : 'circle';
}

/** Only the plain way out may lead to several steps. Any other is moved. */
export function connect(flow: Graph, edge: Edge): void {
  const { graph, node } = locate(flow, edge.source) ?? {};
  if (!graph || graph.edges.some((each) => edgeKey(each) === edgeKey(edge))) return;
  // Unless it is stated, a prompt goes back 49 times.
  if (edge.source_handle === 'retry' && node?.type === 'llm') node.config.retries ??= 3;
  const same = graph.edges.find((each) => each.source === edge.source && each.source_handle === edge.source_handle);
  if (same && edge.source_handle !== 'out') same.target = edge.target;
  else graph.edges.push(edge);
}

export function disconnect(flow: Graph, keys: string[]): void {
  for (const graph of allGraphs(flow)) dropEdges(graph, (edge) => keys.includes(edgeKey(edge)));
}

function dropEdges(graph: Graph, isGone: (edge: Edge) => boolean): void {
  if (graph.edges.some(isGone)) graph.edges = graph.edges.filter((edge) => !isGone(edge));
}

/** What led to a step is joined to what followed it, where that was one step. The only Start stays. */
export function removeSteps(flow: Graph, ids: string[]): void {
  for (const id of ids) {
    const { node, loop } = locate(flow, id) ?? {};
    if (!node || (node.type === 'start' && flow.nodes.filter(({ type }) => type === 'start').length === 1)) continue;
    within(flow, loop, (graph) => {
      const leaving = graph.edges.filter((edge) => edge.source === id && !/^(retry|error)$/.test(edge.source_handle));
      const [next, other] = new Set(leaving.map(({ target }) => target));
      const arriving = graph.edges.filter((edge) => edge.target === id && edge.source_handle !== 'retry');
      graph.nodes = graph.nodes.filter((each) => each.id !== id);
      const known = new Set(graph.edges.map(edgeKey));
      for (const edge of next && !other ? arriving : []) {
        if (next && !known.has(edgeKey({ ...edge, target: next }))) edge.target = next;
      }
      dropEdges(graph, ({ source, target }) => source === id || target === id);
    });
  }
}

/** A step with no edges that is dropped on a loop goes into it. */
export function moveSteps(flow: Graph, moves: { id: string; position: Point }[]): void {
  const loops = loopsOf(flow).map((loop) => ({ loop, was: boxOf(loop) }));
  const changed = new Set<string | undefined>();
  for (const { id, position } of moves) {
    const { node, loop } = locate(flow, id) ?? {};
    if (!node) continue;
    put(node, position);
    const isLoose =
      !loop && fitsInLoop(node.type) && !flow.edges.some((edge) => [edge.source, edge.target].includes(id));
    const point = { ...centre(boxOf(node)), width: 1, height: 1 };
    const into = isLoose && moves.length === 1 ? loops.find(({ was }) => overlap(was, point)) : undefined;
    changed.add(into?.loop.id ?? loop?.id);
    if (!into) continue;
    flow.nodes = flow.nodes.filter((each) => each.id !== id);
    shift(node, -into.was.x, -into.was.y);
    into.loop.config.body.nodes.push(node);
  }
  for (const { loop, was } of loops) if (changed.has(loop.id)) refit(flow, loop, was, 'steps');
}

/** An undefined setting is taken out. The edges of a way out that the step no longer has go too. */
export function configure(flow: Graph, id: string, settings: object): void {
  const found = locate(flow, id);
  if (!found) return;
  const { node, graph } = found;
  const had = ownHandles(node);
  for (const [key, value] of Object.entries(settings)) {
    if (value === undefined) Reflect.deleteProperty(node.config, key);
    else Reflect.set(node.config, key, value);
  }
  const has = handlesOf(node, []);
  const lost = had.filter((handle) => !has.includes(handle));
  if (lost.length) dropEdges(graph, (edge) => edge.source === id && lost.includes(edge.source_handle));
}

/** Each branch of an If keeps its edge when its mode changes, or the condition at `removed` goes. */
export function reshapeIf(flow: Graph, id: string, settings: Partial<IfConfig>, removed?: number): void {
  const { node, graph } = locate(flow, id) ?? {};
  if (node?.type !== 'if' || !graph) return;
  const had = ownHandles(node).slice(0, -1);
  const kept = node.config.branch_mode ? had.filter((_, index) => index !== removed) : had;
  const leaving = graph.edges.filter((edge) => edge.source === id && had.includes(edge.source_handle));
  const ranks = leaving.map((edge) => kept.indexOf(edge.source_handle));
  const others = graph.edges.filter((edge) => !leaving.includes(edge));
  configure(flow, id, settings);
  const has = ownHandles(node).slice(0, -1);
  const moved = leaving.map((edge, index) => ({ ...edge, source_handle: has[ranks[index] ?? -1] ?? '' }));
  graph.edges = [...others, ...moved.filter((edge) => edge.source_handle)];
}
