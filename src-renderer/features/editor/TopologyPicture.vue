<script setup lang="ts">
import { computed } from 'vue';
import { type Topology, treeOf } from './topology.ts';
import TopologyStep from './TopologyStep.vue';

const props = defineProps<{ topology: Topology }>();
const tree = computed(() => treeOf(props.topology));
</script>

<template>
  <figure v-if="tree" :aria-label="$t('editor.topology.label')">
    <TopologyStep :step="tree" />
  </figure>
</template>
