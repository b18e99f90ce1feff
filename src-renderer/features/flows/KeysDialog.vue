<script setup lang="ts">
import { t } from '../../i18n.ts';
import AppDialog from '../../shared/components/AppDialog.vue';

defineEmits<{ close: [] }>();

const SHORTCUTS = ['arrows', 'open', 'add', 'connect', 'remove', 'nudge', 'all', 'copy', 'undo'];
const mod = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';
</script>

<template>
  <AppDialog :title="t('flows.toolbar.keys')" @close="$emit('close')">
    <dl class="stack">
      <div v-for="name in SHORTCUTS" :key="name" class="cluster">
        <dt class="grow">{{ t(`flows.keys.${name}.does`) }}</dt>
        <dd class="tag tone-neutral">{{ t(`flows.keys.${name}.keys`, { mod }) }}</dd>
      </div>
    </dl>
  </AppDialog>
</template>
