<script setup lang="ts">
import { ChevronRight } from '@lucide/vue';
import { computed, ref } from 'vue';
import { d, n, t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import LoadState from '../../shared/components/LoadState.vue';
import PageSection from '../../shared/components/PageSection.vue';
import SegmentedChoice from '../../shared/components/SegmentedChoice.vue';
import ShowMore from '../../shared/components/ShowMore.vue';
import { cost } from '../../shared/format.ts';
import { useFirst } from '../../shared/lists.ts';
import { useLive } from '../../shared/live.ts';
import CapRow from './CapRow.vue';

const WAYS = ['day', 'skill'] as const;

const by = ref<(typeof WAYS)[number]>('day');
const opened = ref<string>();
const { data: days, fault, refresh } = useLive(() => invoke('spending.byDay', {}), { on: ['runs'] });

const entries = computed(() =>
  (days.value ?? []).flatMap(({ day, skills }) => skills.map((spent) => ({ ...spent, day }))),
);
type Entry = (typeof entries.value)[number];

const sumOf = (parts: Entry[]) => ({
  costUsd: parts.reduce((sum, { costUsd }) => sum + costUsd, 0),
  estimated: parts.some(({ estimated }) => estimated),
});
const nameOf = ({ day, title }: Entry, way: string) =>
  way === 'skill' ? title : d(new Date(day), { weekday: 'short', month: 'short', day: 'numeric', timeZone: 'UTC' });

const groups = computed(() => {
  const grouped = Map.groupBy(entries.value, (entry) => entry[by.value]);
  const all = Array.from(grouped, ([key, parts]) => ({
    key,
    name: nameOf(parts[0] as Entry, by.value),
    parts,
    ...sumOf(parts),
  }));
  return by.value === 'skill' ? all.sort((a, b) => b.costUsd - a.costUsd) : all;
});
const most = computed(() => groups.value.reduce((most, { costUsd }) => Math.max(most, costUsd), Number.EPSILON));
const { shown, next, more } = useFirst(() => groups.value, 7);
</script>

<template>
  <PageSection :title="t('automations.spending.title')" :hint="t('automations.spending.hint')">
    <template v-if="entries.length" #actions>
      <SegmentedChoice
        v-model="by"
        :label="t('automations.spending.group')"
        :options="WAYS.map((value) => ({ value, label: t(`automations.spending.by.${value}`) }))"
      />
    </template>
    <LoadState v-if="!days" :fault @retry="refresh" />
    <div v-else class="card rows">
      <p v-if="!entries.length" class="card-note">{{ t('automations.spending.none') }}</p>
      <div v-for="group in shown" :key="group.key">
        <button
          type="button"
          class="row"
          :aria-expanded="opened === group.key"
          @click="opened = opened === group.key ? undefined : group.key"
        >
          <ChevronRight class="muted" :class="{ open: opened === group.key }" />
          <span class="truncate name">{{ group.name }}</span>
          <span class="grow"><span class="bar" :style="{ width: `${(100 * group.costUsd) / most}%` }" /></span>
          <span class="figure amount">{{ cost(group) }}</span>
        </button>
        <p v-for="part in opened === group.key ? group.parts : []" :key="part.day + part.skill" class="row small part">
          <span class="grow truncate">{{ nameOf(part, by === 'day' ? 'skill' : 'day') }}</span>
          <span class="muted figure">{{ t('automations.spending.tokens', { tokens: n(part.totalTokens) }) }}</span>
          <span class="figure amount">{{ cost(part) }}</span>
        </p>
      </div>
      <div v-if="next" class="row"><ShowMore :count="next" @click="more" /></div>
      <p v-if="entries.length" class="row">
        <strong class="grow">{{ t('automations.spending.total') }}</strong>
        <strong class="figure">{{ cost(sumOf(entries)) }}</strong>
      </p>
      <CapRow />
    </div>
  </PageSection>
</template>

<style scoped>
.row {
  padding-inline: 16px;
}
.open {
  rotate: 90deg;
}
.name {
  width: 30%;
}
.bar {
  display: block;
  height: 6px;
  border-radius: 3px;
  background: var(--focus);
}
.amount {
  min-width: 96px;
  text-align: end;
}
.part {
  padding: 5px 16px 5px 44px;
}
</style>
