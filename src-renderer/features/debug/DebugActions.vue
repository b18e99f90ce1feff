<script setup lang="ts">
import { Bot, Bug, FlaskConical, History, Share } from '@lucide/vue';
import { defineAsyncComponent, shallowRef } from 'vue';
import { useRouter } from 'vue-router';
import type { SkillSummary } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { attempt, tell } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import MoreMenu from '../../shared/components/MoreMenu.vue';
import { editorRoute } from '../editor/routes.ts';
import { debugRoute } from './trace.ts';

const ExportDialog = defineAsyncComponent(() => import('../export/ExportDialog.vue'));
const StartDialog = defineAsyncComponent(() => import('./StartDialog.vue'));

const props = defineProps<{
  id: string;
  /** Saves the flow, and resolves with whether it can run. */
  ready: () => Promise<boolean>;
}>();

const router = useRouter();
const mode = shallowRef<'debug' | 'outside'>();
const exported = shallowRef<SkillSummary>();
const whenReady = (act: () => unknown) => attempt(async () => (await props.ready()) && act());

const showLast = () =>
  attempt(async () => {
    const run = await invoke('flows.lastRun', { skill: props.id });
    return run ? router.push(debugRoute(props.id, run)) : tell(t('debug.toolbar.neverRun'));
  });

const ITEMS = [
  { label: 'last', icon: History, act: showLast },
  {
    label: 'export',
    icon: Share,
    act: () => whenReady(async () => (exported.value = await invoke('library.get', { id: props.id }))),
  },
  { label: 'tests', icon: FlaskConical, act: () => router.push(editorRoute(props.id, 'tests')) },
  { label: 'outside', icon: Bot, act: () => whenReady(() => (mode.value = 'outside')) },
].map((item) => ({ ...item, label: `debug.toolbar.${item.label}`, offered: true }));
</script>

<template>
  <MoreMenu :items="ITEMS" />
  <AppButton compact :icon="Bug" @click="whenReady(() => (mode = 'debug'))">{{ t('debug.toolbar.debug') }}</AppButton>
  <StartDialog v-if="mode" :id :mode @close="mode = undefined" />
  <ExportDialog v-if="exported" :skill="exported" @close="exported = undefined" />
</template>
