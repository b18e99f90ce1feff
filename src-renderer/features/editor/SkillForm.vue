<script setup lang="ts">
import { Plus } from '@lucide/vue';
import { nextTick, reactive, ref, useTemplateRef, watch } from 'vue';
import type { InputField, OutputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { faultOf } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import FormField from '../../shared/components/FormField.vue';
import type { Editing, FormChange } from './editing.ts';
import FieldForm from './FieldForm.vue';

const props = defineProps<{
  editing: Editing;
  /** Absent where the settings cannot be read. */
  form: OutputOf<'editor.inspect'>['form'];
  /** It was read from the text as it is now. */
  isCurrent: boolean;
  name: string;
}>();

const element = useTemplateRef('element');
const values = reactive({ name: '', description: '', inputs: [] as InputField[] });
const openField = ref<number>();
const refusal = ref('');
/** The text that the form's own last change made. Reading that back would take the space that was just typed. */
let ownText: string | undefined;
let pending = 0;

watch(
  () => [props.form, props.isCurrent],
  () => {
    if (!props.form || !props.isCurrent || pending > 0 || props.editing.file?.text === ownText) return;
    const { name, description, inputs } = props.form;
    Object.assign(values, { name, description, inputs: structuredClone(inputs) });
    ownText = undefined;
  },
  { immediate: true },
);

async function send(change: FormChange): Promise<void> {
  pending++;
  refusal.value = await props.editing.change(change).then(
    () => '',
    (error: unknown) => faultOf(error).message,
  );
  ownText = props.editing.file?.text;
  pending--;
}

function patch(index: number, patch: Partial<InputField>): void {
  Object.assign(values.inputs[index] ?? {}, patch);
  void send({ key: 'inputs', index, patch });
}

async function add(): Promise<void> {
  const index = values.inputs.length;
  let number = index + 1;
  while (values.inputs.some(({ name }) => name === `field_${number}`)) number++;
  values.inputs.push({ name: '', type: 'string', description: '', required: false });
  patch(index, { name: `field_${number}` });
  openField.value = index;
  await nextTick();
  element.value?.querySelector<HTMLInputElement>('[data-field-name]')?.select();
}

function remove(index: number): void {
  values.inputs.splice(index, 1);
  openField.value = undefined;
  void send({ key: 'inputs', index });
  element.value?.querySelector<HTMLElement>('[data-add]')?.focus();
}
</script>

<template>
  <AppCallout v-if="!form" tone="neutral" :text="t('editor.form.unreadable')" />
  <div v-else ref="element" class="stack">
    <AppCallout v-if="refusal" tone="danger" :text="refusal" />
    <FormField v-slot="{ control }" :label="t('editor.form.name')">
      <input
        v-bind="control"
        v-model="values.name"
        class="input"
        :placeholder="name"
        @input="send({ key: 'name', value: values.name })"
      />
    </FormField>
    <FormField v-slot="{ control }" :label="t('editor.form.description')" :hint="t('editor.form.descriptionHint')">
      <textarea
        v-bind="control"
        v-model="values.description"
        class="input"
        @input="send({ key: 'description', value: values.description })"
      />
    </FormField>
    <div class="stack tight" role="group" :aria-label="t('editor.form.inputs')">
      <span class="small">{{ t('editor.form.inputs') }}</span>
      <p v-if="values.inputs.length === 0" class="small muted">{{ t('editor.form.noInputs') }}</p>
      <FieldForm
        v-for="(field, index) in values.inputs"
        :key="index"
        :field
        :open="openField === index"
        @update:open="openField = $event ? index : undefined"
        @patch="patch(index, $event)"
        @remove="remove(index)"
      />
      <AppButton class="start" data-add compact :icon="Plus" @click="add">{{ t('editor.form.add') }}</AppButton>
    </div>
  </div>
</template>
