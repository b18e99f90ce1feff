<script setup lang="ts">
import { ListTree, Square } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageFrame from '../../shared/components/PageFrame.vue';
import { cost, excerpt } from '../../shared/format.ts';
import { useLive } from '../../shared/live.ts';
import { runRoute, skillRoute } from '../../shared/routes.ts';
import RequestList from '../inbox/RequestList.vue';
import { useRunControls } from '../runs/controls.ts';
import RunTrouble from '../runs/RunTrouble.vue';
import { isUnfinished, stateOf } from '../runs/status.ts';
import { useRun } from '../runs/use-run.ts';
import AddDraft from './AddDraft.vue';
import DraftProgress from './DraftProgress.vue';
import DraftReview from './DraftReview.vue';

const props = defineProps<{ id: string }>();

const { run, root, fault, refresh } = useRun(props.id);
const controls = useRunControls(props.id);
const reading = useLive(() => invoke('scaffold.get', { id: props.id }), {
  on: ['library'],
  source: () => `${run.value?.status} ${run.value?.branches.size}`,
});
const draft = computed(() => reading.data.value?.draft);
</script>

<template>
  <PageFrame
    :title="draft?.skill.title ?? t('scaffold.progress.title')"
    :parent="{ title: t('scaffold.title'), to: '/studio/new' }"
  >
    <template v-if="run" #actions>
      <span v-if="run.usage.requests" class="small muted figure">{{ cost(run.usage) }}</span>
      <AppButton quiet compact :icon="ListTree" @click="$router.push(runRoute(id))">{{
        t('scaffold.try.steps')
      }}</AppButton>
      <AppButton v-if="isUnfinished(run)" compact :icon="Square" @click="controls.stop()">{{
        t('runs.stop')
      }}</AppButton>
      <AppButton v-else-if="draft?.addedAs" compact @click="$router.push(skillRoute(draft.addedAs))">{{
        t('scaffold.add.open')
      }}</AppButton>
      <AddDraft v-else-if="draft?.valid" :id :draft />
    </template>

    <LoadState
      v-if="!run || !reading.data.value || fault || reading.fault.value"
      :fault="fault ?? reading.fault.value"
      @retry="[refresh(), reading.refresh()]"
    />
    <DraftReview v-if="draft" :id :draft />
    <template v-else-if="run && root && reading.data.value">
      <header class="stack tight">
        <h1>{{ t('scaffold.progress.title') }}</h1>
        <p class="muted">{{ excerpt(run.input) }}</p>
      </header>
      <RequestList v-if="run.requests.length" :requests="run.requests" :first="3" in-run />
      <RunTrouble :run :root />
      <div class="stack">
        <DraftProgress :stages="reading.data.value.stages" :failed="reading.data.value.failed" :state="stateOf(run)" />
        <p v-if="isUnfinished(run)" class="small muted">{{ t('scaffold.progress.hint') }}</p>
      </div>
    </template>
  </PageFrame>
</template>
