<script setup lang="ts">
import { Play } from '@lucide/vue';
import { computed, useId } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppDialog from '../../shared/components/AppDialog.vue';
import AttachmentList from '../../shared/components/AttachmentList.vue';
import FormField from '../../shared/components/FormField.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { useLive } from '../../shared/live.ts';
import { runRoute } from '../../shared/routes.ts';
import { allNodes } from '../flows/model/graph.ts';
import { useDraftsStore } from '../library/drafts.ts';
import { fieldValue } from '../library/fields.ts';
import SkillField from '../library/SkillField.vue';
import { faultTitle } from '../models/faults.ts';
import { openSetup } from '../models/setup-request.ts';
import { useBreakpoints } from './breakpoints.ts';
import { debugRoute } from './trace.ts';

const props = defineProps<{ id: string; mode: 'debug' | 'outside' }>();
const emit = defineEmits<{ close: [] }>();

const router = useRouter();
const formId = useId();
// It is the Run form's too, and is kept, so that a flow can be debugged again on the same input.
const draft = useDraftsStore().of(props.id);
const { data: skill, fault: unread, refresh } = useLive(() => invoke('library.get', { id: props.id }));
const set = useBreakpoints();
const breakpoints = computed(() => {
  const { program } = skill.value ?? {};
  return program?.kind === 'flow'
    ? allNodes(program.flow).flatMap(({ id }) => (set?.nodes.value.includes(id) ? id : []))
    : [];
});

const { busy, fault, run } = useAction();
const start = () =>
  run(async () => {
    if (!skill.value) return;
    const { id, inputs } = skill.value;
    const args = Object.fromEntries(
      inputs.map((field) => [field.name, fieldValue(field, draft.fields.get(field.name))]),
    );
    const request = {
      skill: id,
      args,
      ...(!inputs.length && { input: draft.text, attachments: [...draft.attachments] }),
    };
    const route =
      props.mode === 'outside'
        ? runRoute(await invoke('flows.testOutside', request))
        : debugRoute(id, await invoke('flows.debug', { ...request, breakpoints: breakpoints.value }));
    emit('close');
    await router.push(route);
  });
</script>

<template>
  <AppDialog :title="t(`debug.start.${mode}.title`, { name: skill?.title ?? id })" form @close="emit('close')">
    <LoadState v-if="!skill" :fault="unread" @retry="refresh" />
    <form v-else :id="formId" class="stack" @submit.prevent="start">
      <p class="muted">{{ t(`debug.start.${mode}.about`, breakpoints.length) }}</p>
      <SkillField
        v-for="field in skill.inputs"
        :key="field.name"
        :field
        :value="fieldValue(field, draft.fields.get(field.name))"
        @set="draft.fields.set(field.name, $event)"
      />
      <div v-if="!skill.inputs.length" class="stack tight">
        <FormField v-slot="{ control }" :label="t('library.form.text')">
          <textarea v-model="draft.text" v-bind="control" class="input" />
        </FormField>
        <AttachmentList v-model="draft.attachments" />
      </div>
      <AppCallout v-if="fault" tone="danger" :title="t('library.form.notStarted')" :text="fault.message">
        <template v-if="faultTitle(fault)" #default>
          <AppButton compact @click="openSetup()">{{ t('models.connect') }}</AppButton>
        </template>
      </AppCallout>
    </form>
    <template #footer>
      <AppButton @click="emit('close')">{{ t('common.cancel') }}</AppButton>
      <AppButton primary submit :form="formId" :icon="Play" :busy :disabled="!skill">{{
        t(`debug.start.${mode}.go`)
      }}</AppButton>
    </template>
  </AppDialog>
</template>
