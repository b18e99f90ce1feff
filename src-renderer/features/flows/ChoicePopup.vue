<script lang="ts">
export interface Choice {
  value: string;
  label: string;
  note?: string;
  icon?: Component;
}
</script>

<script setup lang="ts">
import { Search } from '@lucide/vue';
import {
  ListboxContent,
  ListboxFilter,
  ListboxItem,
  ListboxRoot,
  PopoverAnchor,
  PopoverContent,
  PopoverPortal,
  PopoverRoot,
} from 'reka-ui';
import { type Component, computed, ref } from 'vue';
import { t } from '../../i18n.ts';
import type { Point } from './model/geometry.ts';

const MOST_SHOWN = 60;

const props = defineProps<{
  anchor: HTMLElement | Point;
  label: string;
  choices: Choice[];
  /** Said where there is nothing to choose from. */
  empty?: string;
  /** What is typed may be chosen too. */
  typed?: boolean;
}>();
const emit = defineEmits<{ choose: [value: string]; close: [] }>();

const opener = document.activeElement as HTMLElement | null;
const query = ref('');
const reference = computed(() => {
  const { anchor } = props;
  return anchor instanceof HTMLElement ? anchor : { getBoundingClientRect: () => new DOMRect(anchor.x, anchor.y + 8) };
});

const shown = computed(() => {
  const text = query.value.trim();
  const has = (words = '') => words.toLowerCase().includes(text.toLowerCase());
  const byLabel = props.choices.filter(({ label }) => has(label));
  const found = [...byLabel, ...props.choices.filter(({ label, note }) => !has(label) && has(note))];
  const isNew = props.typed && text && !props.choices.some(({ value }) => value === text);
  const own: Choice[] = isNew ? [{ value: text, label: t('flows.choice.typed', { text }) }] : [];
  return [...found.slice(0, MOST_SHOWN), ...own];
});

function choose(value: unknown) {
  opener?.focus({ preventScroll: true });
  emit('choose', String(value));
  emit('close');
}
</script>

<template>
  <PopoverRoot open @update:open="$emit('close')">
    <PopoverAnchor :reference class="unseen" />
    <PopoverPortal>
      <PopoverContent
        class="floating choice-popup"
        :aria-label="label"
        :side-offset="4"
        :collision-padding="10"
        @escape-key-down="opener?.focus({ preventScroll: true })"
        @close-auto-focus.prevent
      >
        <ListboxRoot selection-behavior="replace" highlight-on-hover class="stack" @update:model-value="choose">
          <label class="input cluster">
            <Search class="muted" />
            <ListboxFilter v-model="query" :aria-label="label" :placeholder="label" spellcheck="false" />
          </label>
          <ListboxContent v-if="shown.length" :aria-label="label" class="options">
            <ListboxItem v-for="choice in shown" :key="choice.value" :value="choice.value" class="cluster option">
              <component :is="choice.icon" v-if="choice.icon" class="muted" />
              <span class="grow">
                <span class="truncate">{{ choice.label }}</span>
                <span class="truncate small muted">{{ choice.note }}</span>
              </span>
            </ListboxItem>
          </ListboxContent>
          <p v-else class="small muted option">{{ (!choices.length && empty) || t('flows.choice.none') }}</p>
        </ListboxRoot>
      </PopoverContent>
    </PopoverPortal>
  </PopoverRoot>
</template>

<style>
.choice-popup {
  display: flex;
  width: 340px;
  max-height: min(420px, var(--reka-popover-content-available-height));
  padding: 6px;

  & > .stack {
    --gap: 4px;
    flex: 1;
  }
  .input {
    flex: none;
  }
  .options {
    overflow-y: auto;
  }
  .option {
    gap: 10px;
    padding: 5px 8px;
    border-radius: 6px;
    line-height: 1.35;
    cursor: default;
  }
  [data-highlighted] {
    background: var(--pressed);
  }
}
</style>
