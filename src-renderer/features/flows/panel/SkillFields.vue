<script setup lang="ts">
import { ChevronDown } from '@lucide/vue';
import { computed } from 'vue';
import type { NodeOf } from '../../../../src-main/api/types.ts';
import { t } from '../../../i18n.ts';
import { invoke } from '../../../shared/bridge.ts';
import FormField from '../../../shared/components/FormField.vue';
import { useLive } from '../../../shared/live.ts';
import { fieldLabel } from '../../library/fields.ts';
import { KIND_ICONS } from '../../library/kinds.ts';
import PickButton from './PickButton.vue';
import { useStep } from './step.ts';
import TemplateField from './TemplateField.vue';

const props = defineProps<{ label: string; node: NodeOf<'skill'> }>();

const { file, set } = useStep(() => props.node);
const id = () => props.node.config.skill;
const library = useLive(() => invoke('library.list', {}));
// A path relative to the flow is not in the library; its fields are then those that it already has.
const chosen = useLive(async () => (id() ? invoke('library.get', { id: id() }).catch(() => undefined) : undefined), {
  source: id,
});

const choices = () =>
  (library.data.value ?? [])
    .filter((skill) => !skill.problem && skill.id !== file.id)
    .map(({ id, title, description, kind }) => ({
      value: id,
      label: title,
      note: description,
      icon: KIND_ICONS[kind],
    }));

const fields = computed(() => {
  const declared = chosen.data.value?.inputs ?? [];
  const others = Object.keys(props.node.config.args ?? {}).filter((key) => !declared.some(({ name }) => name === key));
  return [
    ...declared.map((field) => ({ name: field.name, label: fieldLabel(field), hint: field.description })),
    ...others.map((name) => ({ name, label: name, hint: undefined })),
  ];
});

function setArgument(name: string, text: string) {
  const args = Object.entries({ ...props.node.config.args, [name]: text }).filter(([, value]) => value);
  set({ args: args.length ? Object.fromEntries(args) : undefined });
}
</script>

<template>
  <FormField v-slot="{ control }" :label :error="library.fault.value?.message">
    <PickButton
      v-bind="control"
      class="input cluster"
      :search="t('flows.settings.skill.search')"
      :choices
      typed
      @choose="$event === id() || set({ skill: $event, args: undefined })"
    >
      <span class="grow truncate" :class="{ muted: !id() }">{{
        chosen.data.value?.title || id() || t('flows.choice.choose')
      }}</span>
      <ChevronDown class="muted" />
    </PickButton>
  </FormField>
  <TemplateField
    v-for="field in fields"
    :key="field.name"
    :model-value="node.config.args?.[field.name]"
    :label="field.label"
    :hint="field.hint"
    @update:model-value="setArgument(field.name, $event)"
  />
</template>
