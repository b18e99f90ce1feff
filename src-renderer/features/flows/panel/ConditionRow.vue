<script setup lang="ts">
import { X } from '@lucide/vue';
import { computed } from 'vue';
import type { Condition, Operator, Value } from '../../../../src-main/api/types.ts';
import { t } from '../../../i18n.ts';
import AppButton from '../../../shared/components/AppButton.vue';
import { useEditor } from '../editor.ts';
import { isNumber } from '../model/defaults.ts';
import { OPERATOR_WORDS, operatorWords, takesValue } from '../words.ts';
import { constantOf } from './typed.ts';
import TypedInput from './TypedInput.vue';
import VariableButton from './VariableButton.vue';

const props = defineProps<{ condition: Condition; number: number; title?: string; removable: boolean }>();
const emit = defineEmits<{ change: [condition: Condition]; remove: [] }>();

const { visible } = useEditor();
const isVariable = computed(() => props.condition.value_type === 'variable');
const operators = computed(() => new Set([...Object.keys(OPERATOR_WORDS), props.condition.operator] as Operator[]));
const show = (value: Value) => (typeof value === 'object' && value ? JSON.stringify(value) : String(value ?? ''));

/** "Is" tells the number 5 from the text "5", so a constant takes the kind of what it is compared with. */
const wantsNumber = ({ variable, operator }: Condition) =>
  /^[<>]/.test(operator) || (/^不?是$/.test(operator) && isNumber(visible.value.find(({ name }) => name === variable)));
const lacksNumber = computed(() => {
  const { value } = props.condition;
  const isDate = /^\d{4}-\d\d-\d\d/.test(show(value ?? ''));
  return (
    !isVariable.value &&
    !isDate &&
    wantsNumber(props.condition) &&
    typeof constantOf(show(value || 0), true) !== 'number'
  );
});

function change(changes: Partial<Condition>) {
  const next = { ...props.condition, ...changes };
  if (next.value_type !== 'variable') next.value = constantOf(show(next.value ?? ''), wantsNumber(next));
  emit('change', next);
}
</script>

<template>
  <div class="card stack tight condition" role="group" :aria-label="title">
    <div v-if="removable" class="cluster">
      <strong class="grow small">{{ title }}</strong>
      <AppButton
        quiet
        compact
        :icon="X"
        :label="t('flows.conditions.remove', { n: number })"
        @click="$emit('remove')"
      />
    </div>
    <VariableButton
      :value="condition.variable"
      :aria-label="`${t('flows.conditions.variable')}: ${condition.variable}`"
      @choose="change({ variable: $event })"
    />
    <select
      class="input"
      :value="condition.operator"
      :aria-label="t('flows.conditions.operator')"
      @change="change({ operator: ($event.target as HTMLSelectElement).value as Operator })"
    >
      <option v-for="operator in operators" :key="operator" :value="operator">{{ operatorWords(operator) }}</option>
    </select>
    <template v-if="takesValue(condition.operator)">
      <VariableButton
        v-if="isVariable"
        :value="show(condition.value ?? '')"
        :aria-label="`${t('flows.conditions.value')}: ${condition.value}`"
        @choose="change({ value: $event })"
      />
      <TypedInput
        v-else
        :model-value="condition.value ?? ''"
        :parse="(typed) => constantOf(typed, wantsNumber(condition))"
        :show
        :aria-label="t('flows.conditions.value')"
        :placeholder="t('flows.conditions.value')"
        :aria-invalid="lacksNumber"
        @update:model-value="change({ value: $event })"
      />
      <p v-if="lacksNumber" class="small tone-danger toned" role="alert">{{ t('flows.conditions.number') }}</p>
      <button
        type="button"
        class="small link start"
        @click="change({ value: '', value_type: isVariable ? 'constant' : 'variable' })"
      >
        {{ t(isVariable ? 'flows.conditions.useConstant' : 'flows.conditions.useVariable') }}
      </button>
    </template>
  </div>
</template>

<style scoped>
.condition {
  padding: 8px;
}
</style>
