<script setup lang="ts">
import { RotateCw, Square, StepForward } from '@lucide/vue';
import { computed, defineAsyncComponent, watch } from 'vue';
import type { BranchView, Draft, JournalEvent } from '../../../src-main/api/types.ts';
import { n, t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppDisclosure from '../../shared/components/AppDisclosure.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { cost } from '../../shared/format.ts';
import { useFirst } from '../../shared/lists.ts';
import { useLive } from '../../shared/live.ts';
import { isFlowStep } from '../debug/answers.ts';
import { useRunControls } from '../runs/controls.ts';
import type { RunState } from '../runs/run-state.ts';
import { isLive, isUnfinished } from '../runs/status.ts';
import { entriesOf, keyOf } from './entries.ts';
import LaneEntry from './LaneEntry.vue';
import ModelReply from './ModelReply.vue';

const FlowSteps = defineAsyncComponent(() => import('../debug/FlowSteps.vue'));

const props = defineProps<{
  run: RunState;
  view: BranchView;
  draft?: Draft;
  refusal?: string;
  /** It is shown within a flow's step, which has controls of its own. */ inStep?: boolean;
}>();

const controls = useRunControls(props.run.id);

async function readOn(known: JournalEvent[] = []): Promise<JournalEvent[]> {
  const events = [...known];
  const command = props.view.kind === 'flow' ? 'flows.events' : 'runs.events';
  for (let more = true; more;) {
    const page = await invoke(command, { id: props.run.id, branch: props.view.id, afterSeq: events.at(-1)?.seq });
    events.push(...page.events);
    more = page.more;
  }
  return events;
}
const { data: events, fault, refresh } = useLive<JournalEvent[]>(readOn);
watch(() => props.view.seq, refresh);

// The input always shows; of the rest, the latest.
const entries = computed(() => entriesOf(events.value ?? []));
const { shown: latest, next, more } = useFirst(() => entries.value.slice(1).reverse(), 40);
const shown = computed(() => latest.value.toReversed());

const lastEnding = computed(() => entries.value.findLast(({ type }) => type === 'branch.ended')?.seq ?? 0);
const live = computed(() => props.view.status === 'running' && isLive(props.run));
const endedEarly = computed(() => props.view.status === 'failed' || props.view.status === 'cancelled');
// Once its parent has acted on the failure, trying again takes a new run, which must wait for this one.
const canRetry = computed(() => endedEarly.value && !(props.view.collected && isUnfinished(props.run)));
const tokens = computed(() => {
  const { inputTokens, cacheReadTokens, outputTokens } = props.view.usage;
  return t('timeline.usage.tokens', { input: n(inputTokens), cached: n(cacheReadTokens), output: n(outputTokens) });
});
</script>

<template>
  <div class="stack detail">
    <LoadState v-if="!events || fault" :fault @retry="refresh" />
    <LaneEntry v-if="entries[0]" :entry="entries[0]" :run :kind="view.kind" :live />
    <FlowSteps v-if="view.kind === 'flow'" :run :view />
    <AppButton v-if="next" class="start" compact @click="more">{{ t('timeline.earlier', next) }}</AppButton>
    <LaneEntry
      v-for="entry in shown"
      :key="keyOf(entry)"
      :entry
      :run
      :kind="view.kind"
      :is-step="isFlowStep(view, run)"
      :live="live && (entry.type !== 'job' || entry.seq > lastEnding)"
    />
    <ModelReply v-if="draft && live" :text="draft.text" :reasoning="draft.reasoning" />
    <AppCallout v-if="refusal" tone="warning" :title="t('debug.sentBackWhy')" :text="refusal" />

    <footer class="cluster">
      <AppDisclosure v-if="view.model" class="grow" :label="t('timeline.usage.label')">
        <p class="small muted">
          {{ [view.model, t('timeline.usage.turns', view.turns), tokens, cost(view.usage)].join(' · ') }}
        </p>
      </AppDisclosure>
      <span v-else class="grow" />
      <template v-if="view.parent && !inStep">
        <AppButton v-if="view.status === 'running'" compact :icon="Square" @click="controls.stop(view.id)">{{
          t('timeline.stop')
        }}</AppButton>
        <AppButton v-if="canRetry" compact :icon="RotateCw" @click="$event.detail < 2 && controls.retry(view.id)">{{
          t('common.tryAgain')
        }}</AppButton>
        <AppButton
          v-if="!isUnfinished(run)"
          compact
          :icon="StepForward"
          @click="$event.detail < 2 && controls.rerun(view.id)"
          >{{ t('timeline.rerun') }}</AppButton
        >
      </template>
    </footer>
  </div>
</template>

<style scoped>
.detail {
  --gap: 9px;
  padding: 12px 14px 12px 30px;
  border-top: 1px solid var(--line);
  background: var(--sunken);
  font-size: 13px;
}
footer {
  align-items: baseline;
}
footer:not(:has(button)) {
  display: none;
}
</style>
