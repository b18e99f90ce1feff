<script setup lang="ts">
import { SlidersHorizontal, X } from '@lucide/vue';
import { ref } from 'vue';
import { t } from '../../../i18n.ts';
import AppButton from '../../../shared/components/AppButton.vue';
import FormField from '../../../shared/components/FormField.vue';
import FieldList from './FieldList.vue';
import { type AnyField, type FieldRole, TYPES_FOR } from './fields.ts';
import LinesField from './LinesField.vue';
import NameInput from './NameInput.vue';
import SwitchField from './SwitchField.vue';
import TextField from './TextField.vue';
import VariableButton from './VariableButton.vue';

const props = defineProps<{ field: AnyField; kind: FieldRole; rename: (typed: string) => string | undefined }>();
const emit = defineEmits<{ change: [changes: Partial<AnyField>]; source: [name: string]; remove: [] }>();

const isOpen = ref(false);
const types = () => new Set([...TYPES_FOR[props.kind], props.field.type]);

function setType(event: Event) {
  const type = (event.target as HTMLSelectElement).value as AnyField['type'];
  emit('change', { type, options: undefined, fields: undefined });
}
</script>

<template>
  <li class="stack tight">
    <div class="cluster wrap line">
      <NameInput :name="field.name" :take="rename" :aria-label="t('flows.fields.name')" />
      <select
        class="input"
        :value="field.type"
        :aria-label="t('flows.fields.type', { name: field.name })"
        @change="setType"
      >
        <option v-for="type in types()" :key="type" :value="type">{{ t(`flows.valueTypes.${type}`, type) }}</option>
      </select>
      <AppButton
        quiet
        compact
        :icon="SlidersHorizontal"
        :label="t('flows.fields.details', { name: field.name })"
        :aria-expanded="isOpen"
        @click="isOpen = !isOpen"
      />
      <AppButton
        quiet
        compact
        :icon="X"
        :label="t('flows.choice.remove', { name: field.name })"
        @click="$emit('remove')"
      />
    </div>
    <div v-if="isOpen" class="stack details">
      <FormField v-if="kind === 'parameter'" v-slot="{ control }" :label="t('flows.fields.source')">
        <VariableButton
          v-bind="control"
          :value="field.source"
          :placeholder="t('flows.fields.unsourced')"
          @choose="$emit('source', $event)"
        />
      </FormField>
      <TextField
        :model-value="field.description"
        long
        :label="t('flows.fields.description')"
        @update:model-value="$emit('change', { description: $event || undefined })"
      />
      <LinesField
        v-if="field.type === 'string'"
        :model-value="field.options"
        :label="t('flows.fields.options')"
        :hint="t('flows.fields.optionsHint')"
        @update:model-value="$emit('change', { options: $event.length ? $event : undefined })"
      />
      <TextField
        v-if="kind === 'input'"
        :model-value="field.default"
        :label="t('flows.fields.default')"
        @update:model-value="$emit('change', { default: $event || undefined })"
      />
      <FieldList
        v-if="field.type === 'list' && kind === 'output'"
        :model-value="field.fields"
        kind="column"
        :label="t('flows.fields.fields')"
        @update:model-value="$emit('change', { fields: $event.length ? $event : undefined })"
      />
      <SwitchField
        :model-value="field.required !== false"
        :label="t('flows.fields.required')"
        @update:model-value="$emit('change', { required: $event && undefined })"
      />
    </div>
  </li>
</template>

<style scoped>
.line {
  gap: 4px 0;
}
.line :deep(input) {
  flex: 1;
  width: 0;
}
.line select {
  width: 92px;
  margin-inline: 4px 2px;
  padding-inline: 4px;
}
.line .button {
  padding-inline: 4px;
}
.details {
  margin: 2px 0 6px;
  padding-inline-start: 10px;
  border-inline-start: 2px solid var(--line);
}
</style>
