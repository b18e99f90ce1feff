<script setup lang="ts">
import { CircleAlert } from '@lucide/vue';
import { KIND_ICONS } from '../library/kinds.ts';
import type { Branching } from './topology.ts';

defineProps<{ step: Branching }>();
</script>

<template>
  <div class="step" :class="{ holds: step.stages.length > 0 }">
    <div class="node card cluster" :class="step.node.kind" :title="step.node.file">
      <span
        class="tile"
        :class="{ agent: 'tone-accent', missing: 'tone-danger' }[step.node.kind as string] ?? 'tone-neutral'"
      >
        <component :is="step.node.kind === 'missing' ? CircleAlert : KIND_ICONS[step.node.kind]" />
      </span>
      <span class="grow">
        <strong class="truncate">{{ step.node.title }}</strong>
        <span class="muted kind">
          {{ step.again ? $t('editor.topology.again') : $t(`editor.topology.kinds.${step.node.kind}`) }}
        </span>
      </span>
    </div>
    <ol v-if="step.stages.length > 0">
      <li v-for="(stage, index) in step.stages" :key="index">
        <div class="stage" :class="{ together: stage.length > 1 }">
          <span v-if="stage.length > 1" class="caption muted">{{ $t('editor.topology.together') }}</span>
          <TopologyStep v-for="(child, place) in stage" :key="place" :step="child" />
        </div>
      </li>
    </ol>
  </div>
</template>

<style scoped>
.step,
li {
  display: flex;
  flex-direction: column;
  align-items: center;
  max-width: 100%;
}
.stage > .holds {
  padding: 10px;
  border-radius: var(--radius-large);
  background: var(--hover);
}
.node {
  max-width: min(230px, 100%);
  padding: 6px 12px 6px 7px;
  font-size: 12.5px;
  line-height: 1.3;
}
.node.missing {
  border: 1px dashed var(--danger);
}
.tile {
  width: 28px;
  height: 28px;
}
.kind,
.caption {
  font-size: 11.5px;
}
ol {
  max-width: 100%;
  padding: 0;
  list-style: none;
}
li::before {
  width: 9px;
  height: 20px;
  background: var(--line-strong);
  clip-path: polygon(4px 0, 5px 0, 5px 14px, 9px 14px, 50% 100%, 0 14px, 4px 14px);
  content: '';
}
.stage {
  display: flex;
  flex-wrap: wrap;
  align-items: flex-start;
  justify-content: center;
  gap: 6px 8px;
  max-width: 100%;
}
.together {
  position: relative;
  padding: 26px 10px 10px;
  border: 1px dashed var(--line-strong);
  border-radius: var(--radius-large);
}
.caption {
  position: absolute;
  top: 4px;
}
</style>
