<script setup lang="ts">
import { computed } from 'vue';
import type { BranchView } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import LoadState from '../../shared/components/LoadState.vue';
import PageSection from '../../shared/components/PageSection.vue';
import { useLive } from '../../shared/live.ts';
import { pageOfRun, runRoute } from '../../shared/routes.ts';
import FollowUp from './FollowUp.vue';
import ResultText from './ResultText.vue';
import { filesOf, type RunState } from './run-state.ts';
import RunFiles from './RunFiles.vue';
import { isInstall } from './status.ts';

const props = defineProps<{ run: RunState; root: BranchView; noFollowUp?: boolean }>();

const done = computed(() => props.root.status === 'completed');
const result = computed(() => (done.value ? props.run : props.run.earlier));
const takesMessage = computed(() => {
  const { kind, status } = props.root;
  if (props.noFollowUp) return false;
  return kind === 'agent' && status !== 'running' && (status === 'cancelled' || result.value !== undefined);
});
const ownPage = computed(() => (pageOfRun(props.run) === runRoute(props.run.id) ? undefined : pageOfRun(props.run)));

// Listing a workspace can be slow, so it waits for the moments at which someone would look.
const {
  data: made,
  fault,
  refresh,
} = useLive(() => invoke('runs.files', { id: props.run.id }), {
  source: () => `${props.run.status} ${props.root.endedAt} ${props.run.requests[0]?.id}`,
});
const files = computed(() => filesOf({ ...props.run, artifacts: result.value?.artifacts ?? [] }, made.value ?? []));
</script>

<template>
  <PageSection
    v-if="result || files.length"
    :title="t(done ? 'runs.result' : result ? 'chat.earlierResult' : 'runs.files.soFar')"
  >
    <template v-if="ownPage" #actions>
      <RouterLink :to="ownPage" class="link small">{{
        t(run.skill === '@helper' ? 'chat.open' : 'scaffold.open')
      }}</RouterLink>
    </template>
    <div class="card rows">
      <div v-if="result" class="summary">
        <ResultText v-if="result.summary" :text="result.summary" :kind="root.kind" />
        <p v-else class="muted">{{ t('runs.noSummary') }}</p>
        <RouterLink v-if="isInstall(run)" to="/library" class="link small">{{ t('runs.openLibrary') }}</RouterLink>
      </div>
      <RunFiles v-if="files.length" :id="run.id" :files :shows-main="!noFollowUp" />
      <FollowUp v-if="takesMessage" :id="run.id" />
    </div>
    <LoadState v-if="fault" :fault @retry="refresh" />
  </PageSection>
  <div v-else-if="takesMessage" class="card rows"><FollowUp :id="run.id" /></div>
</template>

<style scoped>
.summary {
  padding: 15px 18px;
  font-size: 14px;
}
</style>
