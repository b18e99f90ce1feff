<script setup lang="ts">
import { ref } from 'vue';
import { t } from '../../i18n.ts';
import { attempt, tell } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppDialog from '../../shared/components/AppDialog.vue';
import { useLive } from '../../shared/live.ts';
import { type Editing, editOf, type OpenFile } from './editing.ts';
import FileDiffs from './FileDiffs.vue';

const props = defineProps<{ editing: Editing; file: OpenFile }>();

const comparing = ref(false);
const { data: compared } = useLive(
  async () => {
    const [edit, onDisk] = [editOf(props.file), props.file.onDisk];
    return { ...(await invoke('editor.compareWithDisk', { edit, onDisk: onDisk ?? '' })), text: edit.text, onDisk };
  },
  { source: () => [props.file.text, props.file.onDisk] },
);

function keepBoth(): void {
  const { merged, text, onDisk } = compared.value ?? {};
  const isCurrent = text === props.file.text && onDisk === props.file.onDisk;
  if (isCurrent && merged !== undefined) props.editing.carryOn(props.file, merged);
}

const takeTheirs = () =>
  attempt(async () => {
    await props.editing.setAside([props.file]);
    tell(t('editor.setAside'));
  });
</script>

<template>
  <AppCallout
    tone="warning"
    :title="t(file.onDisk === null ? 'editor.conflict.deleted' : 'editor.conflict.title', { file: file.path })"
    :text="t('editor.conflict.text')"
  >
    <AppButton v-if="compared?.merged !== undefined" compact primary @click="keepBoth">{{
      t('editor.conflict.both')
    }}</AppButton>
    <AppButton compact @click="editing.carryOn(file, file.text)">{{ t('editor.conflict.mine') }}</AppButton>
    <AppButton compact @click="takeTheirs">{{ t('editor.conflict.theirs') }}</AppButton>
    <AppButton compact quiet @click="comparing = true">{{ t('editor.conflict.compare') }}</AppButton>
    <AppDialog v-if="comparing && compared" :title="t('editor.conflict.differences')" wide @close="comparing = false">
      <FileDiffs :files="[{ path: file.path, kind: 'edited', hunks: compared.hunks }]" />
    </AppDialog>
  </AppCallout>
</template>
