<script setup lang="ts">
import { computed } from 'vue';
import { n, t } from '../../i18n.ts';
import { money } from '../../shared/format.ts';
import type { RunState } from '../runs/run-state.ts';
import { tallyWords } from './trace.ts';

const MOST_BARS = 4;
const PARTS = { done: 'tone-success', failed: 'tone-danger', rejected: 'tone-neutral' } as const;

const props = defineProps<{ run: RunState; /** Only this branch's. */ branch?: string }>();

const loops = computed(() => {
  const all = [...props.run.branches.values()].flatMap(({ id, parent, title, status, progress }) => {
    if (!progress?.loop?.tally.total || id !== (props.branch ?? id)) return [];
    const { name, tally, estimateUsd } = progress.loop;
    const isGoing = status === 'running' && tally.done + tally.failed + tally.rejected < tally.total;
    const estimate =
      isGoing && estimateUsd && t('debug.tally.estimate', { amount: money(estimateUsd), total: n(tally.total) });
    return { id, name: parent ? `${title}: ${name}` : name, tally, isGoing, estimate };
  });
  return all.toSorted((a, b) => Number(b.isGoing) - Number(a.isGoing)).slice(0, MOST_BARS);
});
</script>

<template>
  <div v-if="loops.length" class="card rows">
    <div v-for="{ id, name, tally, estimate } in loops" :key="id" class="stack loop">
      <p class="cluster wrap">
        <strong class="figure">{{ tallyWords(tally) }}</strong>
        <span class="grow truncate small muted">{{ name }}</span>
        <span v-if="estimate" class="small muted figure">{{ estimate }}</span>
      </p>
      <div
        class="bar"
        role="progressbar"
        :aria-label="name"
        :aria-valuemax="tally.total"
        :aria-valuenow="tally.done + tally.failed + tally.rejected"
        :aria-valuetext="tallyWords(tally)"
      >
        <template v-for="(tone, part) in PARTS" :key="part">
          <span v-if="tally[part]" :class="tone" :style="{ width: `${(tally[part] / tally.total) * 100}%` }" />
        </template>
      </div>
    </div>
  </div>
</template>

<style scoped>
.loop {
  --gap: 8px;
  padding: 11px 14px 14px;
}
.wrap {
  row-gap: 0;
}
.bar {
  display: flex;
  height: 8px;
  border-radius: 4px;
  background: var(--hover);
  overflow: hidden;
}
.bar > span {
  min-width: 4px;
  background: var(--tone);
}
</style>
