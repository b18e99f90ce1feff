<script setup lang="ts">
import { computed } from 'vue';
import type { BranchView } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import { skillRoute } from '../../shared/routes.ts';
import { faultTitle } from '../models/faults.ts';
import ModelPicker from '../models/ModelPicker.vue';
import { useRunControls } from './controls.ts';
import type { RunState } from './run-state.ts';
import { isInstall } from './status.ts';

const props = defineProps<{ run: RunState; root: BranchView }>();

const controls = useRunControls(props.run.id);
/** Code that passes on a model's failure keeps only its words, and the remedy goes by its kind. */
const failure = computed(() => {
  const own = props.root.failure;
  if (own?.code !== 'job-failed') return own;
  const below = Array.from(props.run.branches.values(), (branch) => branch.failure);
  return below.findLast((each) => each && faultTitle(each) && own.message.endsWith(each.message)) ?? own;
});
const remedy = computed(() => {
  if (!failure.value || isInstall(props.run)) return undefined;
  if (['bad-key', 'no-model', 'no-credit'].includes(failure.value.code)) return 'settings';
  if (faultTitle(failure.value) || failure.value.code === 'repeating') return 'model';
  return props.root.status === 'failed' && !props.run.skill.startsWith('@') ? 'skill' : undefined;
});
</script>

<template>
  <AppCallout
    v-if="run.status === 'interrupted'"
    tone="warning"
    :title="t('runs.interrupted.title')"
    :text="run.failure?.message ?? t('runs.interrupted.text')"
  >
    <AppButton primary compact :busy="controls.busy" @click="controls.resume">{{
      t('runs.interrupted.resume')
    }}</AppButton>
  </AppCallout>
  <AppCallout
    v-else-if="failure"
    :tone="root.status === 'failed' ? 'danger' : 'neutral'"
    :title="faultTitle(failure) ?? t(root.status === 'failed' ? 'runs.failed' : 'runs.stopped')"
    :text="failure.message"
  >
    <AppButton v-if="remedy === 'settings'" primary compact @click="$router.push('/settings?section=models')">{{
      t('common.openSettings')
    }}</AppButton>
    <AppButton :primary="remedy !== 'settings'" compact :busy="controls.busy" @click="controls.retry()">{{
      t('common.tryAgain')
    }}</AppButton>
    <AppButton v-if="remedy === 'skill'" compact @click="$router.push(skillRoute(run.skill))">{{
      t('runs.openSkill')
    }}</AppButton>
    <ModelPicker
      v-else-if="remedy"
      class="compact"
      :placeholder="t('runs.otherModel')"
      @choose="controls.retry(undefined, $event)"
    />
  </AppCallout>
  <AppCallout v-else-if="run.paused" tone="neutral" :title="t('runs.paused.title')" :text="t('runs.paused.text')" />
</template>
