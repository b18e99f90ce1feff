<script setup lang="ts">
import { computed } from 'vue';
import type { FlowNode } from '../../../../src-main/api/types.ts';
import { t, te } from '../../../i18n.ts';
import type { Setting } from './settings.ts';
import { useStep } from './step.ts';

const props = defineProps<{ node: FlowNode; name: string; setting: Setting }>();

const { set } = useStep(() => props.node);
const words = computed(() => {
  const key = `flows.settings.${props.node.type}.${props.name}`;
  return { label: t(key), ...(te(`${key}Hint`) && { hint: t(`${key}Hint`) }) };
});

const value = computed(() => Reflect.get(props.node.config, props.name));

function take(given: unknown) {
  const isEmpty = given === '' || given === false || (Array.isArray(given) && !given.length);
  set({ [props.name]: props.setting.optional && isEmpty ? undefined : given });
}
</script>

<template>
  <component :is="setting.control" v-if="setting.whole" v-bind="words" :node />
  <component
    :is="setting.control"
    v-else
    v-bind="{ ...words, ...setting.props }"
    :model-value="value"
    @update:model-value="take"
  />
</template>
