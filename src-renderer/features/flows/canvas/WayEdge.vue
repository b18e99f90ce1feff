<script setup lang="ts">
import { getBezierPath, type GraphNode, Position } from '@vue-flow/core';
import { computed } from 'vue';
import type { Edge } from '../../../../src-main/api/types.ts';
import { t } from '../../../i18n.ts';
import { type StepData, useSurface } from './drawing.ts';

defineOptions({ inheritAttrs: false });
const props = defineProps<{
  id: string;
  data: Edge;
  selected?: boolean;
  sourceNode: GraphNode<StepData>;
  targetNode: GraphNode<StepData>;
  sourceX: number;
  sourceY: number;
  targetX: number;
  targetY: number;
}>();

const surface = useSurface();
const goesBack = computed(() => props.data.source_handle === 'retry');
const names = computed(() => ({ from: props.sourceNode.data.node.name, to: props.targetNode.data.node.name }));

const shape = computed(() => {
  const { sourceX, sourceY, targetX, targetY, targetNode } = props;
  if (!goesBack.value) {
    const [line, x, y] = getBezierPath({ sourceX, sourceY, targetX, targetY, targetPosition: Position.Top });
    return { line, x, y, head: `M${targetX - 4},${targetY - 1}l4,5l4,-5` };
  }
  // Round the outside, and into the side of the earlier step.
  const [x, y] = [targetX + targetNode.dimensions.width / 2, targetY + 35];
  const far = Math.max(sourceX, x) + 56;
  const line = `M${sourceX},${sourceY}C${far},${sourceY} ${far},${y} ${x},${y}`;
  return { line, x: (sourceX + x + 6 * far) / 8, y: (sourceY + y) / 2, head: `M${x + 6},${y - 4}l-5,4l5,4` };
});

const spot = () => ({ from: props.data.source, handle: props.data.source_handle, to: props.data.target });
</script>

<template>
  <g class="flow-way" :class="{ selected, back: goesBack }">
    <path class="line" :d="shape.line + shape.head" />
    <path class="reach" :d="shape.line" />
    <g v-if="!surface.readonly()" :transform="`translate(${shape.x} ${shape.y})`">
      <g
        v-if="!goesBack"
        role="button"
        :aria-label="t('flows.canvas.insert', names)"
        @click.stop="surface.add(spot(), $event)"
      >
        <circle r="9.5" />
        <path d="M-3.5,0h7M0,-3.5v7" />
      </g>
      <g
        v-if="selected"
        role="button"
        transform="translate(24 0)"
        :aria-label="t('flows.canvas.disconnect', names)"
        @click.stop="surface.disconnect(id)"
      >
        <circle r="9.5" />
        <path d="M-3,-3l6,6M3,-3l-6,6" />
      </g>
    </g>
  </g>
</template>

<style>
.flow-way {
  fill: none;
  stroke: var(--wire);
  stroke-width: 1.4;
  stroke-linecap: round;

  &.selected .line {
    stroke: var(--focus);
    stroke-width: 2;
  }
  &.back .line {
    stroke-dasharray: 4 4;
  }
  .reach {
    stroke: transparent;
    stroke-width: 18;
  }
  [role='button'] {
    stroke: var(--muted);
    stroke-width: 1;
    pointer-events: all;

    circle {
      fill: var(--raised);
      stroke: var(--line-strong);
    }
    &:hover {
      stroke: var(--on-accent);

      circle {
        fill: var(--accent);
        stroke: var(--accent);
      }
    }
  }
}
</style>
