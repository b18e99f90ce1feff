<script setup lang="ts">
import { computed } from 'vue';
import type { BranchView, Draft, OutputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import type { RunState } from '../runs/run-state.ts';
import JobOutput from '../timeline/JobOutput.vue';
import LaneDetail from '../timeline/LaneDetail.vue';
import { jobWords } from '../timeline/words.ts';
import ValueList from './ValueList.vue';

const props = defineProps<{
  run: RunState;
  view: BranchView;
  work: OutputOf<'flows.step'>['tries'][number];
  live: boolean;
  draftOf: (view: BranchView) => Draft | undefined;
}>();

const child = computed(() =>
  props.run.branches.values().find(({ parent, forkKey }) => forkKey === props.work.key && parent === props.view.id),
);
</script>

<template>
  <LaneDetail v-if="child" :key="child.id" class="branch" :run :view="child" :draft="draftOf(child)" in-step />
  <template v-else>
    <pre v-if="work.text" class="code bounded">{{ work.text }}</pre>
    <section v-if="work.given.length" class="stack tight" :aria-label="t('debug.step.given')">
      <h3 class="small">{{ t('debug.step.given') }}</h3>
      <ValueList :values="work.given" />
    </section>
    <template v-if="work.job">
      <template v-for="stream in ['stdout', 'stderr'] as const" :key="stream">
        <section v-if="work.job[stream]" class="stack tight" :aria-label="t(`debug.step.${stream}`)">
          <h3 class="small">{{ t(`debug.step.${stream}`) }}</h3>
          <pre class="code bounded" tabindex="0">{{ work.job[stream].trimEnd() }}</pre>
        </section>
      </template>
      <p v-if="work.job.exitCode !== 0" class="small muted">{{ jobWords(work.job) }}</p>
    </template>
    <JobOutput v-else-if="work.logs.length" :run-id="run.id" :logs="work.logs" :live />
  </template>
</template>

<style scoped>
.branch.detail {
  padding: 10px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
}
</style>
