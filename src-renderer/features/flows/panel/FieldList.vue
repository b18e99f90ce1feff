<script setup lang="ts">
import { Plus } from '@lucide/vue';
import { nextTick, useTemplateRef } from 'vue';
import { t } from '../../../i18n.ts';
import AppButton from '../../../shared/components/AppButton.vue';
import { useEditor } from '../editor.ts';
import { claim, fieldNamesIn, fieldsOf, loopsOf } from '../model/graph.ts';
import { renameField } from '../model/uses.ts';
import FieldRow from './FieldRow.vue';
import { type AnyField, type FieldRole, TYPES_FOR } from './fields.ts';
import { fieldName } from './typed.ts';
import VariableButton from './VariableButton.vue';

const props = defineProps<{ label: string; hint?: string; kind: FieldRole }>();
const fields = defineModel<AnyField[]>({ default: () => [] });

const { flow, current, visible, edit } = useEditor();
const list = useTemplateRef('list');
/** Whether the fields are variables of the flow, which other steps use. */
const areVariables = () => props.kind === 'input' || props.kind === 'output';
const ownNames = () => new Set(fields.value.map(({ name }) => name));

/** Separate loops may use the same name. */
function takenNames(): Set<string> {
  if (!areVariables()) return ownNames();
  const { loop } = current.value ?? {};
  const bodies = (loop ? [loop] : loopsOf(flow.value)).flatMap(({ config }) => config.body.nodes);
  return new Set([...flow.value.nodes, ...bodies].flatMap(fieldsOf).map(({ name }) => name));
}

function change(index: number, changes: Partial<AnyField>) {
  const entries = Object.entries({ ...fields.value[index], ...changes }).filter(([, value]) => value !== undefined);
  fields.value = fields.value.with(index, Object.fromEntries(entries) as unknown as AnyField);
}

function rename(index: number, typed: string): string | undefined {
  const name = fieldName(typed, { isAnswer: current.value?.node.type === 'llm' });
  if (!name) return t('flows.fields.invalid');
  if (name === fields.value[index]?.name) return;
  if (takenNames().has(name)) return t('flows.fields.taken');
  if (areVariables()) edit((draft) => renameField(draft, current.value?.node.id ?? '', index, name));
  else change(index, { name });
}

async function add() {
  const name = claim(t('flows.fields.fresh'), areVariables() ? fieldNamesIn(flow.value) : ownNames(), '-');
  fields.value = [...fields.value, { name, type: 'string' }];
  await nextTick();
  const box = list.value?.lastElementChild?.querySelector('input');
  box?.focus();
  box?.select();
}

function sourced(source: string) {
  const known = visible.value.find(({ name }) => name === source)?.type;
  return { type: TYPES_FOR.parameter.find((type) => type === known) ?? 'string', source };
}

function addParameter(source: string) {
  const name = claim(source.replace(/[^\w-]+/g, '-'), ownNames(), '-');
  fields.value = [...fields.value, { name, ...sourced(source) }];
}
</script>

<template>
  <div class="stack tight" role="group" :aria-label="label">
    <strong class="small">{{ label }}</strong>
    <p v-if="hint" class="small muted">{{ hint }}</p>
    <ul v-if="fields.length" ref="list" class="stack tight">
      <FieldRow
        v-for="(field, index) in fields"
        :key="index"
        :field
        :kind
        :rename="(typed) => rename(index, typed)"
        @change="change(index, $event)"
        @source="change(index, sourced($event))"
        @remove="fields = fields.toSpliced(index, 1)"
      />
    </ul>
    <VariableButton v-if="kind === 'parameter'" class="button compact start" @choose="addParameter">
      <Plus />{{ t('flows.fields.addInput') }}
    </VariableButton>
    <AppButton v-else compact class="start" :icon="Plus" @click="add">{{ t('flows.fields.add') }}</AppButton>
  </div>
</template>

<style scoped>
ul {
  padding: 0;
}
</style>
