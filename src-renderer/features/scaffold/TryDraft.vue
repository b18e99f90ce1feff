<script setup lang="ts">
import { Play } from '@lucide/vue';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import AttachmentList from '../../shared/components/AttachmentList.vue';
import FormField from '../../shared/components/FormField.vue';
import PageSection from '../../shared/components/PageSection.vue';
import { useLive } from '../../shared/live.ts';
import { useDraftsStore } from '../library/drafts.ts';
import { fieldValue } from '../library/fields.ts';
import SkillField from '../library/SkillField.vue';
import TrialRun from './TrialRun.vue';
import type { SkillDraft } from './types.ts';

const props = defineProps<{ skill: SkillDraft['skill'] }>();

// By name, so that what was filled in is still there for the changed draft.
const form = useDraftsStore().of(`@draft/${props.skill.name}`);
const { busy, fault, run } = useAction();
const { data: trials, refresh } = useLive(() => invoke('runs.list', { skill: props.skill.id, limit: 1 }));

const start = () =>
  run(async () => {
    const { id, inputs } = props.skill;
    const args = Object.fromEntries(
      inputs.map((field) => [field.name, fieldValue(field, form.fields.get(field.name))]),
    );
    await invoke('runs.start', { skill: id, input: form.text, args, attachments: [...form.attachments] });
    await refresh();
  });
</script>

<template>
  <PageSection :title="t('scaffold.try.title')" :hint="t('scaffold.try.hint')">
    <form class="card padded stack" @submit.prevent="start">
      <SkillField
        v-for="field in skill.inputs"
        :key="field.name"
        :field
        :value="fieldValue(field, form.fields.get(field.name))"
        @set="form.fields.set(field.name, $event)"
      />
      <FormField :label="t(skill.inputs.length ? 'library.form.extra' : 'library.form.text')">
        <template v-if="skill.example && !form.text" #aside>
          <button type="button" class="link" @click="form.text = skill.example">{{ t('library.form.example') }}</button>
        </template>
        <template #default="{ control }"><textarea v-model="form.text" v-bind="control" class="input" /></template>
      </FormField>
      <AppCallout v-if="fault" tone="danger" :title="t('library.form.notStarted')" :text="fault.message" />
      <div class="cluster foot">
        <AttachmentList v-model="form.attachments" class="grow" />
        <AppButton submit :icon="Play" :busy>{{ t('scaffold.try.start') }}</AppButton>
      </div>
    </form>
    <TrialRun v-if="trials?.[0]" :id="trials[0].id" :key="trials[0].id" />
  </PageSection>
</template>

<style scoped>
.foot {
  align-items: flex-end;
}
</style>
