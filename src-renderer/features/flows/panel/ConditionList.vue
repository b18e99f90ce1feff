<script setup lang="ts">
import { Plus } from '@lucide/vue';
import { computed } from 'vue';
import type { IfConfig, NodeOf } from '../../../../src-main/api/types.ts';
import { t } from '../../../i18n.ts';
import AppButton from '../../../shared/components/AppButton.vue';
import { newCondition } from '../model/defaults.ts';
import { reshapeIf } from '../model/edits.ts';
import ConditionRow from './ConditionRow.vue';
import SelectField from './SelectField.vue';
import { useStep } from './step.ts';

const props = defineProps<{ label: string; node: NodeOf<'if'> }>();

const { flow, visible, edit, set } = useStep(() => props.node);
const conditions = computed(() => props.node.config.conditions);
const reshape = (settings: Partial<IfConfig>, removed?: number) =>
  edit((draft) => reshapeIf(draft, props.node.id, settings, removed));
const setMode = (mode?: string) =>
  reshape({ branch_mode: mode === 'multi' ? mode : undefined, combinator: mode === 'or' ? mode : undefined });
</script>

<template>
  <div class="stack tight">
    <strong class="small">{{ label }}</strong>
    <ConditionRow
      v-for="(condition, index) in conditions"
      :key="index"
      :condition
      :number="index + 1"
      :title="t(node.config.branch_mode ? 'flows.handles.case' : 'flows.conditions.title', { n: index + 1 })"
      :removable="conditions.length > 1"
      @change="set({ conditions: conditions.with(index, $event) })"
      @remove="reshape({ conditions: conditions.toSpliced(index, 1) }, index)"
    />
    <AppButton
      compact
      class="start"
      :icon="Plus"
      @click="reshape({ conditions: [...conditions, newCondition(flow, visible)] })"
    >
      {{ t('flows.conditions.add') }}
    </AppButton>
  </div>
  <SelectField
    v-if="conditions.length > 1"
    :model-value="node.config.branch_mode ?? node.config.combinator"
    :label="t('flows.conditions.mode')"
    :options="['and', 'or', 'multi']"
    words="flows.conditions.modes"
    usual="and"
    @update:model-value="setMode"
  />
</template>
