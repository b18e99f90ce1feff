<script setup lang="ts">
import { ChevronRight, FileCode, Keyboard, Network, Play, Redo2, Undo2 } from '@lucide/vue';
import { type Component, defineAsyncComponent, shallowRef } from 'vue';
import { t } from '../../i18n.ts';
import AppButton from '../../shared/components/AppButton.vue';
import { useEditor } from './editor.ts';
import KeysDialog from './KeysDialog.vue';

const YamlDialog = defineAsyncComponent(() => import('./YamlDialog.vue'));

defineEmits<{ tidy: []; run: [] }>();

const { flow, status, canUndo, canRedo, travel } = useEditor();
const dialog = shallowRef<Component>();
</script>

<template>
  <header class="cluster bar">
    <RouterLink to="/studio" class="muted figure">{{ t('shell.studio') }}</RouterLink>
    <ChevronRight class="muted" />
    <h1 class="truncate">{{ flow.name }}</h1>
    <span class="grow truncate small muted state">{{ t(`flows.saving.${status}`) }}</span>
    <div class="cluster tools">
      <AppButton
        quiet
        compact
        :icon="Undo2"
        :label="t('flows.toolbar.undo')"
        :disabled="!canUndo"
        @click="travel('back')"
      />
      <AppButton
        quiet
        compact
        :icon="Redo2"
        :label="t('flows.toolbar.redo')"
        :disabled="!canRedo"
        @click="travel('forward')"
      />
      <AppButton quiet compact :icon="Network" @click="$emit('tidy')">{{ t('flows.toolbar.tidy') }}</AppButton>
      <AppButton quiet compact :icon="FileCode" :label="t('flows.toolbar.yaml')" @click="dialog = YamlDialog" />
      <AppButton quiet compact :icon="Keyboard" :label="t('flows.toolbar.keys')" @click="dialog = KeysDialog" />
    </div>
    <slot />
    <AppButton primary compact :icon="Play" @click="$emit('run')">{{ t('flows.toolbar.run') }}</AppButton>
    <component :is="dialog" v-if="dialog" @close="dialog = undefined" />
  </header>
</template>

<style scoped>
.bar {
  flex: none;
  gap: 6px;
  height: 48px;
  padding: 0 16px 0 24px;
  border-bottom: 1px solid var(--line);
}
a:hover {
  color: var(--text);
}
h1 {
  font-size: inherit;
  font-weight: 580;
  letter-spacing: 0;
}
.state {
  min-width: 68px;
  margin-inline-start: 6px;
}
.tools {
  flex: none;
  gap: 0;
}
</style>
