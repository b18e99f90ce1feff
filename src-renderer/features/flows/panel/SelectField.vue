<script setup lang="ts">
import FormField from '../../../shared/components/FormField.vue';
import { t } from '../../../i18n.ts';

/** `words` is the key under which each option has its label. */
defineProps<{ label: string; hint?: string; options: string[]; words: string; usual?: string }>();
const value = defineModel<string>();
</script>

<template>
  <FormField v-slot="{ control }" :label :hint>
    <select
      v-bind="control"
      class="input"
      :value="value ?? usual"
      @change="value = ($event.target as HTMLSelectElement).value"
    >
      <option v-for="option in options" :key="option" :value="option">{{ t(`${words}.${option}`) }}</option>
    </select>
  </FormField>
</template>
