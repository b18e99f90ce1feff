import type { Edge as DrawnEdge, Node as DrawnNode } from '@vue-flow/core';
import { type Component, inject, type InjectionKey, markRaw } from 'vue';
import type { Edge, FlowNode, Graph } from '../../../../src-main/api/types.ts';
import type { Spot } from '../model/edits.ts';
import { boxOf } from '../model/geometry.ts';
import { edgeKey, handlesOf, loopsOf } from '../model/graph.ts';

/** A badge on a step, which also colours its border. */
export interface StepMark {
  tone: 'neutral' | 'accent' | 'success' | 'warning' | 'danger';
  icon?: Component;
  /** Turns the icon. */
  busy?: boolean;
  text?: string;
  /** Said on hovering, and to screen readers. */
  title?: string;
}

export interface StepData {
  node: FlowNode;
  ways: { handle: string; free: boolean }[];
}

/** What steps and edges need of the canvas that they are drawn on. */
export interface Surface {
  id: string;
  readonly(): boolean;
  markOf(id: string): StepMark | undefined;
  add(spot: Spot, event: MouseEvent): void;
  disconnect(key: string): void;
}

export const SURFACE: InjectionKey<Surface> = Symbol('flow surface');
export const useSurface = () => inject(SURFACE) as Surface;

/** In place of a picture that is named by ids, which would hide the edge's buttons from screen readers. */
const EDGE_ATTRIBUTES = { role: 'none', 'aria-label': undefined, 'aria-roledescription': undefined } as never;
const Z = { loop: 0, edge: 1, step: 2 };

/** Loops come before their steps. `data` is the last drawing's where nothing in it changed, which spares a render. */
export function drawingOf(flow: Graph, dataOf: (id: string) => StepData | undefined) {
  const nodes = new Map<string, DrawnNode<StepData>>();
  const edges = new Map<string, DrawnEdge<Edge>>();
  for (const loop of [undefined, ...loopsOf(flow)]) {
    const graph = loop?.config.body ?? flow;
    const leaving = Map.groupBy(graph.edges, ({ source }) => source);
    for (const node of graph.nodes.filter(({ id }) => !nodes.has(id))) {
      const isFree = (handle: string) => !leaving.get(node.id)?.some((edge) => edge.source_handle === handle);
      const ways = handlesOf(node, graph.edges).map((handle) => ({ handle, free: isFree(handle) }));
      const last = dataOf(node.id);
      const isSame = last?.node === node && JSON.stringify(last.ways) === JSON.stringify(ways);
      const { x, y, width, height } = boxOf(node);
      nodes.set(node.id, {
        id: node.id,
        type: 'step',
        parentNode: loop?.id,
        position: { x, y },
        width,
        height,
        zIndex: node.type === 'for' ? Z.loop : Z.step,
        data: isSame ? last : markRaw({ node, ways }),
      });
    }
    for (const edge of graph.edges.filter(({ source, target }) => nodes.has(source) && nodes.has(target))) {
      const { source, target, source_handle: sourceHandle } = edge;
      const id = edgeKey(edge);
      edges.set(id, {
        id,
        type: 'way',
        source,
        target,
        sourceHandle,
        zIndex: Z.edge,
        data: edge,
        domAttributes: EDGE_ATTRIBUTES,
      });
    }
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}
