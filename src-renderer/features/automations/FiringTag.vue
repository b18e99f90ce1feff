<script setup lang="ts">
import { computed } from 'vue';
import { t } from '../../i18n.ts';
import StateTag from '../runs/StateTag.vue';
import type { Firing } from './words.ts';

const props = defineProps<{ firing: Firing }>();

/** A run that has ended is still at work here until its results are saved. */
const state = computed(() => {
  const { state, run } = props.firing;
  if (state !== 'running' && state !== 'queued') return state;
  if (run?.paused) return 'paused';
  return run?.status === 'waiting' || run?.status === 'interrupted' ? run.status : 'running';
});
</script>

<template>
  <span v-if="state === 'skipped'" class="tag tone-neutral">{{ t('automations.history.skipped') }}</span>
  <StateTag v-else :state />
</template>
