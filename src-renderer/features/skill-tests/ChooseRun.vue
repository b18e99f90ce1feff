<script setup lang="ts">
import { Play } from '@lucide/vue';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppDialog from '../../shared/components/AppDialog.vue';
import EmptyState from '../../shared/components/EmptyState.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { excerpt, moment } from '../../shared/format.ts';
import { useLive } from '../../shared/live.ts';
import { skillRoute } from '../../shared/routes.ts';
import StateIcon from '../runs/StateIcon.vue';

const LISTED_RUNS = 30;

const props = defineProps<{ id: string }>();
defineEmits<{ close: []; choose: [runId: string] }>();

const {
  data: runs,
  fault,
  refresh,
} = useLive(
  async () =>
    (await invoke('runs.list', { skill: props.id, limit: LISTED_RUNS })).filter(
      ({ status }) => status === 'completed' || status === 'failed',
    ),
  { on: ['runs'] },
);
</script>

<template>
  <AppDialog :title="t('skill-tests.add.title')" @close="$emit('close')">
    <LoadState v-if="!runs" :fault @retry="refresh" />
    <EmptyState
      v-else-if="runs.length === 0"
      :icon="Play"
      :title="t('skill-tests.add.none')"
      :text="t('skill-tests.add.then')"
    >
      <AppButton primary @click="$router.push(skillRoute(id))">{{ t('editor.try.title') }}</AppButton>
    </EmptyState>
    <div v-else class="card rows">
      <button v-for="run in runs" :key="run.id" type="button" class="row start" @click="$emit('choose', run.id)">
        <StateIcon :state="run.status === 'failed' ? 'failed' : 'completed'" />
        <span class="grow truncate">{{ excerpt(run.input) || excerpt(run.summary) }}</span>
        <span class="small muted figure">{{ moment(run.createdAt) }}</span>
      </button>
    </div>
  </AppDialog>
</template>
