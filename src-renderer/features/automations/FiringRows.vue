<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { ref } from 'vue';
import { t } from '../../i18n.ts';
import { attempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { baseName, cost } from '../../shared/format.ts';
import { useLive } from '../../shared/live.ts';
import { runRoute } from '../../shared/routes.ts';
import FiringTag from './FiringTag.vue';
import { dayAndTime, type Firing } from './words.ts';

const props = defineProps<{ id: string }>();

const limit = ref(8);
const {
  data: firings,
  fault,
  refresh,
} = useLive(() => invoke('automations.history', { id: props.id, limit: limit.value + 1 }), {
  on: ['automations', 'runs'],
  source: () => limit.value,
});

function heading({ cause, file, run }: Firing): string {
  if (file) return baseName(file);
  if (cause === 'missed' && run) return t('automations.history.caughtUp', { time: dayAndTime(run.createdAt) });
  return t(`automations.history.${cause}`);
}

const outcome = ({ message, result }: Firing) =>
  message ?? (result && t('automations.history.saved', { name: baseName(result) }));
const reveal = (firing: Firing) => attempt(() => invoke('automations.reveal', { id: props.id, firing: firing.id }));
const retry = ({ file }: Firing) =>
  attempt(() => invoke('automations.runNow', { id: props.id, file: file ?? undefined }));
/** Only the latest try of a file, or of a schedule, is worth repeating. */
const mayRetry = (firing: Firing) =>
  firing.state === 'failed' && firings.value?.find(({ file }) => file === firing.file) === firing;
</script>

<template>
  <div v-if="!firings" class="row"><LoadState :fault @retry="refresh" /></div>
  <p v-else-if="!firings.length" class="card-note">{{ t('automations.history.none') }}</p>
  <ul v-else class="rows" :aria-label="t('automations.history.title')">
    <li v-for="firing in firings.slice(0, limit)" :key="firing.id" class="row small">
      <span class="muted figure time">{{ dayAndTime(firing.dueAt) }}</span>
      <span class="grow">
        <RouterLink v-if="firing.run" :to="runRoute(firing.run.id)" class="link" data-row>{{
          heading(firing)
        }}</RouterLink>
        <span v-else>{{ heading(firing) }}</span>
        <span class="muted outcome" :title="firing.message ?? undefined">{{ outcome(firing) }}</span>
      </span>
      <AppButton
        v-if="firing.result"
        quiet
        compact
        :icon="FolderOpen"
        :label="t('automations.history.show')"
        @click="reveal(firing)"
      />
      <AppButton v-if="mayRetry(firing)" compact @click="retry(firing)">{{ t('common.tryAgain') }}</AppButton>
      <span v-if="firing.run?.usage.costUsd" class="muted figure">{{ cost(firing.run.usage) }}</span>
      <FiringTag :firing />
    </li>
    <li v-if="firings.length > limit" class="row">
      <AppButton quiet compact @click="limit += 50">{{ t('automations.history.more') }}</AppButton>
    </li>
  </ul>
</template>

<style scoped>
.time {
  flex: none;
  min-width: 136px;
}
.outcome {
  display: -webkit-box;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 3;
}
</style>
