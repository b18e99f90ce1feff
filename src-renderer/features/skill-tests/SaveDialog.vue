<script setup lang="ts">
import { computed } from 'vue';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppDialog from '../../shared/components/AppDialog.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { useLive } from '../../shared/live.ts';
import { counted } from '../changes/words.ts';
import CaseForm from './CaseForm.vue';
import type { Expectation } from './expectations.ts';

const NAMED_FILES = 3;

const props = defineProps<{ runId: string }>();
const emit = defineEmits<{ close: []; saved: [skill: string] }>();

const { data: draft, fault, refresh } = useLive(() => invoke('tests.draft', { runId: props.runId }));
const note = computed(() => {
  const { attached = [], answers = [] } = draft.value ?? {};
  const names = [...attached.slice(0, NAMED_FILES), ...(attached.length > NAMED_FILES ? ['…'] : [])].join(', ');
  return [
    names && t('skill-tests.save.files', { names }),
    answers.length > 0 && counted('skill-tests.save.answers', answers.length),
  ]
    .filter(Boolean)
    .join(' ');
});

async function save(edits: { name: string; expect: Expectation[] }): Promise<void> {
  emit('saved', (await invoke('tests.save', { runId: props.runId, ...edits })).skill);
  emit('close');
}
</script>

<template>
  <AppDialog :title="t('skill-tests.save.open')" form @close="$emit('close')">
    <CaseForm v-if="draft" :name="draft.name" :expect="draft.expect" :note :save @close="$emit('close')" />
    <AppCallout v-else-if="fault?.code === 'cannot-save-test'" tone="neutral" :text="fault.message" />
    <LoadState v-else :fault @retry="refresh" />
  </AppDialog>
</template>
