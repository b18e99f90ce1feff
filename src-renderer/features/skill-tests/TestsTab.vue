<script setup lang="ts">
import { FlaskConical, FolderOpen, Pencil, Play, Plus, Trash2 } from '@lucide/vue';
import { useEventListener } from '@vueuse/core';
import { computed, ref, shallowRef, useTemplateRef } from 'vue';
import { t } from '../../i18n.ts';
import { attempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppDialog from '../../shared/components/AppDialog.vue';
import ConfirmDialog from '../../shared/components/ConfirmDialog.vue';
import EmptyState from '../../shared/components/EmptyState.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageSection from '../../shared/components/PageSection.vue';
import { useLive } from '../../shared/live.ts';
import type { EditedSkill } from '../editor/editing.ts';
import CaseForm from './CaseForm.vue';
import ChooseRun from './ChooseRun.vue';
import { type Expectation, inWords, type ListedCase } from './expectations.ts';
import { hintOf, useReport } from './results.ts';
import RunOptions from './RunOptions.vue';
import SaveDialog from './SaveDialog.vue';
import TestResults from './TestResults.vue';

const props = defineProps<{ skill: EditedSkill }>();
defineEmits<{ changed: [] }>();

const target = { ref: props.skill.id };
const { data: cases, fault, refresh } = useLive(() => invoke('tests.list', target), { on: ['library'] });
const { data: report, refresh: readReport } = useReport(() => invoke('tests.results', target));
const running = computed(() => report.value?.status === 'running');
const options = useTemplateRef('options');
const choosing = ref(false);
const chosenRun = ref<string>();
const edited = shallowRef<ListedCase>();
const removed = shallowRef<ListedCase>();
// Cases may be written by hand, in another app.
useEventListener(window, 'focus', () => refresh());

function choose(runId: string): void {
  choosing.value = false;
  chosenRun.value = runId;
}

async function update(edits: { name: string; expect: Expectation[] }): Promise<void> {
  const { id, stamp } = edited.value as ListedCase;
  await invoke('tests.update', { ...target, id, stamp, ...edits }).finally(refresh);
  edited.value = undefined;
}

const remove = ({ id }: ListedCase) => attempt(() => invoke('tests.remove', { ...target, id }).finally(refresh));
const openFolder = () => attempt(() => invoke('tests.openFolder', target));
const stop = () => attempt(() => invoke('tests.stop', target));
</script>

<template>
  <LoadState v-if="!cases" :fault @retry="refresh" />
  <EmptyState
    v-else-if="cases.length === 0"
    :icon="FlaskConical"
    :title="t('skill-tests.empty.title')"
    :text="t('skill-tests.empty.text')"
  >
    <AppButton primary :icon="Plus" @click="choosing = true">{{ t('skill-tests.add.open') }}</AppButton>
    <AppButton :icon="FolderOpen" :label="t('skill-tests.folder')" @click="openFolder" />
  </EmptyState>
  <template v-else>
    <RunOptions :id="skill.id" ref="options" :running @started="readReport" />
    <PageSection
      v-if="report"
      :title="t(running ? 'skill-tests.results.running' : 'skill-tests.results.title')"
      :hint="hintOf(report)"
    >
      <AppCallout v-if="report.isStale" tone="neutral" :text="t('skill-tests.results.stale')" />
      <TestResults :report @stop="stop" />
    </PageSection>
    <PageSection :title="t('skill-tests.cases')" :hint="t('skill-tests.casesHint')">
      <template #actions>
        <AppButton quiet compact :icon="FolderOpen" :label="t('skill-tests.folder')" @click="openFolder" />
        <AppButton compact :icon="Plus" @click="choosing = true">{{ t('skill-tests.add.open') }}</AppButton>
      </template>
      <ul class="card rows">
        <li v-for="each in cases" :key="each.id" class="row">
          <div class="grow">
            <p class="truncate">{{ each.name }}</p>
            <p v-if="each.test" class="small muted truncate">{{ inWords(each.test.expect) }}</p>
            <p v-else class="small tone-danger toned">{{ each.problem }}</p>
          </div>
          <span v-if="each.shipped" class="tag tone-neutral">{{ t('skill-tests.shipped') }}</span>
          <div class="cluster acts">
            <AppButton
              v-if="each.test"
              quiet
              compact
              :icon="Play"
              :disabled="running"
              :label="t('skill-tests.runOne', { name: each.name })"
              @click="options?.start([each.id])"
            />
            <template v-if="!each.shipped">
              <AppButton
                v-if="each.test"
                quiet
                compact
                :icon="Pencil"
                :label="t('skill-tests.edit', { name: each.name })"
                @click="edited = each"
              />
              <AppButton
                quiet
                compact
                :icon="Trash2"
                :disabled="running"
                :label="t('skill-tests.remove', { name: each.name })"
                @click="removed = each"
              />
            </template>
          </div>
        </li>
      </ul>
    </PageSection>
  </template>

  <ChooseRun v-if="choosing" :id="skill.id" @choose="choose" @close="choosing = false" />
  <SaveDialog v-if="chosenRun" :run-id="chosenRun" @saved="refresh()" @close="chosenRun = undefined" />
  <AppDialog v-if="edited?.test" :title="t('skill-tests.edit', { name: edited.name })" form @close="edited = undefined">
    <CaseForm :name="edited.name" :expect="edited.test.expect" :save="update" @close="edited = undefined" />
  </AppDialog>
  <ConfirmDialog
    v-if="removed"
    :title="t('skill-tests.remove', { name: removed.name })"
    :text="t('skill-tests.removal.text')"
    :action="t('skill-tests.removal.action')"
    @confirm="remove(removed)"
    @close="removed = undefined"
  />
</template>

<style scoped>
.acts {
  gap: 2px;
}
</style>
