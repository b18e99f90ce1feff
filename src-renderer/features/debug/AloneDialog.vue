<script setup lang="ts">
import { Play } from '@lucide/vue';
import { reactive, ref, useId } from 'vue';
import type { InputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppDialog from '../../shared/components/AppDialog.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { useLive } from '../../shared/live.ts';
import SkillField from '../library/SkillField.vue';
import AloneOutcome from './AloneOutcome.vue';
import LoadedRun from './LoadedRun.vue';

const props = defineProps<{ name: string; request: InputOf<'flows.stepForm'> }>();
defineEmits<{ close: [] }>();

// The run behind the dialog may move on to another item.
const request = { ...props.request };
const formId = useId();
const { data: fields, fault: unread, refresh } = useLive(() => invoke('flows.stepForm', request));
const typed = reactive(new Map<string, string>());
const runId = ref<string>();
const { busy, fault, run } = useAction();
const start = () =>
  run(async () => {
    runId.value = undefined;
    runId.value = await invoke('flows.runStep', { ...request, typed: Object.fromEntries(typed) });
  });
</script>

<template>
  <AppDialog :title="t('debug.alone.title', { name })" form @close="$emit('close')">
    <LoadState v-if="!fields" :fault="unread" @retry="refresh" />
    <div v-else class="stack">
      <form :id="formId" class="stack" @submit.prevent="start">
        <p class="muted">{{ t(fields.length ? 'debug.alone.about' : 'debug.alone.noInputs') }}</p>
        <SkillField
          v-for="{ field, last } in fields"
          :key="field.name"
          :field="last === null ? { ...field, default: t('debug.alone.kept') } : field"
          :value="typed.get(field.name) ?? last ?? ''"
          @set="typed.set(field.name, String($event))"
        />
      </form>
      <AppCallout v-if="fault" tone="danger" :title="t('library.form.notStarted')" :text="fault.message" />
      <LoadedRun v-if="runId" :id="runId" :key="runId" v-slot="loaded" branch="root"
        ><AloneOutcome v-bind="loaded"
      /></LoadedRun>
    </div>
    <template #footer>
      <AppButton @click="$emit('close')">{{ t('common.close') }}</AppButton>
      <AppButton primary submit :form="formId" :icon="Play" :busy :disabled="!fields">{{
        t('debug.alone.go')
      }}</AppButton>
    </template>
  </AppDialog>
</template>
