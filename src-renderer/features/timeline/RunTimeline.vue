<script setup lang="ts">
import { computed, reactive, ref } from 'vue';
import { n, t } from '../../i18n.ts';
import { useClock } from '../../shared/clock.ts';
import PageSection from '../../shared/components/PageSection.vue';
import PageTurner from '../../shared/components/PageTurner.vue';
import SegmentedChoice from '../../shared/components/SegmentedChoice.vue';
import { isFlowStep, useRefusals } from '../debug/answers.ts';
import { useRunControls } from '../runs/controls.ts';
import type { RunState } from '../runs/run-state.ts';
import { isLive } from '../runs/status.ts';
import { useDrafts } from './drafts.ts';
import LaneDetail from './LaneDetail.vue';
import LaneRow from './LaneRow.vue';
import { axisOf, laneState, lanesOf } from './lanes.ts';

const PAGE = 40;
const FILTERS = ['all', 'going', 'trouble'] as const;

const props = defineProps<{ run: RunState }>();

const now = useClock();
const controls = useRunControls(props.run.id);
const draftOf = useDrafts(props.run.id);

const branches = computed(() => props.run.branches);
const lanes = computed(() => {
  const all = lanesOf(branches.value);
  return {
    all,
    going: all.filter(({ view }) => view.status === 'running'),
    trouble: all.filter(({ view }) => view.status === 'failed' || view.status === 'cancelled'),
  };
});
const filter = ref<(typeof FILTERS)[number]>('all');
const page = ref(0);
const shown = computed(() => lanes.value[filter.value].slice(page.value * PAGE, (page.value + 1) * PAGE));
const refusalOf = useRefusals(
  () => props.run,
  () => shown.value.map(({ view }) => view),
);

// A lone branch at work opens by itself, until there are lanes or a result to look at instead.
const opened = reactive(new Map<string, boolean>());
const isOpen = (id: string) => opened.get(id) ?? (isLive(props.run) && branches.value.size === 1);

const end = computed(() =>
  lanes.value.all.reduce(
    (latest, { view }) => Math.max(latest, view.endedAt ?? view.startedAt),
    isLive(props.run) ? now.value : 0,
  ),
);
const axis = computed(() => axisOf(branches.value.values(), branches.value.get('root')?.startedAt ?? 0, end.value));
</script>

<template>
  <PageSection :title="t('timeline.title')">
    <template #actions>
      <SegmentedChoice
        v-if="lanes.all.length > PAGE"
        v-model="filter"
        :label="t('timeline.filter.label')"
        :options="
          FILTERS.map((value) => ({ value, label: t(`timeline.filter.${value}`, { n: n(lanes[value].length) }) }))
        "
        @update:model-value="page = 0"
      />
      <span v-else-if="axis.shortened" class="small muted">{{ t('timeline.shortened') }}</span>
    </template>
    <ul class="card rows">
      <li v-for="{ view, ...lane } in shown" :key="view.id" :aria-label="view.title">
        <LaneRow
          v-bind="lane"
          :view
          :state="laneState(view, run)"
          :draft="draftOf(view)"
          :is-step="isFlowStep(view, run)"
          :refusal="refusalOf(view)"
          :from="axis.place(view.startedAt)"
          :to="axis.place(view.endedAt ?? end)"
          :until="view.endedAt ?? (isLive(run) ? end : undefined)"
          :open="isOpen(view.id)"
          @toggle="opened.set(view.id, !isOpen(view.id))"
          @stop="controls.stop(view.id)"
        />
        <LaneDetail
          v-if="isOpen(view.id)"
          :run
          :view
          :draft="draftOf(view)"
          :refusal="refusalOf(view)"
          @click="opened.set(view.id, true)"
        />
      </li>
      <li v-if="!shown.length" class="row muted">{{ t('timeline.noneLeft') }}</li>
    </ul>
    <PageTurner v-model="page" :size="PAGE" :total="lanes[filter].length" />
  </PageSection>
</template>
