<script setup lang="ts">
import { ref, useId, watch } from 'vue';

/** A name is taken only once it is whole, since its uses follow it. `take` returns why it will not do, if so. */
defineOptions({ inheritAttrs: false });
const props = defineProps<{ name: string; take: (typed: string) => string | undefined }>();

const typed = ref(props.name);
const error = ref<string>();
const errorId = useId();
watch(
  () => props.name,
  (name) => ([typed.value, error.value] = [name, undefined]),
);

function finish() {
  if (!typed.value.trim()) typed.value = props.name;
  error.value = typed.value === props.name ? undefined : props.take(typed.value.trim());
}
</script>

<template>
  <input
    v-bind="$attrs"
    v-model="typed"
    class="input"
    spellcheck="false"
    maxlength="100"
    :aria-invalid="Boolean(error)"
    :aria-describedby="error && errorId"
    @change="finish"
  />
  <p v-if="error" :id="errorId" class="small tone-danger toned" role="alert">{{ error }}</p>
</template>

<style scoped>
p {
  order: 1;
  width: 100%;
}
</style>
