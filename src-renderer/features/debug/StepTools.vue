<script setup lang="ts">
import { FlaskConical } from '@lucide/vue';
import { defineAsyncComponent, ref, useId } from 'vue';
import type { FlowNode, InputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppSwitch from '../../shared/components/AppSwitch.vue';
import { useBreakpoints } from './breakpoints.ts';

const AloneDialog = defineAsyncComponent(() => import('./AloneDialog.vue'));

const NEEDS_OTHERS = ['start', 'end', 'for', 'aggregate'];

const props = defineProps<{
  skill: string;
  node: FlowNode;
  from?: InputOf<'flows.stepForm'>['from'];
  /** Saves the flow, and resolves with whether it can run. */
  ready?: () => Promise<boolean>;
}>();

const id = useId();
const breakpoints = useBreakpoints();
const isOpen = ref(false);
const open = async () => (isOpen.value = (await props.ready?.()) ?? true);
</script>

<template>
  <div v-if="node.type !== 'start'" class="stack tools">
    <div v-if="breakpoints" class="cluster">
      <label :for="id" class="grow">{{ t(from ? 'debug.breakpoint.next' : 'debug.breakpoint.label') }}</label>
      <AppSwitch
        :id
        :model-value="breakpoints.nodes.value.includes(node.id)"
        @update:model-value="breakpoints.set(node.id, $event)"
      />
    </div>
    <AppButton v-if="!NEEDS_OTHERS.includes(node.type)" class="start" compact :icon="FlaskConical" @click="open">{{
      t('debug.alone.open')
    }}</AppButton>
    <AloneDialog v-if="isOpen" :name="node.name" :request="{ skill, node: node.id, from }" @close="isOpen = false" />
  </div>
</template>

<style scoped>
.tools {
  --gap: 10px;
  padding-top: 12px;
  border-top: 1px solid var(--line);
}
</style>
