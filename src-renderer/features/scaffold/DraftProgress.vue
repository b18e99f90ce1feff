<script setup lang="ts">
import { Circle } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../i18n.ts';
import StateIcon from '../runs/StateIcon.vue';
import type { State } from '../runs/status.ts';
import type { Stage } from './types.ts';

const props = defineProps<{ stages: Stage[]; failed: Stage[]; state: State }>();

const rows = computed(() => {
  const { stages, failed, state } = props;
  const endOf = (stage: Stage): State => (failed.includes(stage) ? 'failed' : 'completed');
  const planned: Stage[] = stages.includes('revise') ? ['revise', 'check'] : ['gather', 'design', 'write', 'check'];
  return [...new Set([...planned, ...stages])].map((stage) => ({
    stage,
    state: stage === stages.at(-1) ? state : stages.includes(stage) ? endOf(stage) : undefined,
  }));
});
</script>

<template>
  <ol class="card stack" :aria-label="t('scaffold.progress.title')">
    <li
      v-for="row in rows"
      :key="row.stage"
      class="cluster"
      :class="{ muted: !row.state }"
      :aria-current="row.stage === stages.at(-1) ? 'step' : undefined"
    >
      <StateIcon v-if="row.state" :state="row.state" />
      <Circle v-else class="ahead" />
      {{ t(`scaffold.progress.${row.stage}`) }}
    </li>
  </ol>
</template>

<style scoped>
ol {
  margin: 0;
  padding: 16px 18px;
}
li {
  gap: 10px;
}
[aria-current] {
  font-weight: 560;
}
.ahead {
  color: var(--line-strong);
}
</style>
