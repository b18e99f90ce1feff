<script setup lang="ts">
import { Plus, X } from '@lucide/vue';
import { t } from '../../../i18n.ts';
import type { Variable } from '../model/graph.ts';
import VariableButton from './VariableButton.vue';

defineProps<{ label: string; hint?: string; among?: Variable[]; types?: string[] }>();
const names = defineModel<string[]>({ default: () => [] });
</script>

<template>
  <div class="stack tight" role="group" :aria-label="label">
    <strong class="small">{{ label }}</strong>
    <div class="cluster wrap chips">
      <span v-for="name in names" :key="name" class="tag tone-accent">
        <span class="truncate">{{ name }}</span>
        <button
          type="button"
          :aria-label="t('flows.choice.remove', { name })"
          @click="names = names.filter((each) => each !== name)"
        >
          <X />
        </button>
      </span>
      <VariableButton
        class="button quiet compact"
        :among
        :types
        :except="names"
        @choose="names = [...new Set([...names, $event])]"
      >
        <Plus />{{ t('flows.choice.add') }}
      </VariableButton>
    </div>
    <p v-if="hint" class="small muted">{{ hint }}</p>
  </div>
</template>

<style scoped>
.chips {
  gap: 5px;
}
.tag {
  max-width: 100%;
  min-height: 24px;
  padding-inline-end: 5px;
  font-size: 12.5px;
}
.tag button {
  display: flex;
}
</style>
