<script setup lang="ts">
import '@vue-flow/core/dist/style.css';
import { Maximize, ZoomIn, ZoomOut } from '@lucide/vue';
import { type GraphNode, useVueFlow, VueFlow } from '@vue-flow/core';
import { markRaw, nextTick, provide, useId, useTemplateRef, watch } from 'vue';
import type { Graph, NodeType } from '../../../../src-main/api/types.ts';
import { t } from '../../../i18n.ts';
import AppButton from '../../../shared/components/AppButton.vue';
import type { Spot } from '../model/edits.ts';
import { boundsOf, boxOf, neighbour, type Point, STEP } from '../model/geometry.ts';
import { DRAGGED_STEP } from '../words.ts';
import { drawingOf, type StepMark, SURFACE } from './drawing.ts';
import StepNode from './StepNode.vue';
import { boxOnCanvas, bringIntoView, showBeginning, under } from './viewport.ts';
import WayEdge from './WayEdge.vue';

const props = defineProps<{
  /** As `placed` gives it. It is never changed here: edits are told as events. */
  flow: Graph;
  readonly?: boolean;
  /** By step id. */
  marks?: Record<string, StepMark | undefined>;
}>();
const selected = defineModel<string[]>('selected', { default: () => [] });
const emit = defineEmits<{
  open: [id: string];
  move: [moves: { id: string; position: Point }[], topic?: string];
  connect: [source: string, handle: string, target: string];
  disconnect: [key: string];
  /** A step is wanted here; `point` is where on the screen to offer the choice. */
  add: [spot: Spot, point: Point];
  /** From the palette. `onto` is the step that it was let go over. */
  drop: [type: NodeType, spot: Spot, onto?: string];
}>();

const NUDGE = 16;
const ARROWS: Record<string, Point> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};
const nodeTypes = markRaw({ step: StepNode }) as never;
const edgeTypes = markRaw({ way: WayEdge }) as never;

const id = useId();
const store = useVueFlow(id);
const surface = useTemplateRef('surface');
const pointOf = ({ clientX, clientY }: MouseEvent): Point => ({ x: clientX, y: clientY });

provide(SURFACE, {
  id,
  readonly: () => props.readonly,
  markOf: (step) => props.marks?.[step],
  add: (spot, event) => emit('add', spot, pointOf(event)),
  disconnect: (key) => emit('disconnect', key),
});

/** Handing Vue Flow new lists makes it draw everything again, so it is told only of what changed. */
function draw() {
  const { nodes, edges } = drawingOf(props.flow, (step) => store.findNode(step)?.data);
  const isKnown = (node: (typeof nodes)[number]) => store.findNode(node.id)?.data;
  if (nodes.length !== store.nodes.value.length || !nodes.every(isKnown)) store.setNodes(nodes);
  for (const { position, ...rest } of nodes) {
    Object.assign(Object.assign(store.findNode(rest.id) as GraphNode, rest).position, position);
  }
  const wanted = new Set(edges.map((edge) => edge.id));
  const kept = store.edges.value.filter((edge) => wanted.has(edge.id));
  if (kept.length < store.edges.value.length) store.edges.value = kept;
  const added = edges.filter((edge) => !store.findEdge(edge.id));
  if (added.length) store.addEdges(added);
}

const selectedHere = () => store.getSelectedNodes.value.map((node) => node.id);

function select(ids: string[]) {
  if (ids.join() === selectedHere().join()) return;
  const chosen = new Set(ids);
  for (const node of store.nodes.value) node.selected = chosen.has(node.id);
  for (const edge of store.getSelectedEdges.value) edge.selected = false;
  store.nodesSelectionActive.value = false;
  if (ids.length < store.nodes.value.length) reveal(ids[0]);
}

// One watcher, since a new step must be drawn before it can be selected.
watch(
  [() => props.flow, selected],
  ([flow, ids], [drawn, shown]) => {
    if (flow !== drawn) draw();
    if (ids !== shown) select(ids);
  },
  { immediate: true },
);
watch(
  () => JSON.stringify(selectedHere()),
  () => (selected.value = selectedHere()),
);

function reveal(step?: string) {
  const node = store.findNode(step);
  if (node && store.dimensions.value.width) bringIntoView(store, boxOnCanvas(store, node));
}

function frame() {
  const { nodes } = props.flow;
  const first = nodes.find(({ type }) => type === 'start') ?? nodes[0];
  if (first) showBeginning(store, boundsOf(nodes), boxOf(first));
}
store.onInit(frame);

/** A step whose loop moves too has not moved within it. */
function moved(nodes: GraphNode[], by: Point = { x: 0, y: 0 }) {
  const outermost = nodes.filter(({ parentNode }) => !nodes.some((node) => node.id === parentNode));
  return outermost.map(({ id, position }) => ({ id, position: { x: position.x + by.x, y: position.y + by.y } }));
}
store.onNodeDragStop(({ nodes }) => emit('move', moved(nodes)));
store.onSelectionDragStop(({ nodes }) => emit('move', moved(nodes)));
store.onNodeDoubleClick(({ node }) => emit('open', node.id));

