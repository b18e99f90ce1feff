<script setup lang="ts">
import { ChevronRight } from '@lucide/vue';
import type { BranchView, Draft } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import AppButton from '../../shared/components/AppButton.vue';
import { cost, duration } from '../../shared/format.ts';
import { flowWords } from '../debug/answers.ts';
import StateIcon from '../runs/StateIcon.vue';
import { LOOKS, type State } from '../runs/status.ts';
import { activityWords } from './words.ts';

defineProps<{
  view: BranchView;
  state: State;
  depth: number;
  background: boolean;
  namesake: boolean;
  draft?: Draft;
  /** It is a step of a flow, and where its answer was not accepted, why. */
  isStep: boolean;
  refusal?: string;
  /** Its place on the shared axis, from 0 to 1. */
  from: number;
  to: number;
  /** When it ended, or the time now. Unknown for an interrupted branch. */
  until?: number;
  open: boolean;
}>();
defineEmits<{ toggle: []; stop: [] }>();
</script>

<template>
  <div class="lane" :class="LOOKS[state].tone">
    <button
      type="button"
      class="cluster name"
      :style="{ '--depth': depth }"
      :aria-expanded="open"
      data-row
      @click="$emit('toggle')"
    >
      <ChevronRight class="muted chevron" :class="{ open }" />
      <StateIcon :state />
      <span class="grow">
        <span class="cluster">
          <strong class="truncate">{{ view.title }}</strong>
          <span v-if="namesake" class="grow truncate small muted">{{ view.input }}</span>
        </span>
        <span class="unseen">{{ t(`runs.status.${state}`) }}</span>
        <span class="cluster">
          <span v-if="view.reused" class="tag tone-neutral" :title="t('timeline.reusedHint')">{{
            t('timeline.reused')
          }}</span>
          <span v-if="refusal" class="tag tone-warning">{{ t('debug.sentBack') }}</span>
          <span v-if="background" class="tag tone-accent">{{ t('timeline.background') }}</span><span
            class="truncate small"
            :class="state === 'waiting' || state === 'failed' ? 'toned' : 'muted'"
          >
            {{ refusal ?? flowWords(view, state, isStep) ?? activityWords(view, state, draft) }}
          </span></span
        >
      </span>
    </button>
    <div class="track">
      <div class="bar" :class="state" :style="{ '--from': from, '--to': to }" />
    </div>
    <span class="small muted figure cell">{{
      until === undefined || view.reused ? '' : duration(until - view.startedAt)
    }}</span>
    <AppButton
      v-if="background"
      class="stop"
      compact
      :aria-label="t('timeline.stopNamed', { title: view.title })"
      @click="$emit('stop')"
    >
      {{ t('runs.stop') }}
    </AppButton>
    <span v-else class="small muted figure cell">{{
      view.status === 'running' && !view.usage.requests ? '' : cost(view.usage)
    }}</span>
  </div>
</template>

<style scoped>
.lane {
  position: relative;
  display: grid;
  grid-template-columns: minmax(0, 1fr) 28% 52px 88px;
  align-items: center;
  gap: 10px;
  padding: 7px 14px 7px 10px;
  line-height: 1.4;
}
.lane:hover {
  background: var(--hover);
}
.name {
  padding-inline-start: calc(min(var(--depth), 5) * 20px);
  outline: none;
}
/* The whole lane is this button's target. */
.name::after {
  content: '';
  position: absolute;
  inset: 0;
  border-radius: 10px;
}
.name:focus-visible::after {
  outline: 2px solid var(--focus);
  outline-offset: -2px;
}
.tag {
  padding-block: 0;
}
.chevron {
  width: 14px;
  margin-inline-end: -3px;
  transition: rotate 0.1s;
}
.open {
  rotate: 90deg;
}
.track {
  height: 8px;
  border-radius: 4px;
  background: var(--hover);
}
.bar {
  width: max(8px, (var(--to) - var(--from)) * 100%);
  height: 100%;
  margin-inline-start: min(var(--from) * 100%, 100% - 8px);
  border-radius: inherit;
  background: color-mix(in srgb, var(--tone) 75%, transparent);
}
.bar.waiting,
.bar.interrupted {
  background: light-dark(#e9a23b, #d9a145);
}
.bar.running {
  background: var(--focus);
}
.bar.completed {
  background: color-mix(in srgb, var(--focus) 62%, transparent);
}
.cell {
  text-align: end;
}
.stop {
  position: relative;
  justify-self: end;
}
</style>
