<script setup lang="ts">
import { computed } from 'vue';
import type { NodeOf } from '../../../../src-main/api/types.ts';
import { t } from '../../../i18n.ts';
import { useLive } from '../../../shared/live.ts';
import { givenBy } from '../given.ts';
import { useStep } from './step.ts';
import VariableChips from './VariableChips.vue';

const props = defineProps<{ label: string; hint?: string; node: NodeOf<'for'> }>();

const { set } = useStep(() => props.node);
const body = () => props.node.config.body.nodes;
const { data: given } = useLive(() => givenBy(body()), { source: body });
const own = ['index', 'item'].map((name) => ({ name, type: 'any', from: props.node.id }));
const collect = computed(() => props.node.config.collect ?? []);
const note = computed(() => {
  if (!collect.value.length) return t('flows.settings.for.collectLast');
  return Array.isArray(collect.value) ? props.hint : t('flows.settings.for.collectOne');
});
</script>

<template>
  <VariableChips
    :model-value="[collect].flat()"
    :label
    :hint="note"
    :among="[...own, ...(given ?? []).flat()]"
    @update:model-value="set({ collect: $event })"
  />
</template>
