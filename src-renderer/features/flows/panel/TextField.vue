<script setup lang="ts">
import FormField from '../../../shared/components/FormField.vue';

defineProps<{ label: string; hint?: string; long?: boolean }>();
const text = defineModel<string>({ default: '' });
</script>

<template>
  <FormField v-slot="{ control }" :label :hint>
    <textarea v-if="long" v-bind="control" v-model="text" class="input" />
    <input v-else v-bind="control" v-model="text" class="input" />
  </FormField>
</template>
