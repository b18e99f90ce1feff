<script lang="ts">
import { ref } from 'vue';

/** Outside the component, so that leaving the page does not lose it. */
const description = ref('');
</script>

<script setup lang="ts">
import { Sparkles } from '@lucide/vue';
import { watch } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageFrame from '../../shared/components/PageFrame.vue';
import PageSection from '../../shared/components/PageSection.vue';
import { sendOnEnter } from '../../shared/keys.ts';
import { useLive } from '../../shared/live.ts';
import { draftRoute } from '../../shared/routes.ts';
import { openSetup } from '../models/setup-request.ts';
import { useModelsStore } from '../models/store.ts';
import RunRows from '../runs/RunRows.vue';

const DRAFTS = 10;

const props = defineProps<{ suggested?: string }>();

const router = useRouter();
const models = useModelsStore();
const { busy, fault, run } = useAction();
const { data: drafts } = useLive(() => invoke('runs.list', { skill: '@scaffold', limit: DRAFTS }), { on: ['runs'] });

watch(
  () => props.suggested,
  (suggested) => (description.value = suggested ?? description.value),
  { immediate: true },
);

function start() {
  if (models.lacksDefault) return openSetup();
  if (!description.value.trim()) return;
  return run(async () => {
    await router.push(draftRoute(await invoke('scaffold.start', { description: description.value })));
    description.value = '';
  });
}
</script>

<template>
  <PageFrame :title="t('scaffold.title')" :parent="{ title: t('shell.studio'), to: '/studio' }">
    <form class="stack" @submit.prevent="start">
      <div>
        <h1>
          <label for="description">{{ t('scaffold.describe.label') }}</label>
        </h1>
        <p class="muted">{{ t('scaffold.describe.hint') }}</p>
      </div>
      <textarea
        id="description"
        v-model="description"
        class="input"
        :placeholder="t('scaffold.describe.placeholder')"
        data-autofocus
        @keydown.enter="sendOnEnter($event, start)"
      />
      <LoadState v-if="fault" :fault @retry="start" />
      <footer v-if="models.lacksDefault" class="cluster">
        <span class="muted">{{ t('scaffold.describe.needsModel') }}</span>
        <AppButton primary submit>{{ t('models.connect') }}</AppButton>
      </footer>
      <footer v-else class="cluster">
        <AppButton primary submit :icon="Sparkles" :disabled="!description.trim()" :busy>{{
          t('scaffold.describe.start')
        }}</AppButton>
      </footer>
    </form>
    <PageSection v-if="drafts?.length" :title="t('scaffold.describe.drafts')"><RunRows :runs="drafts" /></PageSection>
  </PageFrame>
</template>

<style scoped>
textarea {
  min-height: 120px;
  padding: 13px 16px;
  border-radius: var(--radius-large);
  font-size: 15px;
}
footer {
  justify-content: flex-end;
}
</style>
