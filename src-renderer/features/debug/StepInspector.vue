<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import type { BranchView, Flow } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppDisclosure from '../../shared/components/AppDisclosure.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { useLive } from '../../shared/live.ts';
import { locate } from '../flows/model/graph.ts';
import { handleWords } from '../flows/words.ts';
import type { RunState } from '../runs/run-state.ts';
import ItemChooser from './ItemChooser.vue';
import StepTry from './StepTry.vue';
import { type Step, tallyWords, type Trace } from './trace.ts';
import ValueList from './ValueList.vue';

const props = defineProps<{ run: RunState; view: BranchView; trace: Trace; step: Step; flow?: Flow }>();

const { draftOf } = props.trace;
const {
  data: detail,
  fault,
  refresh,
} = useLive(() => {
  const { node, loop, index } = props.step;
  return invoke('flows.step', { ...props.trace.place, node, loop, index });
});
watch(() => `${props.step.index} ${props.step.seq}`, refresh);

const state = computed(() => props.step.one.state);
const tally = computed(
  () => props.trace.steps.value.find(({ node, loop }) => !loop && node === props.step.loop)?.tally,
);
const way = computed(() => {
  const { node } = (props.flow && locate(props.flow, props.step.node)) ?? {};
  const { handle } = props.step;
  return node && handle && handle !== 'out' ? handleWords(node, handle) : undefined;
});
const last = computed(() => detail.value?.tries.at(-1));
// At a breakpoint they are what one has stopped to see.
const showsVariables = ref(false);
watch(state, (now) => now === 'paused' && (showsVariables.value = true), { immediate: true });
</script>

<template>
  <div class="stack inspector">
    <ItemChooser v-if="step.loop && tally?.total" :trace :step :loop="step.loop" :tally />
    <p class="cluster wrap">
      <span class="tag" :class="`tone-${step.one.tone}`">
        <component :is="step.one.icon" :class="{ spin: step.one.busy }" />{{ step.one.words }}
      </span>
      <span v-if="step.one.time" class="small muted figure">{{ step.one.time }}</span>
      <span v-if="step.tally">{{ tallyWords(step.tally) }}</span>
      <span v-if="way">{{ t('debug.step.took', { way }) }}</span>
    </p>
    <LoadState v-if="!detail || fault" :fault @retry="refresh" />
    <p v-else-if="state === 'pending'" class="muted">{{ t('debug.step.notReached') }}</p>
    <p v-else-if="state === 'skipped'" class="muted">{{ t('debug.step.skipped') }}</p>
    <template v-else>
      <AppCallout v-if="detail.error" tone="danger" :text="detail.error" />
      <section v-if="detail.produced.length" class="stack tight" :aria-label="t('debug.step.produced')">
        <h3 class="small">{{ t('debug.step.produced') }}</h3>
        <ValueList :values="detail.produced" />
      </section>
      <AppDisclosure
        v-for="work in detail.tries.slice(0, -1)"
        :key="work.key"
        :label="t('debug.step.try', work.number)"
        :note="work.error"
      >
        <AppCallout v-if="work.error" tone="warning" :text="work.error" />
        <StepTry :run :view :work :draft-of :live="false" />
      </AppDisclosure>
      <StepTry v-if="last" :key="last.key" :run :view :work="last" :draft-of :live="state === 'working'" />
      <AppDisclosure v-model:open="showsVariables" :label="t('debug.step.variables')">
        <ValueList :values="detail.variables" />
      </AppDisclosure>
    </template>
  </div>
</template>

<style scoped>
.inspector {
  --gap: 12px;
}
</style>
