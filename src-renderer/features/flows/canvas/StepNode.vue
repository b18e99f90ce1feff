<script setup lang="ts">
import { Plus } from '@lucide/vue';
import { Handle, Position, useVueFlow } from '@vue-flow/core';
import { computed, watch } from 'vue';
import { t } from '../../../i18n.ts';
import BreakpointDot from '../../debug/BreakpointDot.vue';
import { handleWords, STEP_ICONS, summaryOf } from '../words.ts';
import { type StepData, useSurface } from './drawing.ts';

defineOptions({ inheritAttrs: false });
const props = defineProps<{ id: string; data: StepData; selected: boolean }>();

const surface = useSurface();
const { updateNodeInternals } = useVueFlow();
const node = computed(() => props.data.node);
const mark = computed(() => surface.markOf(props.id));
const summary = computed(() => summaryOf(node.value));

const ways = computed(() => {
  const beneath = props.data.ways.filter(({ handle }) => handle !== 'retry');
  return props.data.ways.map((way) => {
    const isNamed = way.handle !== 'out' || beneath.length > 1;
    const left = way.handle === 'retry' ? undefined : `${((beneath.indexOf(way) + 0.5) / beneath.length) * 100}%`;
    return { ...way, left, words: isNamed ? handleWords(node.value, way.handle) : '' };
  });
});

// Edges are drawn to where the handles were last measured.
watch(
  () => ways.value.map(({ words }) => words).join(),
  () => updateNodeInternals([props.id]),
  { flush: 'post' },
);
</script>

<template>
  <div
    :id="`${surface.id}-${id}`"
    class="flow-step"
    :class="[mark && `marked tone-${mark.tone}`, { selected, loop: node.type === 'for' }]"
    role="group"
    :aria-label="node.name"
    :aria-description="[summary, mark?.title].filter(Boolean).join('. ')"
    :aria-current="selected || undefined"
  >
    <Handle v-if="node.type !== 'start'" type="target" :position="Position.Top" :connectable-start="false" />
    <div class="cluster head">
      <span class="tile" :class="node.type === 'start' || node.type === 'end' ? 'tone-neutral' : 'tone-accent'">
        <component :is="STEP_ICONS[node.type]" />
      </span>
      <span class="grow">
        <strong class="truncate">{{ node.name }}</strong>
        <span class="truncate small muted">{{ summary }}</span>
      </span>
    </div>
    <BreakpointDot :node />
    <span v-if="mark" class="tag figure mark" :title="mark.title">
      <component :is="mark.icon" v-if="mark.icon" :class="{ spin: mark.busy }" />{{ mark.text }}
    </span>
    <button
      v-if="node.type === 'for' && !node.config.body.nodes.length && !surface.readonly()"
      type="button"
      class="cluster small nodrag first"
      tabindex="-1"
      @click.stop="surface.add({ loop: id }, $event)"
    >
      <Plus />{{ t('flows.canvas.addInside') }}
    </button>
    <Handle
      v-for="{ handle, free, left, words } in ways"
      :id="handle"
      :key="handle"
      type="source"
      :position="left ? Position.Bottom : Position.Right"
      :class="{ named: words }"
      :style="{ left }"
    >
      {{ words }}
      <button
        v-if="free && left && !surface.readonly()"
        type="button"
        class="append"
        tabindex="-1"
        :aria-label="t(words ? 'flows.canvas.addOn' : 'flows.canvas.addAfter', { name: node.name, way: words })"
        @click.stop="surface.add({ from: id, handle }, $event)"
      >
        <Plus />
      </button>
    </Handle>
  </div>
</template>

<style>
.flow-step {
  height: 100%;
  border: 1px solid var(--line-strong);
  border-radius: var(--radius-large);
  background: var(--raised);

  &.loop {
    border-style: dashed;
    background: color-mix(in srgb, var(--accent-soft) 60%, var(--sunken));
  }
  &.marked {
    border-color: var(--tone);
  }
  &.selected {
    border-color: var(--focus);
    outline: 1.5px solid var(--focus);
  }
  .head {
    gap: 10px;
    height: 60px;
    padding: 0 12px;
    line-height: 1.35;
  }
  .mark {
    position: absolute;
    inset: -10px 10px auto auto;
    min-height: 20px;
    padding-inline: 6px;
    border: 1px solid var(--tone);
    background: linear-gradient(var(--tone-soft), var(--tone-soft)), var(--raised);
  }
  .first {
    justify-content: center;
    width: calc(100% - 48px);
    height: 46px;
    margin: 6px 24px;
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius);
    color: var(--accent-text);

    &:hover {
      background: var(--raised);
    }
  }
  .vue-flow__handle {
    width: 10px;
    height: 10px;
    border: 1px solid var(--wire);
    border-radius: 99px;
    background: var(--raised);

    &.target {
      visibility: hidden;
    }
    /* A larger place to take hold of. */
    &.source::before {
      content: '';
      position: absolute;
      inset: -8px;
    }
    &.connectable:hover {
      border-color: var(--focus);
      color: var(--accent-text);
    }
    &.named {
      width: auto;
      height: 18px;
      padding: 0 7px;
      border-color: var(--line-strong);
      color: var(--muted);
      font-size: 11px;
      font-weight: 540;
      line-height: 16px;
      white-space: nowrap;
    }
    &.vue-flow__handle-right {
      top: 30px;
      transform: translate(calc(100% - 10px), -50%);
    }
  }
  .append {
    position: absolute;
    top: calc(50% + 17px);
    left: calc(50% - 10px);
    display: grid;
    place-items: center;
    width: 20px;
    height: 20px;
    border: 1px solid var(--line-strong);
    border-radius: 50%;
    background: var(--raised);
    color: var(--muted);

    &:hover {
      border-color: var(--accent);
      background: var(--accent);
      color: var(--on-accent);
    }
    svg {
      width: 12px;
      height: 12px;
    }
  }
}
</style>
