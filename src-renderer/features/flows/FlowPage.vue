<script setup lang="ts">
import { computed, defineAsyncComponent } from 'vue';
import { useRoute } from 'vue-router';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageFrame from '../../shared/components/PageFrame.vue';
import { useLive } from '../../shared/live.ts';
import { provideBreakpoints } from '../debug/breakpoints.ts';
import { reveal } from '../library/actions.ts';
import FlowEditor from './FlowEditor.vue';

const FlowDebugger = defineAsyncComponent(() => import('../debug/FlowDebugger.vue'));

const props = defineProps<{ id: string }>();

const { data, fault, refresh } = useLive(() => invoke('flows.open', { id: props.id }));
const route = useRoute();
const runId = computed(() => String(route.query.run ?? ''));
provideBreakpoints(() => props.id);
</script>

<template>
  <FlowDebugger v-if="runId" :id :run-id :branch="String(route.query.branch ?? 'root')" />
  <FlowEditor v-if="data" :opened="data" :aside="Boolean(runId)" />
  <PageFrame v-else-if="!runId" :title="id" :parent="{ title: t('shell.studio'), to: '/studio' }">
    <LoadState :fault @retry="refresh">
      <AppButton v-if="fault?.code !== 'skill-not-found'" compact @click="reveal(id)">{{
        t('library.showFile')
      }}</AppButton>
    </LoadState>
  </PageFrame>
</template>
