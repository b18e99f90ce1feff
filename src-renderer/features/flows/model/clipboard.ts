import type { FlowNode, Graph } from '../../../../src-main/api/types.ts';
import { fitsInLoop, within } from './edits.ts';
import { BODY, bottom, boundsOf, GAP, right, shift } from './geometry.ts';
import { allGraphs, allNodes, claim, fieldNamesIn, fieldsOf, idsIn, locate, loopsOf, namesIn } from './graph.ts';

/** The chosen steps and the edges among them. A loop brings its body; a flow has only one Start. */
export function copyOf(flow: Graph, ids: string[]): Graph {
  const chosen = new Set(ids);
  const graphs = [flow, ...loopsOf(flow).flatMap(({ id, config }) => (chosen.has(id) ? [] : [config.body]))];
  const nodes = graphs.flatMap((graph) => graph.nodes.filter(({ id, type }) => chosen.has(id) && type !== 'start'));
  const copied = new Set(nodes.map(({ id }) => id));
  const edges = graphs.flatMap((graph) =>
    graph.edges.filter((edge) => copied.has(edge.source) && copied.has(edge.target)),
  );
  return { nodes, edges };
}

/** A copy whose ids, names and fields clash with none in the flow, with its steps in the same order. Uses are left to `renameIn`. */
export function freshCopy(flow: Graph, copied: Graph): Graph {
  const copy = structuredClone(copied);
  const [ids, names, fields] = [idsIn(flow), namesIn(flow), fieldNamesIn(flow)];
  const newIds = new Map<string, string>();
  for (const node of allNodes(copy)) {
    const id = claim(node.id, ids, '-');
    newIds.set(node.id, id);
    Object.assign(node, { id, name: claim(node.name, names, ' ') });
    // Code spells the names that it returns, so they cannot be changed from outside.
    for (const field of node.type === 'code' ? [] : fieldsOf(node)) field.name = claim(field.name, fields, '-');
  }
  for (const graph of allGraphs(copy)) {
    graph.edges = graph.edges.map(({ source, target, source_handle }) => ({
      source: newIds.get(source) ?? source,
      target: newIds.get(target) ?? target,
      source_handle,
    }));
  }
  return copy;
}

/** Beside what is there: in the loop of the selected step, or in a selected loop, if they may all be in one. */
export function paste(flow: Graph, { nodes, edges }: Graph, selected?: string): void {
  const { node, loop } = locate(flow, selected) ?? {};
  const into = nodes.every(({ type }) => fitsInLoop(type)) ? (node?.type === 'for' ? node : loop) : undefined;
  within(flow, into, (graph) => {
    const from = boundsOf(nodes);
    const y = node && graph.nodes.includes(node) ? boundsOf([node]).y : into ? BODY.y : from.y;
    const isBeside = (each: FlowNode) => bottom(boundsOf([each])) > y && boundsOf([each]).y < y + from.height;
    const beside = graph.nodes.filter(isBeside);
    const x = beside.length ? right(boundsOf(beside)) + GAP.x : from.x;
    for (const each of nodes) shift(each, x - from.x, y - from.y);
    graph.nodes.push(...nodes);
    graph.edges.push(...edges);
  });
}
