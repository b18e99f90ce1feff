<script setup lang="ts">
import type { NodeType } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { moveAmongRows } from '../../shared/lists.ts';
import { DRAGGED_STEP, STEP_ICONS } from './words.ts';

defineProps<{ types: NodeType[] }>();
defineEmits<{ choose: [type: NodeType] }>();
</script>

<template>
  <div
    class="palette"
    role="toolbar"
    aria-orientation="vertical"
    :aria-label="t('flows.palette.label')"
    @keydown="moveAmongRows"
  >
    <button
      v-for="(type, index) in types"
      :key="type"
      type="button"
      class="cluster"
      draggable="true"
      data-row
      :tabindex="index ? -1 : 0"
      :aria-label="t(`flows.types.${type}.name`)"
      :title="`${t(`flows.types.${type}.name`)}: ${t(`flows.types.${type}.about`)}`"
      @click="$emit('choose', type)"
      @dragstart="$event.dataTransfer?.setData(DRAGGED_STEP, type)"
    >
      <component :is="STEP_ICONS[type]" class="muted" />
      <span>{{ t(`flows.types.${type}.name`) }}</span>
    </button>
  </div>
</template>

<style scoped>
.palette {
  flex: none;
  padding: 8px 6px;
  border-inline-end: 1px solid var(--line);
  overflow-y: auto;
}
button {
  width: 100%;
  height: 32px;
  padding: 0 8px;
  border-radius: var(--radius);
  font-size: 13px;
  white-space: nowrap;
  outline-offset: -2px;
}
button:hover {
  background: var(--hover);
}
@container (width < 880px) {
  span {
    display: none;
  }
}
</style>
