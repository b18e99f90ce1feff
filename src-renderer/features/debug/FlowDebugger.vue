<script setup lang="ts">
import { t } from '../../i18n.ts';
import LoadState from '../../shared/components/LoadState.vue';
import PageFrame from '../../shared/components/PageFrame.vue';
import { studioRoute } from '../studio/routes.ts';
import DebugBench from './DebugBench.vue';
import LoadedRun from './LoadedRun.vue';

defineProps<{ id: string; runId: string; branch: string }>();
</script>

<template>
  <LoadedRun :id="runId" :key="`${runId} ${branch}`" :branch>
    <template #default="loaded"><DebugBench :id v-bind="loaded" /></template>
    <template #waiting="{ fault, retry }">
      <PageFrame :title="t('debug.toolbar.debug')" :parent="{ title: id, to: studioRoute({ id, kind: 'flow' }) }">
        <LoadState :fault @retry="retry" />
      </PageFrame>
    </template>
  </LoadedRun>
</template>
