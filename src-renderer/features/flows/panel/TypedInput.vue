<script setup lang="ts" generic="Parsed">
import { ref, watch } from 'vue';

/** Text that stands for another kind of value. What is half typed ("12.") is kept for as long as it means the same. */
const props = defineProps<{ parse: (typed: string) => Parsed; show: (value: Parsed) => string; long?: boolean }>();
const value = defineModel<Parsed>({ required: true });
const typed = ref(props.show(value.value));

watch(value, (given) => {
  if (props.show(props.parse(typed.value)) !== props.show(given)) typed.value = props.show(given);
});

function take(text: string) {
  typed.value = text;
  value.value = props.parse(text);
}
</script>

<template>
  <component :is="long ? 'textarea' : 'input'" class="input" :value="typed" @input="take($event.target.value)" />
</template>
