<script setup lang="ts">
import { Ellipsis } from '@lucide/vue';
import {
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuPortal,
  DropdownMenuRoot,
  DropdownMenuTrigger,
} from 'reka-ui';
import type { Component } from 'vue';
import { t } from '../../i18n.ts';
import AppButton from './AppButton.vue';

/** Each `label` is the key of its words. */
defineProps<{ items: { label: string; icon: Component; act: () => unknown; offered: boolean }[] }>();
</script>

<template>
  <DropdownMenuRoot :modal="false">
    <DropdownMenuTrigger as-child>
      <AppButton compact :icon="Ellipsis">{{ t('library.more') }}</AppButton>
    </DropdownMenuTrigger>
    <DropdownMenuPortal>
      <DropdownMenuContent class="floating menu" align="end" :side-offset="6">
        <DropdownMenuItem
          v-for="{ label, icon, act } in items.filter(({ offered }) => offered)"
          :key="label"
          class="cluster"
          @select="act"
        >
          <component :is="icon" class="muted" />{{ t(label) }}
        </DropdownMenuItem>
      </DropdownMenuContent>
    </DropdownMenuPortal>
  </DropdownMenuRoot>
</template>

<style>
.menu {
  padding: 5px;

  [role='menuitem'] {
    padding: 6px 16px 6px 9px;
    border-radius: 6px;
    outline: 0;
    cursor: default;
  }
  [data-highlighted] {
    background: var(--pressed);
  }
}
</style>
