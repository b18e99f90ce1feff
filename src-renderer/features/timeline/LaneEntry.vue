<script setup lang="ts">
import {
  ArrowRightToLine,
  FileDiff,
  Flag,
  Info,
  LoaderCircle,
  ShieldAlert,
  Shrink,
  SquareTerminal,
  User,
} from '@lucide/vue';
import type { EventOf, SkillKind } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import MarkdownText from '../../shared/components/MarkdownText.vue';
import { countWords } from '../changes/words.ts';
import { fieldsIn } from '../debug/answers.ts';
import ValueList from '../debug/ValueList.vue';
import ResultText from '../runs/ResultText.vue';
import type { RunState } from '../runs/run-state.ts';
import CallGroup from './CallGroup.vue';
import CallLine from './CallLine.vue';
import type { Entry } from './entries.ts';
import EntryLine from './EntryLine.vue';
import JobOutput from './JobOutput.vue';
import ModelReply from './ModelReply.vue';
import { obstacleWords } from './words.ts';

const NOTES = {
  'model.interrupted': 'timeline.brokeOff',
  'branch.reopened': 'timeline.reopened',
  'limit.raised': 'timeline.raised',
};

defineProps<{ entry: Entry; run: RunState; kind: SkillKind; live: boolean; isStep?: boolean }>();

function givenText({ input, args }: EventOf<'branch.started'>): string {
  const fields = Object.entries(args)
    .filter(([, value]) => !Array.isArray(value) || value.length > 0)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`);
  return [input.trim(), ...fields].filter(Boolean).join('\n');
}
</script>

<template>
  <EntryLine
    v-if="entry.type === 'branch.started'"
    :icon="ArrowRightToLine"
    :text="t(givenText(entry) ? 'timeline.input' : 'timeline.noInput')"
  >
    <p v-if="givenText(entry)" class="verbatim long">{{ givenText(entry) }}</p>
  </EntryLine>
  <ModelReply
    v-else-if="entry.type === 'model.replied'"
    :text="entry.message.content"
    :reasoning="entry.message.reasoning"
    :cut-off="entry.cutOff"
  />
  <template v-else-if="entry.type === 'calls'">
    <CallLine v-if="entry.calls.length === 1 && entry.calls[0]" :call="entry.calls[0]" :run :live />
    <CallGroup v-else :name="entry.name" :calls="entry.calls" :run :live />
  </template>
  <EntryLine
    v-else-if="entry.type === 'job'"
    :icon="live && !entry.result ? LoaderCircle : SquareTerminal"
    :busy="live && !entry.result"
    :text="t(live && !entry.result ? 'timeline.job.doing' : 'timeline.job.done')"
  >
    <template #more><JobOutput :run-id="run.id" :logs="entry.logs" :result="entry.result" :live /></template>
  </EntryLine>
  <EntryLine v-else-if="entry.type === 'branch.ended'" :icon="Flag" :text="t(`timeline.ended.${entry.status}`)">
    <ValueList v-if="isStep && fieldsIn(entry.summary)" :values="fieldsIn(entry.summary) ?? []" readable />
    <ResultText v-else-if="entry.status === 'completed'" :text="entry.summary" :kind />
    <p v-else class="verbatim">{{ entry.summary }}</p>
  </EntryLine>
  <EntryLine v-else-if="entry.type === 'person.said'" :icon="User" :text="t('timeline.said')">
    <p class="verbatim long">{{ entry.text }}</p>
  </EntryLine>
  <EntryLine v-else-if="entry.type === 'context.compacted'" :icon="Shrink" :text="t('timeline.compacted')">
    <template #more><MarkdownText :text="entry.notes" /></template>
  </EntryLine>
  <EntryLine v-else-if="entry.type === 'job.blocked'" :icon="ShieldAlert" :text="obstacleWords(entry)" />
  <EntryLine
    v-else-if="entry.type === 'changes.decided'"
    :icon="FileDiff"
    :text="t(entry.accepted ? 'timeline.accepted' : 'timeline.discarded', { counts: countWords(entry.counts) })"
  />
  <EntryLine v-else :icon="Info" :text="entry.type === 'branch.noted' ? entry.text : t(NOTES[entry.type])" />
</template>

<style scoped>
.long {
  max-height: 7lh;
  overflow-y: auto;
}
</style>
