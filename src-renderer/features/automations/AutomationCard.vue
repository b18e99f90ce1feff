<script setup lang="ts">
import { CalendarClock, ChevronRight, FolderInput, FolderOpen, Pencil, Play, Trash2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../i18n.ts';
import { attempt, useAttempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppSwitch from '../../shared/components/AppSwitch.vue';
import ConfirmDialog from '../../shared/components/ConfirmDialog.vue';
import FiringRows from './FiringRows.vue';
import FiringTag from './FiringTag.vue';
import { type Automation, dayAndTime, triggerWords } from './words.ts';

const props = defineProps<{ automation: Automation }>();
defineEmits<{ edit: [] }>();
const open = defineModel<boolean>('open', { required: true });

const { id } = props.automation;
const confirming = ref(false);
const { once } = useAttempt();
const watches = computed(() => props.automation.trigger.type === 'folder');
const when = computed(() => {
  const { trigger, upcoming, queued } = props.automation;
  const next = upcoming[0] && t('automations.when.next', { time: dayAndTime(upcoming[0]) });
  return [triggerWords(trigger), next, queued && t('automations.when.queued', queued)].filter(Boolean).join(' · ');
});

const setOn = (on: boolean) => attempt(() => invoke('automations.setPaused', { id, paused: !on }));
const reveal = () => attempt(() => invoke('automations.reveal', { id }));
const remove = () => attempt(() => invoke('automations.remove', { id }));
const runNow = () =>
  once(async () => {
    const [file] = watches.value ? await invoke('app.choosePaths', { kind: 'file' }) : [];
    if (file || !watches.value) await invoke('automations.runNow', { id, file });
  });
</script>

<template>
  <section class="card rows" :aria-label="automation.name">
    <div class="cluster head">
      <button type="button" class="row grow" data-row :aria-expanded="open" @click="open = !open">
        <span class="tile" :class="automation.state === 'on' ? 'tone-accent' : 'tone-neutral'">
          <component :is="watches ? FolderInput : CalendarClock" />
        </span>
        <span class="grow">
          <strong class="truncate">{{ automation.name }}</strong>
          <span class="truncate small muted" :title="when">{{ when }}</span>
        </span>
        <span v-if="automation.state !== 'on' && automation.last?.state !== 'running'" class="tag tone-neutral">{{
          t('automations.row.paused')
        }}</span>
        <FiringTag v-else-if="automation.last" :firing="automation.last" />
        <ChevronRight class="muted" :class="{ open }" />
      </button>
      <AppSwitch
        :model-value="automation.state === 'on'"
        :aria-label="t('automations.row.switch', { name: automation.name })"
        @update:model-value="setOn"
      />
    </div>

    <div v-if="automation.state === 'failing' || automation.trouble" class="notice">
      <AppCallout v-if="automation.trouble" tone="warning" :text="automation.trouble.message">
        <template v-if="automation.trouble.code === 'folder'" #default>
          <AppButton compact @click="$emit('edit')">{{ t('automations.row.chooseFolder') }}</AppButton>
        </template>
      </AppCallout>
      <AppCallout
        v-else
        tone="danger"
        :title="t('automations.row.failing')"
        :text="automation.last?.message ?? undefined"
      >
        <AppButton compact @click="setOn(true)">{{ t('automations.row.resume') }}</AppButton>
        <AppButton compact @click="$emit('edit')">{{ t('automations.row.edit') }}</AppButton>
      </AppCallout>
    </div>

    <template v-if="open">
      <div class="cluster wrap notice">
        <AppButton compact :icon="Play" @click="runNow">{{
          t(`automations.row.${watches ? 'runOnFile' : 'runNow'}`)
        }}</AppButton>
        <AppButton compact :icon="Pencil" @click="$emit('edit')">{{ t('automations.row.edit') }}</AppButton>
        <AppButton compact :icon="FolderOpen" @click="reveal">{{ t('automations.row.results') }}</AppButton>
        <span class="grow" />
        <AppButton compact quiet :icon="Trash2" @click="confirming = true">{{ t('automations.row.delete') }}</AppButton>
      </div>
      <FiringRows :id />
    </template>

    <ConfirmDialog
      v-if="confirming"
      :title="t('automations.row.confirm.title', { name: automation.name })"
      :text="t('automations.row.confirm.text')"
      :action="t('automations.row.delete')"
      @confirm="remove"
      @close="confirming = false"
    />
  </section>
</template>

<style scoped>
.head {
  padding-inline-end: 14px;
}
.head:has(> .row:hover) {
  background: var(--hover);
}
.head > .row:hover {
  background: none;
}
.open {
  rotate: 90deg;
}
.notice {
  padding: 10px 14px;
}
</style>
