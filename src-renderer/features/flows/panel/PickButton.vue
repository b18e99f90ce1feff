<script setup lang="ts">
import { shallowRef } from 'vue';
import ChoicePopup, { type Choice } from '../ChoicePopup.vue';

defineOptions({ inheritAttrs: false });
defineProps<{ search: string; choices: () => Choice[]; empty?: string; typed?: boolean }>();
defineEmits<{ choose: [value: string] }>();

const anchor = shallowRef<HTMLElement>();
</script>

<template>
  <button v-bind="$attrs" type="button" aria-haspopup="dialog" @click="anchor = $event.currentTarget as HTMLElement">
    <slot />
  </button>
  <ChoicePopup
    v-if="anchor"
    :anchor
    :label="search"
    :choices="choices()"
    :empty
    :typed
    @choose="$emit('choose', $event)"
    @close="anchor = undefined"
  />
</template>
