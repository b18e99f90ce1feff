<script setup lang="ts">
import { CirclePause, Play, Square, StepForward } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import { t } from '../../i18n.ts';
import { useAttempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import RequestList from '../inbox/RequestList.vue';
import type { RunState } from '../runs/run-state.ts';
import { isLive } from '../runs/status.ts';
import type { Trace } from './trace.ts';

/** In the order of a breakpoint's options. */
const CHOICES = { go: Play, step: StepForward, stop: Square };

const props = defineProps<{ run: RunState; trace: Trace }>();

const { once } = useAttempt();
const pauses = computed(() => props.trace.questions.value.filter(({ isPause }) => isPause));
const pause = computed(() => pauses.value.find(({ request }) => props.run.requests.some(({ id }) => id === request)));
const wasPaused = ref(false);
watch(pause, (now) => now && (wasPaused.value = true), { immediate: true });
// One of the flow's own is held back until the trace has said whether it is a breakpoint.
const others = computed(() =>
  props.run.requests.filter(({ id, branch, kind }) => {
    const known = props.trace.questions.value.find(({ request }) => request === id);
    return known ? !known.isPause : kind !== 'choice' || branch !== props.trace.place.branch;
  }),
);

function choose(position: number) {
  const request = props.run.requests.find(({ id }) => id === pause.value?.request);
  if (request)
    void once(() =>
      invoke('inbox.answer', { id: request.id, decision: 'answered', text: request.options?.[position] }),
    );
}
</script>

<template>
  <!-- It stays between two pauses, so that the focus stays on Next step. -->
  <section v-if="pause || (wasPaused && isLive(run) && !others.length)" class="card stack pause">
    <h2 class="cluster" role="status">
      <CirclePause v-if="pause" class="toned tone-warning" />
      <span class="truncate" :title="pause?.title">{{
        pause ? t('debug.pause.title', { name: pause.title }) : t('debug.pause.going')
      }}</span>
    </h2>
    <div class="cluster wrap">
      <AppButton
        v-for="(icon, choice, position) in CHOICES"
        :key="choice"
        compact
        :primary="choice === 'go'"
        :icon
        :aria-disabled="!pause"
        @click="choose(position)"
        >{{ t(`debug.pause.${choice}`) }}</AppButton
      >
    </div>
  </section>
  <RequestList v-if="others.length" :requests="others" :first="1" in-run />
</template>

<style scoped>
.pause {
  --gap: 10px;
  padding: 12px;
}
h2 {
  font-size: inherit;
}
.wrap {
  gap: 6px;
}
</style>
