<script setup lang="ts">
import { Share, Workflow } from '@lucide/vue';
import { computed } from 'vue';
import MoreMenu from '../../shared/components/MoreMenu.vue';
import { useConvert } from '../convert/convert.ts';
import { useRunControls } from './controls.ts';
import type { RunState } from './run-state.ts';

const props = defineProps<{ run: RunState }>();

const controls = useRunControls(props.run.id);
const convert = useConvert();

const items = computed(() => {
  const { id, status, branches } = props.run;
  const wentWell = status === 'completed' && branches.get('root')?.kind === 'agent';
  return [
    { label: 'runs.export', icon: Share, act: controls.export, offered: true },
    { label: 'convert.start', icon: Workflow, act: () => convert({ run: id }), offered: wentWell },
  ];
});
</script>

<template>
  <MoreMenu :items />
</template>
