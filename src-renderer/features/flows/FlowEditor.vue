<script setup lang="ts">
import { CircleAlert, TriangleAlert } from '@lucide/vue';
import { useEventListener } from '@vueuse/core';
import { computed, nextTick, ref, shallowRef, useTemplateRef, watch } from 'vue';
import { useRouter } from 'vue-router';
import type { NodeType, OutputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { tell } from '../../shared/actions.ts';
import { skillRoute } from '../../shared/routes.ts';
import { provideBreakpoints } from '../debug/breakpoints.ts';
import DebugActions from '../debug/DebugActions.vue';
import StepTools from '../debug/StepTools.vue';
import type { StepMark } from './canvas/drawing.ts';
import FlowCanvas from './canvas/FlowCanvas.vue';
import ChoicePopup from './ChoicePopup.vue';
import { provideEditor } from './editor.ts';
import FlowToolbar from './FlowToolbar.vue';
import { disconnect, fitsInLoop, loopAt, moveSteps, type Spot } from './model/edits.ts';
import type { Point } from './model/geometry.ts';
import { allNodes } from './model/graph.ts';
import FlowPanel from './panel/FlowPanel.vue';
import ProblemList from './ProblemList.vue';
import SaveTrouble from './SaveTrouble.vue';
import StepPalette from './StepPalette.vue';
import { STEP_ICONS, STEP_TYPES } from './words.ts';

const props = defineProps<{
  opened: OutputOf<'flows.open'>;
  /** The debugger is shown instead. What can be undone is kept. */
  aside: boolean;
}>();

const router = useRouter();
const editor = provideEditor(props.opened);
const { flow, selected, current, check, edit } = editor;
provideBreakpoints(() => editor.file.id);
const canvas = useTemplateRef('canvas');
const panel = useTemplateRef('panel');
const listsProblems = ref(false);
const adding = shallowRef<{ spot?: Spot; point: Point }>();
watch(canvas, (shown) => shown?.focus(), { flush: 'post' });

const marks = computed(() => {
  const { errors = [], warnings = [] } = check.data.value?.report ?? {};
  const byStep = Map.groupBy([...errors, ...warnings], ({ node_id }) => node_id ?? '');
  const entries = [...byStep].map(([id, findings]): [string, StepMark] => {
    const isError = errors.some(({ node_id }) => node_id === id);
    const title = findings.map(({ message }) => message).join('\n');
    return [
      id,
      isError ? { tone: 'danger', icon: CircleAlert, title } : { tone: 'warning', icon: TriangleAlert, title },
    ];
  });
  return Object.fromEntries(entries);
});

const hasStart = computed(() => flow.value.nodes.some(({ type }) => type === 'start'));
const types = computed(() => STEP_TYPES.filter((type) => type !== 'start' || !hasStart.value));
const choices = computed(() => {
  const { spot } = adding.value ?? {};
  const fits = (type: NodeType) =>
    !(spot?.to && type === 'end') && (fitsInLoop(type) || !spot || !loopAt(flow.value, spot));
  return types.value.filter(fits).map((value) => ({
    value,
    label: t(`flows.types.${value}.name`),
    note: t(`flows.types.${value}.about`),
    icon: STEP_ICONS[value],
  }));
});

function drop(type: NodeType, spot: Spot, onto?: string) {
  if (onto) selected.value = [onto];
  void editor.add(type, onto ? undefined : spot);
  canvas.value?.focus();
}

async function openSettings(id: string) {
  listsProblems.value = false;
  selected.value = [id];
  canvas.value?.reveal(id);
  await nextTick();
  panel.value?.focus();
}

function tidy() {
  editor.tidy();
  void canvas.value?.frame();
}

/** Saves the flow, and says so if it cannot run. */
async function ready(): Promise<boolean> {
  await editor.settled();
  await Promise.all([editor.save(), check.refresh()]);
  if (editor.fault.value) return false;
  if (!check.data.value?.report.errors.length) return true;
  listsProblems.value = true;
  tell(t('flows.toolbar.fixFirst'), 'danger');
  return false;
}

const run = async () => (await ready()) && router.push(skillRoute(editor.file.id));

const remove = () => editor.remove(canvas.value?.selectedEdges());
const offerStep = () => (adding.value = { point: canvas.value?.pointAt(selected.value[0]) ?? { x: 0, y: 0 } });
const CANVAS_KEYS: Record<string, () => unknown> = {
  a: offerStep,
  '+': offerStep,
  c: () => panel.value?.connect(),
  delete: remove,
  backspace: remove,
};
const SHORTCUTS: Record<string, (event: KeyboardEvent) => unknown> = {
  z: ({ shiftKey }) => editor.travel(shiftKey ? 'forward' : 'back'),
  y: () => editor.travel('forward'),
  a: () => (selected.value = allNodes(flow.value).map(({ id }) => id)),
  c: editor.copy,
  x: () => [editor.copy(), remove()],
  v: editor.paste,
  d: editor.duplicate,
};

useEventListener('keydown', (event) => {
  if (props.aside) return;
  const target = event.target as HTMLElement;
  const isShortcut = event.ctrlKey || event.metaKey;
  const isForText = target.closest('input, textarea, [contenteditable], [role=dialog]');
  const isOnCanvas = target.closest('[role=application]');
  if (isForText || adding.value || event.altKey || (!isOnCanvas && (!isShortcut || String(getSelection())))) return;
  const act = (isShortcut ? SHORTCUTS : CANVAS_KEYS)[event.key.toLowerCase()];
  if (!act) return;
  event.preventDefault();
  act(event);
});
</script>

<template>
  <main v-if="!aside" class="editor">
    <FlowToolbar @tidy="tidy" @run="run"><DebugActions :id="editor.file.id" :ready /></FlowToolbar>
    <SaveTrouble />
    <div class="bench">
      <StepPalette :types @choose="editor.add" />
      <div class="grow stage">
        <FlowCanvas
          ref="canvas"
          v-model:selected="selected"
          :flow
          :marks
          @open="openSettings"
          @move="(moves, topic) => edit((draft) => moveSteps(draft, moves), topic)"
          @connect="editor.join"
          @disconnect="(key) => edit((draft) => disconnect(draft, [key]))"
          @add="(spot, point) => (adding = { spot, point })"
          @drop="drop"
        />
        <ProblemList v-model:open="listsProblems" @go="openSettings" />
      </div>
      <FlowPanel ref="panel" @leave="canvas?.focus()"
        ><StepTools v-if="current" :skill="editor.file.id" :node="current.node" :ready
      /></FlowPanel>
    </div>
    <ChoicePopup
      v-if="adding"
      :anchor="adding.point"
      :label="t('flows.palette.search')"
      :choices
      @choose="(type) => [editor.add(type as NodeType, adding?.spot), canvas?.focus()]"
      @close="adding = undefined"
    />
  </main>
</template>

<style scoped>
.editor {
  container-type: inline-size;
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
}
.bench {
  display: flex;
  flex: 1;
  min-height: 0;
}
.stage {
  position: relative;
  display: grid;
}
</style>
