<script setup lang="ts">
import { computed } from 'vue';
import { invoke } from '../../shared/bridge.ts';
import LoadState from '../../shared/components/LoadState.vue';
import { useLive } from '../../shared/live.ts';
import { useRun } from '../runs/use-run.ts';

const props = defineProps<{ id: string; branch: string }>();

const { run, fault, refresh } = useRun(props.id);
const pinned = useLive(() => invoke('flows.pinned', { id: props.id, branch: props.branch }));
const view = computed(() => run.value?.branches.get(props.branch));
</script>

<template>
  <slot v-if="run && view && pinned.data.value" :run :view :flow="pinned.data.value.flow" />
  <slot v-else name="waiting" :fault="fault ?? pinned.fault.value" :retry="() => [refresh(), pinned.refresh()]">
    <LoadState :fault="fault ?? pinned.fault.value" @retry="[refresh(), pinned.refresh()]" />
  </slot>
</template>
