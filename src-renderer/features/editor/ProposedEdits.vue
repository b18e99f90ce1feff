<script setup lang="ts">
import type { InboxRequest } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { useLive } from '../../shared/live.ts';
import FileDiffs from './FileDiffs.vue';

const props = defineProps<{ request: InboxRequest; setId: string; testing: boolean }>();

const {
  data: files,
  fault,
  refresh,
} = useLive(async () => {
  const set = { id: props.request.runId, setId: props.setId };
  const { changes } = await invoke('changes.get', set);
  return Promise.all(
    changes
      .filter(({ isFolder }) => !isFolder)
      .map(async ({ id: changeId, path, kind }) => {
        const diff = await invoke('changes.diff', { ...set, changeId });
        return { path, kind, hunks: diff.kind === 'text' ? diff.hunks : undefined };
      }),
  );
});
const action = useAction();
// All or none: the edits were checked together.
const decide = (decision: 'approved' | 'rejected') =>
  action.run(() => invoke('inbox.answer', { id: props.request.id, decision }));
</script>

<template>
  <FileDiffs v-if="files" :files />
  <LoadState v-else :fault @retry="refresh" />
  <slot />
  <AppCallout v-if="action.fault.value" tone="danger" :text="action.fault.value.message" />
  <footer class="cluster wrap">
    <span class="grow small muted">{{ t('editor.improve.untouched') }}</span>
    <AppButton @click="decide('rejected')">{{ t('editor.improve.refuse') }}</AppButton>
    <AppButton primary :busy="action.busy.value" :disabled="!files || testing" @click="decide('approved')">{{
      t('editor.improve.accept')
    }}</AppButton>
  </footer>
</template>
