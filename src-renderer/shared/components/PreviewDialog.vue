<script setup lang="ts">
import type { Part } from '../../../src-main/api/preview.ts';
import type { Preview } from '../../../src-main/api/types.ts';
import AppDialog from './AppDialog.vue';
import FilePreview from './FilePreview.vue';

defineProps<{ name: string; read: (part: Part) => Promise<Preview>; paged?: boolean }>();
defineEmits<{ close: [] }>();
</script>

<template>
  <AppDialog :title="name" wide @close="$emit('close')">
    <template #actions><slot /></template>
    <FilePreview :name :read :paged />
  </AppDialog>
</template>
