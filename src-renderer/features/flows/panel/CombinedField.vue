<script setup lang="ts">
import { computed } from 'vue';
import type { NodeOf } from '../../../../src-main/api/types.ts';
import { useLive } from '../../../shared/live.ts';
import { givenBy } from '../given.ts';
import { useStep } from './step.ts';
import VariableChips from './VariableChips.vue';

const props = defineProps<{ label: string; hint?: string; node: NodeOf<'aggregate'> }>();

const { current, set } = useStep(() => props.node);
// Unlike other steps, this one may use what was made on only some of the paths.
const before = computed(() => {
  const { nodes = [], edges = [] } = current.value?.graph ?? {};
  return nodes.filter(({ id }) => edges.some(({ source, target }) => source === id && target === props.node.id));
});
const { data: given } = useLive(() => givenBy(before.value), { source: () => before.value });
</script>

<template>
  <VariableChips
    :model-value="node.config.inputs"
    :label
    :hint
    :among="(given ?? []).flat()"
    @update:model-value="set({ inputs: $event.length ? $event : undefined })"
  />
</template>
