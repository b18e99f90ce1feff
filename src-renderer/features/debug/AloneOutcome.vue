<script setup lang="ts">
import { Square } from '@lucide/vue';
import { computed, useTemplateRef, watch } from 'vue';
import type { BranchView, Flow } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import { runRoute } from '../../shared/routes.ts';
import { useRunControls } from '../runs/controls.ts';
import type { RunState } from '../runs/run-state.ts';
import { isUnfinished } from '../runs/status.ts';
import RunQuestions from './RunQuestions.vue';
import StepInspector from './StepInspector.vue';
import { useTrace } from './trace.ts';

const props = defineProps<{ run: RunState; view: BranchView; flow: Flow }>();

const controls = useRunControls(props.run.id);
const trace = useTrace(
  () => props.run,
  () => props.view,
);
const step = computed(() => trace.steps.value.at(-1));
const section = useTemplateRef('section');
watch(
  () => step.value?.state,
  () => section.value?.scrollIntoView({ block: 'start' }),
  { flush: 'post' },
);
</script>

<template>
  <section ref="section" class="stack outcome" :aria-label="t('debug.alone.outcome')">
    <header class="cluster">
      <h3 class="grow">{{ t('debug.alone.outcome') }}</h3>
      <AppButton v-if="isUnfinished(run)" compact :icon="Square" @click="controls.stop()">{{
        t('runs.stop')
      }}</AppButton>
      <RouterLink :to="runRoute(run.id)" class="link small">{{ t('debug.toolbar.page') }}</RouterLink>
    </header>
    <RunQuestions :run :trace />
    <AppCallout v-if="view.failure && !step?.state" tone="danger" :text="view.failure.message" />
    <StepInspector v-else-if="step" :run :view :flow :trace :step />
  </section>
</template>

<style scoped>
.outcome {
  padding-top: 12px;
  border-top: 1px solid var(--line);
}
</style>
