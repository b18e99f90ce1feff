<script setup lang="ts">
import FormField from '../../../shared/components/FormField.vue';
import VariableButton from './VariableButton.vue';

defineProps<{ label: string; hint?: string; types?: string[] }>();
const value = defineModel<string>();
</script>

<template>
  <FormField v-slot="{ control }" :label :hint>
    <VariableButton v-bind="control" :value :types @choose="value = $event" />
  </FormField>
</template>
