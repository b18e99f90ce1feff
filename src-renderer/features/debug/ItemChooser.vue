<script setup lang="ts">
import { ChevronLeft, ChevronRight } from '@lucide/vue';
import { computed } from 'vue';
import { n, t } from '../../i18n.ts';
import { attempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import type { Step, Tally, Trace } from './trace.ts';

const props = defineProps<{ trace: Trace; step: Step; loop: string; tally: Tally }>();

const { item, place } = props.trace;
const chosen = computed(() => (item.value?.loop === props.loop ? item.value.index : undefined));
const index = computed(() => chosen.value ?? props.step.index ?? 0);
const choose = (wanted: number) =>
  (item.value = { loop: props.loop, index: Math.max(0, Math.min(props.tally.total - 1, Math.round(wanted) || 0)) });

function takeTyped({ target }: Event) {
  const box = target as HTMLInputElement;
  box.valueAsNumber = choose(box.valueAsNumber - 1).index + 1;
}

const findFailed = () =>
  attempt(async () =>
    choose((await invoke('flows.nextFailed', { ...place, loop: props.loop, index: chosen.value })) ?? index.value),
  );
</script>

<template>
  <div class="stack tight">
    <div class="cluster">
      <label class="cluster figure">
        {{ t('debug.item.label') }}
        <input
          class="input"
          type="number"
          min="1"
          :max="tally.total"
          :value="index + 1"
          @focus="choose(index)"
          @change="takeTyped"
        />
      </label>
      <span class="grow muted figure">{{ t('debug.item.of', { total: n(tally.total) }) }}</span>
      <AppButton compact :icon="ChevronLeft" :label="t('debug.item.previous')" @click="choose(index - 1)" />
      <AppButton compact :icon="ChevronRight" :label="t('debug.item.next')" @click="choose(index + 1)" />
    </div>
    <div class="cluster wrap small">
      <span class="grow truncate muted">{{ step.label }}</span>
      <button v-if="tally.failed" type="button" class="link" @click="findFailed">
        {{ t('debug.item.nextFailed') }}
      </button>
      <button v-if="chosen !== undefined" type="button" class="link" @click="item = undefined">
        {{ t('debug.item.latest') }}
      </button>
    </div>
  </div>
</template>

<style scoped>
.input {
  width: 76px;
  min-height: 28px;
  padding-block: 2px;
}
</style>
