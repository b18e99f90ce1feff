import type { GraphNode, VueFlowStore } from '@vue-flow/core';
import type { Spot } from '../model/edits.ts';
import { bottom, type Box, centre, type Point, right, STEP } from '../model/geometry.ts';

const MARGIN = 48;
/** Below this, the words on a step cannot be read. */
const LEGIBLE_ZOOM = 0.7;

/** From the places that were given, so that it is right before the step has been measured. */
export function boxOnCanvas(store: VueFlowStore, { position, parentNode, width, height }: GraphNode): Box {
  const origin = store.findNode(parentNode)?.position ?? { x: 0, y: 0 };
  return { x: origin.x + position.x, y: origin.y + position.y, width: Number(width), height: Number(height) };
}

/** Shows all of a small flow, and the beginning of a large one. */
export function showBeginning(store: VueFlowStore, whole: Box, first: Box): void {
  const { width, height } = store.dimensions.value;
  const fitting = Math.min((width - MARGIN) / whole.width, (height - 2 * MARGIN) / whole.height);
  const zoom = Math.min(1, Math.max(LEGIBLE_ZOOM, fitting));
  const middle = centre(whole.width * zoom < width ? whole : first).x;
  const top = whole.height * zoom < height ? whole.y : first.y;
  void store.setViewport({ x: width / 2 - middle * zoom, y: MARGIN * 0.75 - top * zoom, zoom });
}

/** Scrolls as little as will bring a box into view. Of one that is too large, its top left is shown. */
export function bringIntoView(store: VueFlowStore, box: Box): void {
  const { x, y, zoom } = store.viewport.value;
  const { width, height } = store.dimensions.value;
  const scrolled = (offset: number, from: number, to: number, room: number, margin: number) =>
    Math.max(Math.min(offset, room - margin - to * zoom), margin / 2 - from * zoom);
  const next = { x: scrolled(x, box.x, right(box), width, 24), y: scrolled(y, box.y, bottom(box), height, 2 * MARGIN) };
  if (next.x !== x || next.y !== y) void store.setViewport({ ...next, zoom });
}

/** What lies under a point of the screen: an edge, a step, or else free room, in a loop or not. */
export function under(store: VueFlowStore, point: Point): { step?: string; spot: Spot } {
  const element = document.elementFromPoint(point.x, point.y);
  const idOf = (selector: string) => element?.closest(selector)?.getAttribute('data-id');
  const edge = store.findEdge(idOf('.vue-flow__edge'));
  if (edge && edge.sourceHandle !== 'retry') {
    return { spot: { from: edge.source, handle: edge.sourceHandle ?? 'out', to: edge.target } };
  }
  const node = store.findNode(idOf('.vue-flow__node'));
  const handle = element?.closest('.vue-flow__handle.source')?.getAttribute('data-handleid');
  if (node && handle && element?.closest('.append')) return { step: node.id, spot: { from: node.id, handle } };
  const loop = node?.data.node.type === 'for' ? node : undefined;
  const { x, y } = store.screenToFlowCoordinate(point);
  const at = { x: x - STEP.width / 2 - (loop?.position.x ?? 0), y: y - STEP.height / 2 - (loop?.position.y ?? 0) };
  return { step: node?.id, spot: { loop: loop?.id, at } };
}
