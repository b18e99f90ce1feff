import type { FlowNode, Graph } from '../../../../src-main/api/types.ts';
import { type Loop, ownHandles } from './graph.ts';

export interface Point {
  x: number;
  y: number;
}
export interface Box extends Point {
  width: number;
  height: number;
}

export const STEP = { width: 232, height: 64 };
export const GAP = { x: 32, y: 56 };
/** Where a loop's body begins. The places of its steps are measured from the loop's own corner. */
export const BODY = { x: 24, y: 72 };
const HANDLE_WIDTH = 76;

export function boxOf(node: FlowNode): Box {
  const { x, y } = node.position ?? { x: 0, y: 0 };
  if (node.type !== 'for') {
    return { x, y, width: Math.max(STEP.width, ownHandles(node).length * HANDLE_WIDTH), height: STEP.height };
  }
  const { nodes } = node.config.body;
  const body = nodes.length ? boundsOf(nodes) : { ...BODY, width: STEP.width, height: 8 };
  return { x, y, width: right(body) + BODY.x, height: bottom(body) + GAP.y };
}

export const right = ({ x, width }: Box) => x + width;
export const bottom = ({ y, height }: Box) => y + height;
export const centre = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
const level = (a: Box, b: Box) => a.y < bottom(b) && b.y < bottom(a);
export const overlap = (a: Box, b: Box) => level(a, b) && a.x < right(b) && b.x < right(a);

export function boundsOf(nodes: FlowNode[]): Box {
  const boxes = nodes.map(boxOf);
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  return { x, y, width: Math.max(...boxes.map(right)) - x, height: Math.max(...boxes.map(bottom)) - y };
}

export function put(node: FlowNode, { x, y }: Point): void {
  const position = { x: Math.round(x) || 0, y: Math.round(y) || 0 };
  if (position.x !== node.position?.x || position.y !== node.position.y) node.position = position;
}

export function shift(node: FlowNode, dx: number, dy: number): void {
  const { x = 0, y = 0 } = node.position ?? {};
  put(node, { x: x + dx, y: y + dy });
}

/** Brings a loop's steps to the corner of its body, and says how far they were from it. */
export function hug(loop: Loop): Point {
  const { nodes } = loop.config.body;
  const { x, y } = nodes.length ? boundsOf(nodes) : BODY;
  for (const node of nodes) shift(node, BODY.x - x, BODY.y - y);
  return { x: x - BODY.x, y: y - BODY.y };
}

/** After a change in its body: wraps a loop round its steps, and pushes aside the neighbours that it grew towards. */
export function refit(flow: Graph, loop: Loop, was: Box, keep: 'steps' | 'centre'): void {
  const moved = hug(loop);
  if (keep === 'steps') shift(loop, moved.x, moved.y);
  else put(loop, { x: centre(was).x - boxOf(loop).width / 2, y: was.y });

  const now = boxOf(loop);
  for (const node of flow.nodes) {
    if (node.id === loop.id) continue;
    const box = boxOf(node);
    if (box.y >= bottom(was)) shift(node, 0, Math.max(0, bottom(now) - bottom(was)));
    else if (bottom(box) <= was.y) shift(node, 0, Math.min(0, now.y - was.y));
    else if (box.x >= right(was)) shift(node, Math.max(0, right(now) - right(was)), 0);
    else if (right(box) <= was.x) shift(node, Math.min(0, now.x - was.x), 0);
  }
}

/** The nearest box in a direction. One straight ahead is preferred to one off to the side. */
export function neighbour<Item extends Box>(items: Item[], from: Box, direction: Point): Item | undefined {
  const origin = centre(from);
  const distance = (item: Item) => {
    const [dx, dy] = [centre(item).x - origin.x, centre(item).y - origin.y];
    const ahead = dx * direction.x + dy * direction.y;
    return ahead > 8 ? ahead + (direction.x ? 4 * Math.abs(dy) : Math.abs(dx) / 3) : Infinity;
  };
  return items.filter((item) => distance(item) < Infinity).sort((a, b) => distance(a) - distance(b))[0];
}
