<script setup lang="ts">
import { Pause, Play, RotateCw, Square } from '@lucide/vue';
import { t } from '../../i18n.ts';
import AppButton from '../../shared/components/AppButton.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageFrame from '../../shared/components/PageFrame.vue';
import PageSection from '../../shared/components/PageSection.vue';
import RunChanges from '../changes/RunChanges.vue';
import ConvertedFlow from '../convert/ConvertedFlow.vue';
import FlowTallies from '../debug/FlowTallies.vue';
import RequestList from '../inbox/RequestList.vue';
import SaveAsSkill from '../scaffold/SaveAsSkill.vue';
import SaveAsTest from '../skill-tests/SaveAsTest.vue';
import RunTimeline from '../timeline/RunTimeline.vue';
import { useRunControls } from './controls.ts';
import RunHeading from './RunHeading.vue';
import RunMenu from './RunMenu.vue';
import RunResult from './RunResult.vue';
import RunTrouble from './RunTrouble.vue';
import { isInstall, isLive, isUnfinished } from './status.ts';
import { useRun } from './use-run.ts';

const props = defineProps<{ id: string }>();

const { run, root, fault, refresh } = useRun(props.id);
const controls = useRunControls(props.id);
</script>

<template>
  <PageFrame :title="run?.title ?? t('runs.run')" :parent="{ title: t('shell.runs'), to: '/runs' }">
    <template v-if="run" #actions>
      <SaveAsSkill v-if="run.status === 'completed' && run.skill === '@helper'" :run-id="id" />
      <SaveAsTest v-if="!run.skill.startsWith('@') && ['completed', 'failed'].includes(run.status)" :run-id="id" />
      <RunMenu v-if="!isInstall(run)" :run />
      <template v-if="isLive(run) && !isInstall(run)">
        <AppButton
          compact
          :primary="run.paused"
          :icon="run.paused ? Play : Pause"
          @click="run.paused ? controls.resume() : controls.pause()"
        >
          {{ t(run.paused ? 'runs.continue' : 'runs.pause') }}
        </AppButton>
      </template>
      <AppButton v-if="isUnfinished(run)" compact :icon="Square" @click="controls.stop()">{{
        t('runs.stop')
      }}</AppButton>
      <!-- It takes the place of Stop, whose second click must not start a run. -->
      <AppButton v-else-if="!isInstall(run)" compact :icon="RotateCw" @click="$event.detail < 2 && controls.rerun()">{{
        t('runs.again')
      }}</AppButton>
    </template>

    <LoadState v-if="!run || fault" :fault @retry="refresh">
      <AppButton compact @click="$router.push('/runs')">{{ t('runs.back') }}</AppButton>
    </LoadState>
    <div v-if="run && root" class="stack parts">
      <RunHeading :run :root />
      <PageSection v-if="run.requests.length" :title="t('inbox.waiting')">
        <RequestList :requests="run.requests" :first="3" in-run />
      </PageSection>
      <FlowTallies :run />
      <RunTrouble :run :root />
      <ConvertedFlow v-if="run.skill === '@convert'" :run />
      <RunChanges v-if="run.attachments.length || run.changes" :run />
      <RunResult :run :root />
      <RunTimeline v-if="!isInstall(run)" :run />
    </div>
  </PageFrame>
</template>

<style scoped>
.parts {
  --gap: 22px;
}
</style>
