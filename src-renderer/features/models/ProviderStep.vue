<script setup lang="ts">
import { Cloud, Laptop, Server } from '@lucide/vue';
import { computed } from 'vue';
import type { ProviderId, ProviderView } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { moveAmongRows } from '../../shared/lists.ts';

const props = defineProps<{ providers: ProviderView[]; running: ProviderId[] }>();
defineEmits<{ choose: [id: ProviderId] }>();

const groupOf = ({ id, needsKey }: ProviderView) =>
  id === 'embedded' ? id : props.running.includes(id) ? 'running' : needsKey ? 'hosted' : 'own';
const groups = computed(() =>
  ['running', 'embedded', 'hosted', 'own']
    .map((name) => ({ name, members: props.providers.filter((provider) => groupOf(provider) === name) }))
    .filter(({ members }) => members.length),
);
</script>

<template>
  <div class="stack" @keydown="moveAmongRows">
    <div
      v-for="{ name, members } in groups"
      :key="name"
      class="stack tight"
      role="group"
      :aria-label="t(`models.provider.groups.${name}`)"
    >
      <p class="small muted">{{ t(`models.provider.groups.${name}`) }}</p>
      <div class="providers" :class="name">
        <button
          v-for="provider in members"
          :key="provider.id"
          type="button"
          class="card row"
          data-row
          @click="$emit('choose', provider.id)"
        >
          <span
            class="tile"
            :class="name === 'running' ? 'tone-success' : name === 'embedded' ? 'tone-accent' : 'tone-neutral'"
          >
            <component :is="provider.local ? Laptop : provider.needsKey ? Cloud : Server" />
          </span>
          <span class="grow">
            <strong class="truncate">{{ name === 'embedded' ? t('models.provider.embedded') : provider.name }}</strong>
            <span class="truncate small muted">{{ t(`models.provider.about.${provider.id}`) }}</span>
          </span>
          <span v-if="name === 'running'" class="tag tone-success">{{ t('models.provider.running') }}</span>
          <span v-else-if="provider.connected" class="tag tone-accent">{{ t('models.provider.connected') }}</span>
        </button>
      </div>
    </div>
  </div>
</template>

<style scoped>
.providers {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  gap: 8px;
}
.embedded {
  grid-template-columns: minmax(0, 1fr);
}
.row {
  gap: 10px;
  padding: 7px 10px;
  line-height: 1.35;
}
</style>
