<script setup lang="ts">
import { computed } from 'vue';
import type { NodeOf } from '../../../../src-main/api/types.ts';
import { t } from '../../../i18n.ts';
import LinesField from './LinesField.vue';
import SelectField from './SelectField.vue';
import { useStep } from './step.ts';
import { linesOf } from './typed.ts';

const props = defineProps<{ label: string; node: NodeOf<'ask'> }>();

const { current, set } = useStep(() => props.node);
const way = computed(() => props.node.config.answer ?? (props.node.config.options ? 'choose' : 'approve'));
const rejecting = computed(() =>
  t(current.value?.loop ? 'flows.settings.ask.rejectedItem' : 'flows.settings.ask.rejectedFlow'),
);
const setWay = (chosen?: string) =>
  set({
    answer: chosen === 'text' ? chosen : undefined,
    options: chosen === 'choose' ? linesOf(t('flows.defaults.options')) : undefined,
  });
</script>

<template>
  <SelectField
    :model-value="way"
    :label
    :hint="way === 'approve' ? rejecting : undefined"
    :options="['approve', 'choose', 'text']"
    words="flows.settings.ask.answerOptions"
    @update:model-value="setWay"
  />
  <LinesField
    v-if="way === 'choose'"
    :model-value="node.config.options"
    :label="t('flows.settings.ask.options')"
    :hint="t('flows.settings.ask.optionsHint')"
    @update:model-value="set({ options: $event })"
  />
</template>
