<script setup lang="ts">
import { type Component, computed, defineAsyncComponent } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageFrame from '../../shared/components/PageFrame.vue';
import SegmentedChoice from '../../shared/components/SegmentedChoice.vue';
import { useLive } from '../../shared/live.ts';

/** Each is given the `skill`, and is named by `editor.tabs.<key>`. */
const TABS: Record<string, Component> = {
  edit: defineAsyncComponent(() => import('./EditTab.vue')),
  improve: defineAsyncComponent(() => import('./ImproveTab.vue')),
  tests: defineAsyncComponent(() => import('../skill-tests/TestsTab.vue')),
};

const props = defineProps<{ id: string }>();

const [route, router] = [useRoute(), useRouter()];
const {
  data: skill,
  fault,
  refresh,
} = useLive(() => invoke('editor.describe', { id: props.id }), { on: ['library'], source: () => route.query.tab });
const options = computed(() => Object.keys(TABS).map((value) => ({ value, label: t(`editor.tabs.${value}`) })));
const tab = computed({
  get: () => Object.keys(TABS).find((key) => key === route.query.tab) ?? 'edit',
  set: (tab) => void router.replace({ query: { tab } }),
});
</script>

<template>
  <PageFrame :class="tab" :title="skill?.title ?? id" :parent="{ title: t('shell.studio'), to: '/studio' }">
    <template v-if="skill" #actions>
      <SegmentedChoice v-model="tab" :label="t('editor.tabs.label')" :options />
    </template>
    <h1 class="unseen">{{ skill?.title ?? id }}</h1>
    <LoadState v-if="!skill || fault" :fault @retry="refresh">
      <AppButton compact @click="router.push('/studio')">{{ t('editor.back') }}</AppButton>
    </LoadState>
    <component :is="TABS[tab]" v-if="skill" :skill @changed="refresh" />
  </PageFrame>
</template>

<style scoped>
.edit :deep(.column) {
  --gap: 12px;
  max-width: 1400px;
  height: 100%;
  padding: 14px 12px 16px 24px;
}
</style>
