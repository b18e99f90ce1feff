import { Graph as Diagram, layout } from '@dagrejs/dagre';
import { produce } from 'immer';
import type { Edge, Graph } from '../../../../src-main/api/types.ts';
import { boxOf, GAP, hug, overlap, put } from './geometry.ts';
import { allNodes, loopsOf } from './graph.ts';

const SIDE_HANDLES = ['else', 'rejected', 'error'];

/** From top to bottom. Where it has the choice, the layout puts the edge that it is given last on the left. */
function arrange({ nodes, edges }: Graph): void {
  const diagram = new Diagram().setGraph({ nodesep: GAP.x, ranksep: GAP.y, edgesep: 120 });
  for (const node of nodes) diagram.setNode(node.id, boxOf(node));
  const side = (edge: Edge) =>
    SIDE_HANDLES.includes(edge.source_handle) ? 1000 : Number(edge.source_handle.slice(3)) || 0;
  const forward = edges.filter((edge) => edge.source_handle !== 'retry').sort((a, b) => side(a) - side(b));
  for (const { source, target } of forward.reverse()) {
    if (diagram.hasNode(source) && diagram.hasNode(target)) diagram.setEdge(source, target, {});
  }
  if (nodes.length) layout(diagram);
  for (const node of nodes) {
    const { x, y, width, height } = diagram.node(node.id);
    put(node, { x: x - width / 2, y: y - height / 2 });
  }
}

export const tidied = <Whole extends Graph>(flow: Whole): Whole =>
  produce(flow, (draft: Graph) => {
    for (const loop of loopsOf(draft)) {
      arrange(loop.config.body);
      hug(loop);
    }
    arrange(draft);
  });

/** Fit to be drawn. Other editors draw a loop as one small step, so their places can leave no room for its body. */
export function placed<Whole extends Graph>(flow: Whole): Whole {
  if (allNodes(flow).some(({ position }) => !position)) return tidied(flow);
  const hugged = produce(flow, (draft: Graph) => loopsOf(draft).forEach(hug));
  const covers = loopsOf(hugged).some((loop) => {
    const box = boxOf(loop);
    return hugged.nodes.some((node) => node !== loop && overlap(box, boxOf(node)));
  });
  return covers ? tidied(flow) : hugged;
}
