<script setup lang="ts">
import { ChevronRight, Workflow } from '@lucide/vue';
import { ref } from 'vue';
import type { BranchView } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import LoadState from '../../shared/components/LoadState.vue';
import ShowMore from '../../shared/components/ShowMore.vue';
import { useFirst } from '../../shared/lists.ts';
import { useLive } from '../../shared/live.ts';
import type { RunState } from '../runs/run-state.ts';
import StepInspector from './StepInspector.vue';
import { debugRoute, useTrace } from './trace.ts';

const props = defineProps<{ run: RunState; view: BranchView }>();

const trace = useTrace(
  () => props.run,
  () => props.view,
);
const { steps, fault, refresh } = trace;
const { data: pinned } = useLive(() => invoke('flows.pinned', trace.place));
const { shown, next, more } = useFirst(() => steps.value.filter(({ type }) => type !== 'start' && type !== 'end'), 30);
const opened = ref<string>();
</script>

<template>
  <LoadState v-if="!steps.length || fault" :fault @retry="refresh" />
  <ol v-if="shown.length" class="card rows" :aria-label="t('debug.steps')">
    <li v-for="step in shown" :key="step.key" :aria-label="step.name">
      <button
        type="button"
        class="row"
        :class="{ inner: step.loop }"
        :aria-expanded="opened === step.key"
        @click="opened = opened === step.key ? undefined : step.key"
      >
        <component
          :is="step.whole.icon"
          class="toned"
          :class="[`tone-${step.whole.tone}`, { spin: step.whole.busy }]"
        />
        <span class="truncate">{{ step.name }}</span>
        <span class="grow truncate small muted">{{ step.whole.words }}</span>
        <span class="small muted figure">{{ step.whole.time }}</span>
        <ChevronRight class="muted" :class="{ open: opened === step.key }" />
      </button>
      <StepInspector v-if="opened === step.key" class="inside" :run :view :trace :step :flow="pinned?.flow" />
    </li>
  </ol>
  <ShowMore :count="next" @click="more" />
  <AppButton
    v-if="pinned && !pinned.derived"
    class="start"
    compact
    :icon="Workflow"
    @click="$router.push(debugRoute(pinned.skill, run.id, view.id))"
    >{{ t('debug.onCanvas') }}</AppButton
  >
</template>

<style scoped>
ol {
  margin: 0;
  padding: 0;
  list-style: none;
}
.row {
  gap: 9px;
  padding-block: 6px;
}
.inner {
  padding-inline-start: 38px;
}
.open {
  rotate: 90deg;
}
.inside {
  padding: 6px 14px 14px 38px;
}
</style>
