<script setup lang="ts">
import { Activity, CalendarClock, Compass, House, Inbox, LibraryBig, PencilRuler, Settings } from '@lucide/vue';
import { useRoute } from 'vue-router';
import { n, t } from '../../i18n.ts';
import { moveAmongRows } from '../../shared/lists.ts';
import { useInboxStore } from '../inbox/store.ts';
import AppMark from './AppMark.vue';

const PLACES = [
  { name: 'home', to: '/', icon: House },
  { name: 'library', to: '/library', icon: LibraryBig },
  { name: 'discover', to: '/discover', icon: Compass },
  { name: 'runs', to: '/runs', icon: Activity },
  { name: 'inbox', to: '/inbox', icon: Inbox },
  { name: 'studio', to: '/studio', icon: PencilRuler },
  { name: 'automations', to: '/automations', icon: CalendarClock },
  { name: 'settings', to: '/settings', icon: Settings },
];

const route = useRoute();
const inbox = useInboxStore();
</script>

<template>
  <nav :aria-label="t('shell.navigation')" @keydown="moveAmongRows">
    <AppMark class="brand" />
    <RouterLink
      v-for="{ name, to, icon } in PLACES"
      :key="name"
      :to
      class="cluster"
      :class="name"
      :aria-current="`/${route.path.split('/')[1]}` === to ? 'page' : undefined"
      draggable="false"
      data-row
    >
      <component :is="icon" />
      <span class="grow">{{ t(`shell.${name}`) }}</span>
      <span v-if="name === 'inbox' && inbox.open?.length" class="count figure">{{ n(inbox.open.length) }}</span>
    </RouterLink>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  flex: none;
  flex-direction: column;
  gap: 2px;
  width: clamp(164px, 18vw, 212px);
  padding: 0 10px 10px;
  border-inline-end: 1px solid var(--line);
  background: var(--sunken);
  user-select: none;
}
.brand {
  height: 48px;
  margin-bottom: 4px;
  padding-inline: 7px;
}
a {
  gap: 11px;
  height: 32px;
  padding-inline: 10px 7px;
  border-radius: var(--radius);
  color: var(--muted);
  font-weight: 520;
  outline-offset: -2px;
}
a:hover {
  background: var(--hover);
}
a[aria-current] {
  background: var(--pressed);
  color: var(--text);
}
.settings {
  margin-top: auto;
}
.count {
  min-width: 19px;
  padding: 1px 6px;
  border-radius: 99px;
  background: var(--accent);
  color: var(--on-accent);
  font-size: 11px;
  font-weight: 600;
  text-align: center;
}
</style>
