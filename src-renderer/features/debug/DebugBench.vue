<script setup lang="ts">
import { Bug, ChevronRight, FileDown, Pencil, SquareArrowOutUpRight, Square } from '@lucide/vue';
import { computed, onMounted, ref, shallowRef, useTemplateRef, watch } from 'vue';
import type { BranchView, Flow } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { tell, useAttempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { runRoute } from '../../shared/routes.ts';
import type { StepMark } from '../flows/canvas/drawing.ts';
import FlowCanvas from '../flows/canvas/FlowCanvas.vue';
import { locate } from '../flows/model/graph.ts';
import { placed } from '../flows/model/layout.ts';
import { useRunControls } from '../runs/controls.ts';
import type { RunState } from '../runs/run-state.ts';
import RunResult from '../runs/RunResult.vue';
import RunTrouble from '../runs/RunTrouble.vue';
import StateTag from '../runs/StateTag.vue';
import { isUnfinished } from '../runs/status.ts';
import { studioRoute } from '../studio/routes.ts';
import { laneState } from '../timeline/lanes.ts';
import FlowTallies from './FlowTallies.vue';
import RunQuestions from './RunQuestions.vue';
import RunTotals from './RunTotals.vue';
import StartDialog from './StartDialog.vue';
import StepInspector from './StepInspector.vue';
import StepTools from './StepTools.vue';
import { useTrace } from './trace.ts';

const props = defineProps<{ id: string; run: RunState; view: BranchView; flow: Flow }>();

const drawn = placed(props.flow);
const controls = useRunControls(props.run.id);
const trace = useTrace(
  () => props.run,
  () => props.view,
);
const { steps, fault, refresh } = trace;
const [canvas, panel] = [useTemplateRef('canvas'), useTemplateRef('panel')];
const selected = shallowRef<string[]>([]);
const startsAgain = ref(false);
onMounted(() => canvas.value?.focus());

const current = computed(() => locate(drawn, selected.value[0]));
const step = computed(() =>
  steps.value.find(({ node, loop }) => node === current.value?.node.id && loop === current.value.loop?.id),
);

const marks = computed(() => {
  const reached = steps.value.filter(({ whole }) => whole.state !== 'pending');
  const entries = reached.map(
    ({ node, whole: { tone, icon, busy, state, words, time, count } }): [string, StepMark] => {
      const text = [count, state === 'paused' || state === 'skipped' ? words : time].filter(Boolean).join(' · ');
      return [node, { tone, icon, busy, text, title: [words, time].filter(Boolean).join(', ') }];
    },
  );
  return Object.fromEntries(entries);
});

// The run leads the eye to where it waits, to where it failed, and to its result.
watch(
  () => trace.questions.value[0]?.request,
  () => {
    const [question] = trace.questions.value;
    if (!question) return;
    selected.value = [question.node];
    trace.item.value = undefined;
  },
);
watch(
  () => props.view.status === 'failed' && steps.value.findLast(({ whole }) => whole.state === 'failed')?.node,
  (node) => node && (selected.value = [node]),
);
watch(
  () => props.view.status === 'completed',
  () => (selected.value = []),
);

const { once } = useAttempt();
const saveLog = () =>
  once(async () => {
    const path = await invoke('flows.saveLog', { id: props.run.id });
    if (path) tell(t('debug.toolbar.logSaved', { path }));
  });
</script>

<template>
  <main class="debugger">
    <header class="cluster bar">
      <RouterLink to="/studio" class="muted figure">{{ t('shell.studio') }}</RouterLink>
      <ChevronRight class="muted" />
      <h1 class="truncate">{{ view.title }}</h1>
      <StateTag :state="laneState(view, run)" />
      <span class="grow" />
      <AppButton quiet compact :icon="FileDown" :label="t('debug.toolbar.log')" @click="saveLog" />
      <AppButton
        quiet
        compact
        :icon="SquareArrowOutUpRight"
        :label="t('debug.toolbar.page')"
        @click="$router.push(runRoute(run.id))"
      />
      <AppButton v-if="isUnfinished(run)" compact :icon="Square" @click="controls.stop()">{{
        t('debug.toolbar.stop')
      }}</AppButton>
      <AppButton v-else compact :icon="Bug" @click="$event.detail < 2 && (startsAgain = true)">{{
        t('debug.toolbar.again')
      }}</AppButton>
      <AppButton compact :icon="Pencil" @click="$router.push(studioRoute({ id, kind: 'flow' }))">{{
        t('debug.toolbar.edit')
      }}</AppButton>
    </header>
    <div class="bench">
      <FlowCanvas
        ref="canvas"
        v-model:selected="selected"
        class="grow"
        :flow="drawn"
        :marks
        readonly
        @open="panel?.focus()"
      />
      <aside
        ref="panel"
        class="stack panel"
        tabindex="-1"
        :aria-label="t('debug.panel.label')"
        @keydown.esc="canvas?.focus()"
      >
        <RunTotals :run :view />
        <LoadState v-if="fault" :fault @retry="refresh" />
        <RunQuestions :run :trace />
        <RunTrouble v-if="!view.parent && (!step || run.status === 'interrupted')" :run :root="view" />
        <section v-if="step && current" :key="step.key" class="stack step" :aria-label="step.name">
          <h2 class="truncate">{{ step.name }}</h2>
          <StepInspector :run :view :flow :trace :step />
          <StepTools :skill="id" :node="current.node" :from="{ ...trace.place, index: step.index }" />
        </section>
        <template v-else>
          <FlowTallies :run :branch="view.id" />
          <RunResult v-if="!view.parent" :run :root="view" />
          <p class="small muted">{{ t('debug.panel.tip') }}</p>
        </template>
      </aside>
    </div>
    <StartDialog v-if="startsAgain" :id mode="debug" @close="startsAgain = false" />
  </main>
</template>

<style scoped>
.debugger {
  container-type: inline-size;
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
}
.bar {
  flex: none;
  gap: 6px;
  height: 48px;
  padding: 0 16px 0 24px;
  border-bottom: 1px solid var(--line);
}
h1 {
  font-size: inherit;
  font-weight: 580;
  letter-spacing: 0;
}
.bench {
  display: flex;
  flex: 1;
  min-height: 0;
}
.panel {
  --gap: 14px;
  position: relative;
  flex: none;
  width: clamp(320px, 40cqw, 460px);
  padding: 12px 14px 24px;
  border-inline-start: 1px solid var(--line);
  outline: 0;
  overflow-y: auto;
  font-size: 13px;
}
.panel > * {
  flex: none;
}
.step {
  --gap: 10px;
  padding-top: 12px;
  border-top: 1px solid var(--line);
}
</style>