// A line may be let go anywhere on a step, and where there is none, one is offered.
let dragged: { from: string; handle: string } | undefined;
store.onConnectStart(({ nodeId = '', handleId }) => (dragged = { from: nodeId, handle: handleId ?? 'out' }));
store.onConnectEnd((event) => {
  if (!dragged || !(event instanceof MouseEvent) || !surface.value?.contains(event.target as Node)) return;
  const { from, handle } = dragged;
  const { step, spot } = under(store, pointOf(event));
  const loop = store.findNode(from)?.parentNode;
  if (step === from) return;
  if (step && step !== loop) emit('connect', from, handle, step);
  else if (handle !== 'retry') emit('add', { from, handle, at: step === loop ? spot.at : undefined }, pointOf(event));
});

function onDragOver(event: DragEvent) {
  if (!props.readonly && event.dataTransfer?.types.includes(DRAGGED_STEP)) event.preventDefault();
}

function onDrop(event: DragEvent) {
  const type = event.dataTransfer?.getData(DRAGGED_STEP) as NodeType | undefined;
  const { step, spot } = under(store, pointOf(event));
  if (type) emit('drop', type, spot, spot.loop || spot.from ? undefined : step);
}

function onKey(event: KeyboardEvent) {
  const [direction, chosen] = [ARROWS[event.key], store.getSelectedNodes.value];
  if (event.key === 'Enter' && chosen[0]) emit('open', chosen[0].id);
  else if (event.key === 'Escape') selected.value = [];
  else if (!direction) return;
  else if (!event.shiftKey) {
    // A loop is reached by its heading, so that the steps in it come after it.
    const heads = store.nodes.value.map((node) => ({ ...boxOnCanvas(store, node), height: STEP.height, id: node.id }));
    const from = heads.find((head) => head.id === chosen[0]?.id);
    const next = from ? neighbour(heads, from, direction) : heads[0];
    if (next) selected.value = [next.id];
  } else if (!props.readonly) emit('move', moved(chosen, { x: direction.x * NUDGE, y: direction.y * NUDGE }), 'nudge');
  event.preventDefault();
}

const focus = () => surface.value?.focus({ preventScroll: true });

defineExpose({
  focus,
  reveal,
  frame: () => nextTick(frame),
  selectedEdges: () => store.getSelectedEdges.value.map((edge) => edge.id),
  /** The foot of a step on the screen, or the middle of the canvas. */
  pointAt(step?: string): Point {
    const box = (document.getElementById(`${id}-${step}`) ?? surface.value)?.getBoundingClientRect() ?? new DOMRect();
    return { x: box.x + box.width / 2, y: step ? box.bottom : box.y + box.height / 3 };
  },
});
</script>

<template>
  <div class="flow-canvas">
    <div
      ref="surface"
      class="surface"
      role="application"
      tabindex="0"
      :aria-label="t('flows.canvas.label')"
      :aria-activedescendant="selected[0] && `${id}-${selected[0]}`"
      @pointerdown.capture="focus"
      @keydown="onKey"
      @dragover="onDragOver"
      @drop="onDrop"
    >
      <VueFlow
        :id
        :node-types
        :edge-types
        :nodes-draggable="!readonly"
        :nodes-connectable="!readonly"
        :nodes-focusable="false"
        :edges-focusable="false"
        :elevate-nodes-on-select="false"
        :connect-on-click="false"
        :zoom-on-double-click="false"
        :delete-key-code="null"
        :pan-activation-key-code="null"
        :node-drag-threshold="3"
        :min-zoom="0.05"
        :max-zoom="1.5"
        :pan-on-scroll-speed="1"
        pan-on-scroll
        disable-keyboard-a11y
      />
    </div>
    <div class="card cluster zoom">
      <AppButton quiet compact :icon="ZoomOut" :label="t('flows.canvas.zoomOut')" @click="store.zoomOut()" />
      <AppButton quiet compact :icon="ZoomIn" :label="t('flows.canvas.zoomIn')" @click="store.zoomIn()" />
      <AppButton
        quiet
        compact
        :icon="Maximize"
        :label="t('flows.canvas.fit')"
        @click="store.fitView({ maxZoom: 1, padding: 0.2 })"
      />
    </div>
  </div>
</template>

<style>
.flow-canvas {
  --wire: light-dark(#9a9aa8, #6b6b78);
  position: relative;
  min-width: 0;
  background: var(--sunken);

  .surface {
    position: absolute;
    inset: 0;
    contain: strict;

    &:focus-visible {
      outline-offset: -2px;
    }
    &[aria-activedescendant] {
      outline: 0;
    }
  }
  .zoom {
    position: absolute;
    inset: auto 10px 10px auto;
    gap: 0;
    padding: 2px;
  }
  .vue-flow__connection-path {
    stroke: var(--focus);
    stroke-width: 2;
  }
  .vue-flow__selection,
  .vue-flow__nodesselection-rect {
    border: 1px solid var(--focus);
    border-radius: 4px;
    background: color-mix(in srgb, var(--focus) 8%, transparent);
  }
}
</style>
