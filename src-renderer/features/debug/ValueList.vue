<script setup lang="ts">
import { t } from '../../i18n.ts';
import { labelOf } from './answers.ts';

defineProps<{
  values: { name: string; text: string }[];
  /** Names are spelled out, and not shown as the flow writes them. */
  readable?: boolean;
}>();
</script>

<template>
  <dl class="values">
    <template v-for="{ name, text } in values" :key="name">
      <dt class="muted">{{ readable ? labelOf(name) : name }}</dt>
      <dd class="verbatim" :class="{ muted: !text }">{{ text || t('debug.step.empty') }}</dd>
    </template>
  </dl>
</template>

<style scoped>
.values {
  display: grid;
  grid-template-columns: fit-content(40%) minmax(0, 1fr);
  gap: 4px 14px;
  margin: 0;
}
dt {
  overflow-wrap: anywhere;
}
dd {
  max-height: 10lh;
  margin: 0;
  overflow-y: auto;
}
</style>
