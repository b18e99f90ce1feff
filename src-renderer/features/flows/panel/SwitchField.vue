<script setup lang="ts">
import AppSwitch from '../../../shared/components/AppSwitch.vue';

defineProps<{ label: string; hint?: string }>();
const on = defineModel<boolean>({ default: false });
</script>

<template>
  <div class="stack tight small">
    <label class="cluster"
      ><strong class="grow">{{ label }}</strong
      ><AppSwitch v-model="on"
    /></label>
    <p v-if="hint" class="muted">{{ hint }}</p>
  </div>
</template>
