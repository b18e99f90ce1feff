<script setup lang="ts">
import { Braces } from '@lucide/vue';
import { useTemplateRef } from 'vue';
import { t } from '../../../i18n.ts';
import FormField from '../../../shared/components/FormField.vue';
import VariableButton from './VariableButton.vue';

defineProps<{ label: string; hint?: string; long?: boolean }>();
const text = defineModel<string>({ default: '' });
const box = useTemplateRef<HTMLTextAreaElement | HTMLInputElement>('box');

function insert(name: string) {
  const element = box.value;
  if (!element) return;
  element.setRangeText(`{{ ${name} }}`, element.selectionStart ?? 0, element.selectionEnd ?? 0, 'end');
  text.value = element.value;
  element.focus();
}
</script>

<template>
  <FormField v-slot="{ control }" :label :hint>
    <textarea v-if="long" ref="box" v-bind="control" v-model="text" class="input" />
    <input v-else ref="box" v-bind="control" v-model="text" class="input" />
    <VariableButton class="cluster small link start" @choose="insert">
      <Braces />{{ t('flows.variables.insert') }}
    </VariableButton>
  </FormField>
</template>

<style scoped>
textarea {
  min-height: 84px;
}
:deep(.link) {
  gap: 4px;
}
svg {
  width: 13px;
}
</style>
