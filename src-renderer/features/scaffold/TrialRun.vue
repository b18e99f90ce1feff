<script setup lang="ts">
import { t } from '../../i18n.ts';
import AppButton from '../../shared/components/AppButton.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { runRoute } from '../../shared/routes.ts';
import RunChanges from '../changes/RunChanges.vue';
import RequestList from '../inbox/RequestList.vue';
import { useRunControls } from '../runs/controls.ts';
import RunResult from '../runs/RunResult.vue';
import RunTrouble from '../runs/RunTrouble.vue';
import StateTag from '../runs/StateTag.vue';
import { isUnfinished, stateOf } from '../runs/status.ts';
import { useRun } from '../runs/use-run.ts';

const props = defineProps<{ id: string }>();

const { run, root, fault, refresh } = useRun(props.id);
const controls = useRunControls(props.id);
</script>

<template>
  <LoadState v-if="!run || fault" :fault @retry="refresh" />
  <div v-if="run && root" class="stack">
    <div class="cluster">
      <StateTag :state="stateOf(run)" role="status" />
      <span class="grow" />
      <AppButton v-if="isUnfinished(run)" quiet compact @click="controls.stop()">{{ t('runs.stop') }}</AppButton>
      <RouterLink :to="runRoute(id)" class="link small">{{ t('scaffold.try.steps') }}</RouterLink>
    </div>
    <RequestList v-if="run.requests.length" :requests="run.requests" :first="3" in-run />
    <RunTrouble :run :root />
    <RunChanges v-if="run.changes" :run />
    <RunResult :run :root no-follow-up />
  </div>
</template>
