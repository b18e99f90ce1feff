<script setup lang="ts">
import { Plus, X } from '@lucide/vue';
import { nextTick, ref, useTemplateRef } from 'vue';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import FormField from '../../shared/components/FormField.vue';
import { type Expectation, expectationOf, isNeeded, KINDS, lineOf, partsOf } from './expectations.ts';

const props = defineProps<{
  name: string;
  expect: Expectation[];
  note?: string;
  save: (edits: { name: string; expect: Expectation[] }) => Promise<void>;
}>();
defineEmits<{ close: [] }>();

const typedName = ref(props.name);
const lines = ref(props.expect.map(lineOf));
const list = useTemplateRef('list');
const { busy, fault, run } = useAction();

async function add(): Promise<void> {
  lines.value.push({ kind: 'says', values: {} });
  await nextTick();
  list.value?.querySelector<HTMLElement>('li:last-child select')?.focus();
}

const submit = () => run(() => props.save({ name: typedName.value, expect: lines.value.map(expectationOf) }));
</script>

<template>
  <form class="stack" @submit.prevent="submit">
    <FormField v-slot="{ control }" :label="t('skill-tests.save.name')" :hint="note">
      <input v-bind="control" v-model="typedName" class="input" required pattern=".*\S.*" maxlength="200" />
    </FormField>
    <p class="small">{{ t(lines.length > 0 ? 'skill-tests.expect.title' : 'skill-tests.expect.finishes') }}</p>
    <ul v-show="lines.length > 0" ref="list" class="stack lines">
      <li v-for="(line, index) in lines" :key="index" class="line">
        <select v-model="line.kind" class="input" :aria-label="t('skill-tests.expect.kind')">
          <option v-for="(_, kind) in KINDS" :key="kind" :value="kind">
            {{ t(`skill-tests.expect.kinds.${kind}`) }}
          </option>
        </select>
        <div class="cluster wrap">
          <component
            :is="part === 'rubric' ? 'textarea' : 'input'"
            v-for="part in partsOf(line)"
            :key="part"
            class="input part"
            :value="line.values[part]"
            :required="isNeeded(line, part)"
            :placeholder="t(`skill-tests.expect.parts.${part}`)"
            :title="t(`skill-tests.expect.parts.${part}`)"
            :aria-label="t(`skill-tests.expect.${part === 'rubric' ? 'kinds' : 'parts'}.${part}`)"
            @input="line.values[part] = ($event.target as HTMLInputElement).value"
          />
        </div>
        <AppButton quiet :icon="X" :label="t('skill-tests.expect.remove')" @click="lines.splice(index, 1)" />
      </li>
    </ul>
    <AppCallout v-if="fault" tone="danger" :text="fault.message" />
    <div class="cluster wrap">
      <AppButton quiet :icon="Plus" @click="add">{{ t('skill-tests.expect.add') }}</AppButton>
      <span class="grow" />
      <AppButton @click="$emit('close')">{{ t('common.cancel') }}</AppButton>
      <AppButton primary submit :busy>{{ t('skill-tests.save.action') }}</AppButton>
    </div>
  </form>
</template>

<style scoped>
.lines {
  --gap: 8px;
  padding: 0;
  list-style: none;
}
.line {
  display: grid;
  grid-template-columns: 180px minmax(0, 1fr) auto;
  gap: 8px;
  align-items: start;
}
.part {
  flex: 1 1 120px;
  width: auto;
  min-width: 0;
}
textarea.part {
  min-height: 56px;
}
</style>
