<script setup lang="ts">
import { BookmarkPlus } from '@lucide/vue';
import { useRouter } from 'vue-router';
import { t } from '../../i18n.ts';
import { useAttempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import { draftRoute } from '../../shared/routes.ts';
import { openSetup } from '../models/setup-request.ts';
import { useModelsStore } from '../models/store.ts';

const props = defineProps<{ runId: string }>();

const router = useRouter();
const models = useModelsStore();
const { busy, once } = useAttempt();

function save() {
  if (models.lacksDefault) return openSetup();
  return once(async () => router.push(draftRoute(await invoke('scaffold.fromRun', { id: props.runId }))));
}
</script>

<template>
  <AppButton quiet compact :icon="BookmarkPlus" :busy @click="save">{{ t('scaffold.saveAs') }}</AppButton>
</template>
