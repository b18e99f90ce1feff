<script setup lang="ts">
import { ChevronDown } from '@lucide/vue';
import { t } from '../../../i18n.ts';
import { useEditor } from '../editor.ts';
import type { Variable } from '../model/graph.ts';
import PickButton from './PickButton.vue';
import { useVariableChoices } from './step.ts';

/** With content it is a button of that look; without, it shows the chosen variable as a drop-down list would. */
const props = defineProps<{
  value?: string;
  placeholder?: string;
  /** Those that the step can see, unless stated. */
  among?: Variable[];
  types?: string[];
  except?: string[];
}>();
defineEmits<{ choose: [name: string] }>();

const { visible } = useEditor();
const fits = ({ name, type }: Variable) =>
  !props.except?.includes(name) && (!props.types || type === 'any' || props.types.includes(type));
const choices = useVariableChoices(() => (props.among ?? visible.value).filter(fits));
</script>

<template>
  <PickButton
    :class="{ 'input cluster': !$slots.default }"
    :search="t('flows.variables.search')"
    :choices="() => choices"
    :empty="t('flows.variables.none')"
    typed
    @choose="$emit('choose', $event)"
  >
    <slot>
      <span class="grow truncate" :class="{ muted: !value }">{{
        value || placeholder || t('flows.choice.choose')
      }}</span>
      <ChevronDown class="muted" />
    </slot>
  </PickButton>
</template>
