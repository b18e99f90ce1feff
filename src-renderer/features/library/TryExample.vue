<script setup lang="ts">
import { computed } from 'vue';
import type { OutputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { useAttempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import type { RunDraft } from './drafts.ts';

const props = defineProps<{ skill: OutputOf<'library.get'>; draft: RunDraft }>();

const { busy, once } = useAttempt();
const isOffered = computed(
  () => Boolean(props.skill.example) || props.skill.files.some(({ path }) => path === 'example/form.yaml'),
);
let lastAttached: string[] = [];

/** Words and files that the person has added stay. */
async function fill({ skill, draft } = props) {
  const { input, fields, attachments } = await invoke('library.example', { id: skill.id });
  if (!draft.text.includes(input)) draft.text = [draft.text.trim(), input].filter(Boolean).join('\n\n');
  for (const [name, value] of Object.entries(fields)) draft.fields.set(name, value);
  draft.attachments = [...draft.attachments.filter((path) => !lastAttached.includes(path)), ...attachments];
  lastAttached = attachments;
}
</script>

<template>
  <button v-if="isOffered" type="button" class="link" :aria-busy="busy || undefined" @click="once(fill)">
    {{ t('library.form.example') }}
  </button>
</template>
