<script setup lang="ts">
import { computed } from 'vue';
import type { FlowNode } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { useBreakpoints } from './breakpoints.ts';

const props = defineProps<{ node: FlowNode }>();

const breakpoints = useBreakpoints();
const isSet = computed(() => breakpoints?.nodes.value.includes(props.node.id) ?? false);
</script>

<template>
  <button
    v-if="breakpoints && node.type !== 'start'"
    type="button"
    class="nodrag dot"
    tabindex="-1"
    :aria-pressed="isSet"
    :aria-label="t('debug.breakpoint.toggle', { name: node.name })"
    :title="t('debug.breakpoint.label')"
    @click.stop="breakpoints.set(node.id, !isSet)"
    @dblclick.stop
  />
</template>

<style scoped>
.dot {
  position: absolute;
  inset: 23px auto auto -8px;
  width: 14px;
  height: 14px;
  border: 1px solid var(--danger);
  border-radius: 50%;
  background: var(--raised);
  opacity: 0;
}
:hover > .dot {
  opacity: 1;
}
.dot[aria-pressed='true'] {
  background: var(--danger);
  opacity: 1;
}
</style>
