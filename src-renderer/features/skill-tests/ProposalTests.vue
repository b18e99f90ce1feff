<script setup lang="ts">
import { watchEffect } from 'vue';
import { t } from '../../i18n.ts';
import { attempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageSection from '../../shared/components/PageSection.vue';
import { hintOf, useReport } from './results.ts';
import TestResults from './TestResults.vue';

/** `isOpen` while the edits wait to be accepted. */
const props = defineProps<{ runId: string; skill: string; isOpen?: boolean }>();
const testing = defineModel<boolean>('testing');

const { data: report, fault, refresh } = useReport(() => invoke('tests.tryProposal', { runId: props.runId }));
watchEffect(() => (testing.value = report.value?.status === 'running'));

const stop = () => attempt(() => invoke('tests.stop', { ref: props.skill, slot: 'proposal' }));
const again = () => attempt(() => invoke('tests.tryProposal', { runId: props.runId, again: true }).then(refresh));
</script>

<template>
  <PageSection v-if="report" :title="t('skill-tests.proposal.title')" :hint="hintOf(report)">
    <template v-if="isOpen && !testing" #actions>
      <AppButton quiet compact @click="again">{{ t('skill-tests.proposal.again') }}</AppButton>
    </template>
    <TestResults :report @stop="stop" />
  </PageSection>
  <LoadState v-else-if="fault" :fault @retry="refresh" />
</template>
