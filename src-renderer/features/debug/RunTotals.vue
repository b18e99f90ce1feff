<script setup lang="ts">
import { computed } from 'vue';
import type { BranchView } from '../../../src-main/api/types.ts';
import { n, t } from '../../i18n.ts';
import { useClock } from '../../shared/clock.ts';
import { cost, duration } from '../../shared/format.ts';
import type { RunState } from '../runs/run-state.ts';
import { isLive } from '../runs/status.ts';

const props = defineProps<{ run: RunState; view: BranchView }>();

const now = useClock();
const totals = computed(() => {
  const { run, view } = props;
  const usages = view.parent
    ? [...run.branches.values()].flatMap(({ id, usage }) => (`${id}.`.startsWith(`${view.id}.`) ? usage : []))
    : [run.usage];
  const sum = (part: 'requests' | 'totalTokens' | 'costUsd') => usages.reduce((all, usage) => all + usage[part], 0);
  const until = view.endedAt ?? (isLive(run) ? now.value : undefined);
  return {
    time: until === undefined ? '–' : duration(until - view.startedAt),
    calls: n(sum('requests')),
    tokens: n(sum('totalTokens')),
    cost: cost({ costUsd: sum('costUsd'), estimated: usages.some(({ estimated }) => estimated) }),
  };
});
</script>

<template>
  <dl class="totals">
    <div v-for="(value, name) in totals" :key="name">
      <dt class="small muted figure">{{ t(`debug.panel.${name}`) }}</dt>
      <dd class="figure">{{ value }}</dd>
    </div>
  </dl>
</template>

<style scoped>
.totals {
  display: flex;
  flex-wrap: wrap;
  justify-content: space-between;
  gap: 4px 12px;
  margin: 0;
  line-height: 1.35;
}
dd {
  margin: 0;
  font-weight: 560;
}
</style>
