<script setup lang="ts">
import { ChevronLeft, ChevronRight } from '@lucide/vue';
import { computed, watchEffect } from 'vue';
import { n, t } from '../../i18n.ts';
import AppButton from './AppButton.vue';

const props = defineProps<{
  size: number;
  /** How many there are, or with `atLeast`, how many are known. */
  total: number;
  atLeast?: boolean;
}>();
const page = defineModel<number>({ required: true });

const last = computed(() => Math.max(0, Math.ceil(props.total / props.size) - 1));
const range = computed(() => ({
  from: n(page.value * props.size + 1),
  to: n(Math.min(props.total, (page.value + 1) * props.size)),
  total: n(props.total),
}));

// The list may shrink under an open page.
watchEffect(() => {
  if (page.value > last.value) page.value = last.value;
});
</script>

<template>
  <nav v-if="last > 0" class="cluster" :aria-label="t('common.pages.label')">
    <span class="grow muted small figure">{{
      t(`common.pages.${atLeast ? 'range' : size === 1 ? 'one' : 'of'}`, range)
    }}</span>
    <AppButton compact :icon="ChevronLeft" :disabled="page === 0" @click="page--">
      {{ t('common.pages.previous') }}
    </AppButton>
    <AppButton compact :disabled="page === last" @click="page++"
      >{{ t('common.pages.next') }}<ChevronRight
    /></AppButton>
  </nav>
</template>
