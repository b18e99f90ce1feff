<script setup lang="ts">
import { Trash2 } from '@lucide/vue';
import { ref, watch } from 'vue';
import type { InputField } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppDisclosure from '../../shared/components/AppDisclosure.vue';
import FormField from '../../shared/components/FormField.vue';

const TYPES: InputField['type'][] = ['string', 'text', 'number', 'integer', 'boolean', 'choice', 'file', 'folder'];

const props = defineProps<{ field: InputField }>();
const open = defineModel<boolean>('open');
const emit = defineEmits<{ patch: [patch: Partial<InputField>]; remove: [] }>();

const typed = (event: Event) => (event.target as HTMLInputElement).value;
const linesOf = (text: string) => text.split('\n').flatMap((line) => line.trim() || []);

/** As typed, with the empty line that the next choice goes on. */
const choices = ref('');
watch(
  () => props.field.options?.join('\n') ?? '',
  (text) => text !== linesOf(choices.value).join('\n') && (choices.value = text),
  { immediate: true },
);

function setType(type: InputField['type']): void {
  emit('patch', type === 'choice' ? { type } : { type, options: [] });
}
</script>

<template>
  <AppDisclosure
    v-model:open="open"
    class="card field"
    :label="field.name || '…'"
    :note="t(`editor.form.types.${field.type}`)"
  >
    <FormField v-slot="{ control }" :label="t('editor.form.fieldName')">
      <input
        v-bind="control"
        :value="field.name"
        class="input"
        data-field-name
        @input="emit('patch', { name: typed($event) })"
      />
    </FormField>
    <FormField v-slot="{ control }" :label="t('editor.form.type')">
      <select v-bind="control" :value="field.type" class="input" @change="setType(typed($event) as InputField['type'])">
        <option v-for="type in TYPES" :key="type" :value="type">{{ t(`editor.form.types.${type}`) }}</option>
      </select>
    </FormField>
    <FormField v-if="field.type === 'choice'" v-slot="{ control }" :label="t('editor.form.choices')">
      <textarea
        v-bind="control"
        v-model="choices"
        class="input"
        @input="emit('patch', { options: linesOf(typed($event)) })"
      />
    </FormField>
    <FormField v-slot="{ control }" :label="t('editor.form.help')">
      <input
        v-bind="control"
        :value="field.description"
        class="input"
        @input="emit('patch', { description: typed($event) })"
      />
    </FormField>
    <FormField v-slot="{ control }" :label="t('editor.form.default')">
      <input v-bind="control" :value="field.default" class="input" @input="emit('patch', { default: typed($event) })" />
    </FormField>
    <div class="cluster small">
      <label class="cluster grow">
        <input type="checkbox" :checked="field.required" @change="emit('patch', { required: !field.required })" />
        {{ t('editor.form.required') }}
      </label>
      <AppButton
        quiet
        compact
        :icon="Trash2"
        :label="t('common.files.remove', { name: field.name })"
        @click="emit('remove')"
      />
    </div>
  </AppDisclosure>
</template>

<style scoped>
.field {
  padding: 7px 10px;
  border-radius: var(--radius);
}
.field > :deep(button) {
  max-width: 100%;
}
</style>
