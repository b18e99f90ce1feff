<script setup lang="ts">
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppDialog from '../../shared/components/AppDialog.vue';
import CodeEditor from '../../shared/components/CodeEditor.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { useLive } from '../../shared/live.ts';
import { useEditor } from './editor.ts';

defineEmits<{ close: [] }>();

const { flow } = useEditor();
const { data, fault, refresh } = useLive(() => invoke('flows.yaml', { flow: flow.value }));
</script>

<template>
  <AppDialog wide :title="t('flows.yaml.title')" @close="$emit('close')">
    <CodeEditor v-if="data" :model-value="data" language="yaml" :label="t('flows.yaml.title')" readonly />
    <LoadState v-else :fault @retry="refresh" />
  </AppDialog>
</template>
