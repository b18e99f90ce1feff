<script setup lang="ts">
import { CircleCheck, CircleHelp, CircleX, LoaderCircle } from '@lucide/vue';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../i18n.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import { baseName, cost, duration, moment } from '../../shared/format.ts';
import { runRoute } from '../../shared/routes.ts';
import { useModelsStore } from '../models/store.ts';
import type { Report } from './expectations.ts';

const LOOKS = {
  passed: { icon: CircleCheck, tone: 'tone-success' },
  failed: { icon: CircleX, tone: 'tone-danger' },
  undecided: { icon: CircleHelp, tone: 'tone-warning' },
};
const TONES = { better: 'success', worse: 'danger', mixed: 'warning', same: 'neutral', unclear: 'warning' } as const;

const props = defineProps<{ report: Report }>();
defineEmits<{ stop: [] }>();

const models = useModelsStore();
const isProposal = computed(() => props.report.sides.some(({ kind }) => kind === 'proposal'));
const labels = computed(() =>
  props.report.sides.map(({ kind, at = 0, path = '', model }, _, sides) => {
    if (isProposal.value && kind === 'present') return t('skill-tests.proposal.before');
    const version = kind === 'path' ? baseName(path) : t(`skill-tests.results.sides.${kind}`, { when: moment(at) });
    const name = model && models.nameOf(model);
    const byModel = sides.length > 1 && sides.every((side) => side.kind === 'present');
    return byModel ? (name ?? t('skill-tests.run.usual')) : [version, name].filter(Boolean).join(', ');
  }),
);
const rows = computed(() =>
  Array.from(
    Map.groupBy(props.report.trials, (trial) => trial.case),
    ([id, trials]) => ({
      id,
      name: trials[0]?.name,
      cells: props.report.sides.map((_, index) => {
        const own = trials.filter(({ side }) => side === index);
        return { trials: own, reasons: new Set(own.flatMap(({ reasons }) => reasons)) };
      }),
    }),
  ),
);
const progress = computed(() => ({ done: props.report.trials.length, planned: props.report.planned }));
</script>

<template>
  <div v-if="report.status === 'running'" class="card padded cluster" role="status">
    <LoaderCircle class="spin" />
    <span class="grow truncate">{{ report.current?.name ?? t('skill-tests.results.running') }}</span>
    <span class="small muted figure">{{ t('skill-tests.results.progress', progress) }}</span>
    <AppButton compact @click="$emit('stop')">{{ t('runs.stop') }}</AppButton>
  </div>
  <AppCallout
    v-else-if="report.status === 'stopped'"
    tone="warning"
    :title="t('skill-tests.results.stopped', progress)"
    :text="report.note"
  />
  <AppCallout
    v-else-if="report.verdict"
    :tone="TONES[report.verdict]"
    :title="t(`skill-tests.${isProposal ? 'proposal' : 'verdicts'}.${report.verdict}`, { second: labels[1] })"
  />
  <AppCallout
    v-else-if="!report.isStale && report.sides[0]?.passRate === 1"
    tone="success"
    :title="t('skill-tests.results.allPassed')"
  />

  <div v-if="rows.length > 0" class="card">
    <table>
      <thead>
        <tr class="small muted">
          <th scope="col">{{ t('skill-tests.results.test') }}</th>
          <th v-for="(label, index) in labels" :key="index" scope="col">{{ label }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="row in rows" :key="row.id">
          <th scope="row">{{ row.name }}</th>
          <td v-for="({ trials, reasons }, side) in row.cells" :key="side">
            <div class="cluster wrap trials">
              <component
                :is="runId ? RouterLink : 'span'"
                v-for="({ status, runId, name }, index) in trials"
                :key="index"
                class="tag"
                :class="LOOKS[status].tone"
                :to="runId && runRoute(runId)"
                :title="
                  runId && t('skill-tests.results.open', { status: t(`skill-tests.results.status.${status}`), name })
                "
              >
                <component :is="LOOKS[status].icon" />{{ t(`skill-tests.results.status.${status}`) }}
              </component>
              <span v-if="trials.length === 0 && report.status !== 'running'" class="small muted">
                {{ t('skill-tests.results.notRun') }}
              </span>
            </div>
            <p v-for="reason in reasons" :key="reason" class="small muted">{{ reason }}</p>
          </td>
        </tr>
      </tbody>
      <tfoot>
        <tr v-for="sum in ['passed', 'cost', 'time']" :key="sum">
          <th scope="row" class="muted">{{ t(`skill-tests.results.${sum}`) }}</th>
          <td v-for="({ passed, total, costUsd, durationMs }, index) in report.sides" :key="index" class="figure">
            <strong v-if="sum === 'passed'">{{ t('skill-tests.results.of', { passed, total }) }}</strong>
            <template v-else-if="durationMs === 0">–</template>
            <template v-else-if="sum === 'cost'">{{ cost({ costUsd, estimated: report.estimated }) }}</template>
            <template v-else>{{ duration(durationMs) }}</template>
          </td>
        </tr>
      </tfoot>
    </table>
  </div>
</template>

<style scoped>
table {
  width: 100%;
  border-collapse: collapse;
  table-layout: fixed;
}
th,
td {
  padding: 9px 14px;
  font-weight: inherit;
  text-align: start;
  vertical-align: top;
  overflow-wrap: anywhere;
}
thead th:first-child {
  width: 30%;
}
tbody tr,
tfoot {
  border-top: 1px solid var(--line);
}
tfoot tr + tr > * {
  padding-top: 0;
}
.trials {
  gap: 4px;
}
a.tag:hover {
  text-decoration: underline;
}
td p {
  margin-top: 4px;
}
</style>
