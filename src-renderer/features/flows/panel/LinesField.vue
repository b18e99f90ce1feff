<script setup lang="ts">
import FormField from '../../../shared/components/FormField.vue';
import { linesOf } from './typed.ts';
import TypedInput from './TypedInput.vue';

defineProps<{ label: string; hint?: string }>();
const lines = defineModel<string[]>({ default: () => [] });
</script>

<template>
  <FormField v-slot="{ control }" :label :hint>
    <TypedInput v-bind="control" v-model="lines" long :parse="linesOf" :show="(each) => each.join('\n')" />
  </FormField>
</template>
