<script setup lang="ts">
import { computed, nextTick, onMounted, reactive, ref, shallowRef, useTemplateRef } from 'vue';
import type { OutputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppDisclosure from '../../shared/components/AppDisclosure.vue';
import AttachmentList from '../../shared/components/AttachmentList.vue';
import FormField from '../../shared/components/FormField.vue';
import SegmentedChoice from '../../shared/components/SegmentedChoice.vue';
import { readAmount } from '../../shared/format.ts';
import { useLive } from '../../shared/live.ts';
import { useDraftsStore } from '../library/drafts.ts';
import { fieldValue } from '../library/fields.ts';
import SkillField from '../library/SkillField.vue';
import ModelPicker from '../models/ModelPicker.vue';
import { grantWords } from '../safety/words.ts';
import FolderField from './FolderField.vue';
import ScheduleFields from './ScheduleFields.vue';
import { type Automation, type PickedSchedule, WEEKDAYS } from './words.ts';

const TRIGGERS = ['schedule', 'folder'] as const;

const props = defineProps<{ skill: OutputOf<'library.get'>; saved?: Automation }>();
const emit = defineEmits<{ saved: [id: string] }>();

const old = props.saved;
const oldFolder = old?.trigger.type === 'folder' ? old.trigger.folder : '';
// A new one begins with whatever is typed in the skill's Run form.
const typed = useDraftsStore().of(props.skill.id);
const oldFields = Object.entries(old?.args ?? {}).map(
  ([name, value]) => [name, typeof value === 'number' ? String(value) : value] as const,
);
const draft = reactive({
  name: old?.name ?? props.skill.title,
  type: old?.trigger.type ?? 'schedule',
  folder: oldFolder,
  includeExisting: false,
  fields: new Map(old ? oldFields : typed.fields),
  input: old?.input ?? typed.text,
  attachments: [...(old ?? typed).attachments],
  model: (old ?? typed).model,
  budget: String(old?.budgetUsd ?? 1),
  resultsFolder: old?.resultsFolder ?? '',
});
const schedule = shallowRef<PickedSchedule>(
  old?.trigger.type === 'schedule'
    ? (old.trigger.schedule as PickedSchedule)
    : { every: 'week', days: WEEKDAYS, time: '09:00' },
);
const form = useTemplateRef('form');
const insist = ref(false);
const { fault, run } = useAction();
const { data: grants } = useLive(() => invoke('automations.grants', { skill: props.skill.id }), { on: ['settings'] });

const budget = computed(() => readAmount(draft.budget));
/** The field that each new file goes into. */
const receiver = computed(() =>
  draft.type === 'folder'
    ? props.skill.inputs.find(({ name, type }) => type === 'file' && !draft.fields.get(name))
    : undefined,
);

async function store() {
  const { name, type, folder, includeExisting, input, model, resultsFolder } = draft;
  const id = await invoke('automations.save', {
    ...{ id: old?.id, name, skill: props.skill.id, includeExisting, input, model, resultsFolder },
    trigger: type === 'folder' ? { type, folder } : { type, schedule: schedule.value },
    args: Object.fromEntries(
      props.skill.inputs.map((field) => [field.name, fieldValue(field, draft.fields.get(field.name))]),
    ),
    attachments: [...draft.attachments],
    budgetUsd: budget.value,
  });
  emit('saved', id);
}

async function submit() {
  insist.value = true;
  if (budget.value !== undefined && draft.resultsFolder && (draft.type === 'schedule' || draft.folder))
    await run(store);
  await nextTick();
  form.value?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  form.value?.querySelector('[role=alert]')?.scrollIntoView({ block: 'nearest' });
}

onMounted(() => form.value?.querySelector('input')?.focus());
</script>

<template>
  <form ref="form" class="stack parts" @submit.prevent="submit">
    <FormField v-slot="{ control }" :label="t('automations.form.name')">
      <input v-model="draft.name" v-bind="control" class="input" maxlength="200" />
    </FormField>

    <div class="stack">
      <SegmentedChoice
        v-model="draft.type"
        class="start"
        :label="t('automations.form.trigger')"
        :options="TRIGGERS.map((value) => ({ value, label: t(`automations.form.triggers.${value}`) }))"
      />
      <ScheduleFields v-if="draft.type === 'schedule'" v-model="schedule" />
      <template v-else>
        <FolderField
          v-model="draft.folder"
          :label="t('automations.form.folder')"
          :hint="t('automations.form.folderHint')"
          :insist
        />
        <label v-if="draft.folder !== oldFolder" class="cluster">
          <input v-model="draft.includeExisting" type="checkbox" />{{ t('automations.form.existing') }}
        </label>
      </template>
    </div>

    <div class="stack">
      <div v-if="skill.inputs.length" class="fields">
        <SkillField
          v-for="field in skill.inputs"
          :key="field.name"
          :class="{ wide: field.type === 'text' }"
          :field="field === receiver ? { ...field, default: t('automations.form.newFile') } : field"
          :value="fieldValue(field, draft.fields.get(field.name))"
          @set="draft.fields.set(field.name, $event)"
        />
      </div>
      <div class="stack tight">
        <FormField v-slot="{ control }" :label="t(skill.inputs.length ? 'library.form.extra' : 'library.form.text')">
          <textarea v-model="draft.input" v-bind="control" class="input" :placeholder="t('library.form.placeholder')" />
        </FormField>
        <AttachmentList v-model="draft.attachments" />
      </div>
    </div>

    <div class="stack">
      <div class="fields">
        <FolderField
          v-model="draft.resultsFolder"
          :label="t('automations.form.results')"
          :hint="t('automations.form.resultsHint')"
          :insist
        />
        <FormField
          v-slot="{ control }"
          :label="t('automations.form.budget')"
          :hint="t('automations.form.budgetHint')"
          :error="insist && budget === undefined ? t('common.amount.money') : undefined"
        >
          <input v-model="draft.budget" v-bind="control" class="input" inputmode="decimal" />
        </FormField>
      </div>
      <AppDisclosure :label="t('automations.form.more')">
        <FormField :label="t('library.form.model')">
          <template v-if="draft.model" #aside>
            <button type="button" class="link" @click="draft.model = undefined">
              {{ t('library.form.usualModel') }}
            </button>
          </template>
          <template #default="{ control }">
            <ModelPicker
              v-bind="control"
              :chosen="draft.model"
              :placeholder="t('automations.form.usualModel')"
              @choose="draft.model = $event"
            />
          </template>
        </FormField>
        <div class="stack tight small">
          <strong>{{ t('automations.form.grants') }}</strong>
          <p v-for="grant in grants" :key="grant.id">{{ grantWords(grant) }}</p>
          <p class="muted">{{ t(`automations.form.${grants?.length ? 'grantsHint' : 'noGrants'}`) }}</p>
        </div>
      </AppDisclosure>
      <AppCallout v-if="fault" tone="danger" :title="t('automations.form.notSaved')" :text="fault.message" />
    </div>
  </form>
</template>

<style scoped>
.parts {
  --gap: 16px;
}
.parts > :nth-child(n + 3) {
  padding-top: 16px;
  border-top: 1px solid var(--line);
}
.fields {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  gap: 12px 16px;
}
.wide {
  grid-column: 1 / -1;
}
</style>
