<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { RunDetail } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import MarkdownText from '../../shared/components/MarkdownText.vue';
import PageSection from '../../shared/components/PageSection.vue';
import { cost, moment } from '../../shared/format.ts';
import { runRoute } from '../../shared/routes.ts';
import RunChanges from '../changes/RunChanges.vue';
import RequestList from '../inbox/RequestList.vue';
import { useRunControls } from '../runs/controls.ts';
import { applyReading } from '../runs/run-state.ts';
import RunTrouble from '../runs/RunTrouble.vue';
import { isLive } from '../runs/status.ts';
import ProposalTests from '../skill-tests/ProposalTests.vue';
import ProposedEdits from './ProposedEdits.vue';

const props = defineProps<{ detail: RunDetail; skill: string; withheld?: string }>();

const run = computed(() => applyReading(undefined, props.detail));
const root = computed(() => run.value.branches.get('root'));
const proposal = computed(() => run.value.requests.find(({ changeSet }) => changeSet));
const questions = computed(() => run.value.requests.filter(({ changeSet }) => !changeSet));
const activity = computed(() =>
  props.detail.branches
    .flatMap(({ parent, status, title }) => (parent && status === 'running' ? title : []))
    .join(' · '),
);
const testing = ref(false);
const controls = useRunControls(props.detail.id);
</script>

<template>
  <PageSection
    :title="t(proposal ? 'editor.improve.proposed' : 'editor.improve.latest')"
    :hint="`${moment(run.createdAt)} · ${cost(run.usage)}`"
  >
    <template #actions>
      <RouterLink class="link small" :to="runRoute(run.id)">{{ t('editor.improve.seeRun') }}</RouterLink>
    </template>
    <RequestList v-if="questions.length > 0" :requests="questions" :first="3" in-run />
    <RunTrouble v-if="root" :run :root />
    <div v-if="root?.status === 'running' && isLive(run)" class="card padded cluster" role="status">
      <LoaderCircle class="spin" />
      <span class="grow">{{ activity || t('editor.improve.working') }}</span>
      <AppButton compact @click="controls.stop()">{{ t('runs.stop') }}</AppButton>
    </div>
    <AppCallout v-if="withheld" tone="warning" :title="t('editor.improve.withheld')" :text="withheld" />
    <template v-else-if="root?.status === 'completed'">
      <div class="card padded stack">
        <MarkdownText :text="run.summary" />
        <ProposedEdits
          v-if="proposal?.changeSet"
          :key="proposal.id"
          :request="proposal"
          :set-id="proposal.changeSet"
          :testing
        >
          <ProposalTests v-model:testing="testing" :run-id="run.id" :skill is-open />
        </ProposedEdits>
        <ProposalTests v-else-if="run.changes" :run-id="run.id" :skill />
      </div>
      <RunChanges v-if="!proposal && run.changes" :run />
      <AppCallout v-else-if="run.status === 'completed'" tone="neutral" :text="t('editor.improve.nothing')" />
    </template>
  </PageSection>
</template>
