<script setup lang="ts">
import { Trash2 } from '@lucide/vue';
import { computed } from 'vue';
import type { OutputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import AppButton from '../../shared/components/AppButton.vue';
import { fileSize } from '../../shared/format.ts';

const props = defineProps<{ model: OutputOf<'embedded.list'>[number]; inUse: boolean; working: boolean }>();
defineEmits<{ act: []; remove: [] }>();

const ACTIONS = { absent: 'start', paused: 'resume', downloading: 'pause', ready: 'use', missing: undefined };

const action = computed(() => ACTIONS[props.model.state]);
const isPartial = computed(() => props.model.state === 'downloading' || props.model.state === 'paused');
const isLoading = computed(() => props.working && props.model.state === 'ready');

const detail = computed(() => {
  const { id, state, bytes, path, licence } = props.model;
  const [received, total] = [fileSize(bytes.received), fileSize(bytes.total)];
  if (isLoading.value) return t('models.embedded.loading');
  if (isPartial.value || state === 'missing') return t(`models.embedded.${state}`, { received, total });
  if (path) return `${t('models.embedded.own')} · ${total}`;
  return [
    t(`models.embedded.about.${id.replaceAll('.', '_')}`),
    state === 'ready' ? total : t('models.embedded.download', { size: total }),
    t('models.embedded.licence', { licence }),
  ].join(' · ');
});
</script>

<template>
  <li class="cluster model">
    <div class="grow">
      <div class="cluster">
        <strong class="truncate" :title="model.path ?? model.repository">{{ model.name }}</strong>
        <span v-if="inUse" class="tag tone-success">{{ t('models.embedded.inUse') }}</span>
        <span v-else-if="model.recommended" class="tag tone-accent">{{ t('models.embedded.recommended') }}</span>
        <span v-if="!model.fitsMemory && model.memoryGb" class="tag tone-warning">
          {{ t('models.embedded.tooLarge', { memory: model.memoryGb }) }}
        </span>
      </div>
      <div class="cluster small muted">
        <progress v-if="isPartial" :value="model.bytes.received" :max="model.bytes.total" :aria-label="model.name" />
        <span class="truncate figure">{{ detail }}</span>
      </div>
    </div>
    <AppButton
      v-if="model.state !== 'absent'"
      compact
      quiet
      :icon="Trash2"
      :label="t(model.path ? 'models.embedded.forgetNamed' : 'models.embedded.deleteNamed', { name: model.name })"
      @click="$emit('remove')"
    />
    <AppButton
      v-if="action && (!inUse || working)"
      class="action"
      compact
      :primary="model.recommended && action !== 'pause'"
      :busy="isLoading"
      :aria-label="t(`models.embedded.${action}Named`, { name: model.name })"
      @click="$emit('act')"
    >
      {{ t(`models.embedded.${action}`) }}
    </AppButton>
  </li>
</template>

<style scoped>
.model {
  padding: 9px 14px;
}
.action {
  justify-content: center;
  min-width: 84px;
}
progress {
  flex: none;
  width: 180px;
  accent-color: var(--accent);
}
</style>
