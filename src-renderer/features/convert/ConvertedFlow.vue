<script setup lang="ts">
import { watch } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../i18n.ts';
import { useAttempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import type { RunState } from '../runs/run-state.ts';
import { studioRoute } from '../studio/routes.ts';

const props = defineProps<{ run: RunState }>();

const router = useRouter();
const { busy, once } = useAttempt();

const open = () =>
  once(async () => {
    const { id } = await invoke('convert.keep', { id: props.run.id });
    await router.push(studioRoute({ id, kind: 'flow' }));
  });

// Only for someone who was watching: one who comes back to the run has come to read it.
watch(
  () => props.run.status,
  (status) => status === 'completed' && open(),
);
</script>

<template>
  <AppCallout
    v-if="run.status === 'completed'"
    tone="success"
    :title="t('convert.ready')"
    :text="t('convert.readyHint')"
  >
    <AppButton compact primary :busy @click="open">{{ t('convert.open') }}</AppButton>
  </AppCallout>
  <AppCallout
    v-else-if="run.status === 'failed'"
    tone="warning"
    :title="t('convert.faulty')"
    :text="t('convert.faultyHint')"
  >
    <AppButton compact :busy @click="open">{{ t('convert.open') }}</AppButton>
  </AppCallout>
</template>
