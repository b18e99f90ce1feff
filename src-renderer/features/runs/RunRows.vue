<script setup lang="ts">
import type { RunSummary } from '../../../src-main/api/types.ts';
import { useClock } from '../../shared/clock.ts';
import { ago, cost, excerpt, moment } from '../../shared/format.ts';
import { pageOfRun } from '../../shared/routes.ts';
import StateTag from './StateTag.vue';
import { isUnfinished, stateOf } from './status.ts';

defineProps<{ runs: RunSummary[] }>();
const now = useClock();
</script>

<template>
  <ul class="card rows">
    <li v-for="run in runs" :key="run.id">
      <RouterLink :to="pageOfRun(run)" class="row" data-row>
        <span class="grow">
          <strong class="truncate">{{ run.title }}</strong>
          <span class="truncate small muted">{{
            excerpt(run.status === 'completed' ? run.summary || run.input : run.input || run.summary)
          }}</span>
        </span>
        <StateTag :state="stateOf(run)" />
        <span class="small muted figure cell">{{
          isUnfinished(run) && !run.usage.requests ? '' : cost(run.usage)
        }}</span>
        <span class="small muted figure cell" :title="moment(run.createdAt)">{{ ago(run.createdAt, now) }}</span>
      </RouterLink>
    </li>
  </ul>
</template>

<style scoped>
.row {
  min-height: 58px;
}
.cell {
  min-width: 76px;
  text-align: end;
}
</style>
