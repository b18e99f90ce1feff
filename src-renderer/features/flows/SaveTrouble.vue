<script setup lang="ts">
import { useRouter } from 'vue-router';
import { t } from '../../i18n.ts';
import { attempt } from '../../shared/actions.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import { useEditor } from './editor.ts';

const router = useRouter();
const { status, fault, save, keepAsCopy, reload, discard } = useEditor();

function leave() {
  discard();
  void router.push('/studio');
}
</script>

<template>
  <AppCallout
    v-if="status === 'conflict'"
    tone="warning"
    :title="t('flows.saving.changed')"
    :text="t('flows.saving.changedText')"
  >
    <AppButton compact @click="keepAsCopy">{{ t('flows.saving.keep') }}</AppButton>
    <AppButton compact @click="attempt(reload)">{{ t('flows.saving.reload') }}</AppButton>
  </AppCallout>
  <AppCallout v-else-if="fault" tone="danger" :title="t('flows.saving.failedTitle')" :text="fault.message">
    <AppButton compact @click="save">{{ t('common.tryAgain') }}</AppButton>
    <AppButton compact @click="keepAsCopy">{{ t('flows.saving.keep') }}</AppButton>
    <AppButton compact @click="leave">{{ t('flows.saving.discard') }}</AppButton>
  </AppCallout>
</template>

<style scoped>
.callout {
  border-radius: 0;
}
</style>
