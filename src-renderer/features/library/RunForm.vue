<script setup lang="ts">
import { Play } from '@lucide/vue';
import { onKeyStroke } from '@vueuse/core';
import { computed, onMounted, ref, useTemplateRef } from 'vue';
import { useRouter } from 'vue-router';
import type { OutputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppDisclosure from '../../shared/components/AppDisclosure.vue';
import AttachmentList from '../../shared/components/AttachmentList.vue';
import FormField from '../../shared/components/FormField.vue';
import { money, readAmount } from '../../shared/format.ts';
import { runRoute } from '../../shared/routes.ts';
import { useMany } from '../many/many.ts';
import RunOnMany from '../many/RunOnMany.vue';
import { faultTitle } from '../models/faults.ts';
import ModelPicker from '../models/ModelPicker.vue';
import { openSetup } from '../models/setup-request.ts';
import { useModelsStore } from '../models/store.ts';
import { usePreferencesStore } from '../settings/store.ts';
import { useDraftsStore } from './drafts.ts';
import { fieldValue } from './fields.ts';
import SkillField from './SkillField.vue';
import TryExample from './TryExample.vue';

const MODIFIER = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';

const props = defineProps<{ skill: OutputOf<'library.get'>; notReady: boolean }>();

const router = useRouter();
const models = useModelsStore();
const preferences = usePreferencesStore();
const drafts = useDraftsStore();
const draft = drafts.of(props.skill.id);
const form = useTemplateRef('form');
const showOptions = ref(false);
const many = useMany(props.skill.id);
const fields = computed(() => props.skill.inputs.filter(({ name }) => !many.filled.value.includes(name)));
const { busy, fault, run } = useAction();

const model = computed(() => draft.model ?? (models.lacksDefault ? undefined : models.overview?.defaultModel));
const needsModel = computed(() => props.skill.usesModel && !props.skill.model && !draft.model && models.lacksDefault);
const budget = computed(() => (draft.budget.trim() ? readAmount(draft.budget) : preferences.values?.budgetUsd));
const badBudget = computed(() => draft.budget.trim() !== '' && budget.value === undefined);
const optionsNote = computed(() =>
  [
    model.value && models.nameOf(model.value),
    budget.value !== undefined && t('library.form.upTo', { amount: money(budget.value) }),
  ]
    .filter(Boolean)
    .join(' · '),
);

function start() {
  if (needsModel.value) return openSetup();
  if (badBudget.value) return (showOptions.value = true);
  const { id } = props.skill;
  return run(async () => {
    const runId = await many.start({
      skill: id,
      input: draft.text,
      args: Object.fromEntries(
        fields.value.map((field) => [field.name, fieldValue(field, draft.fields.get(field.name))]),
      ),
      attachments: [...draft.attachments],
      model: draft.model,
      limits: { budgetUsd: budget.value },
    });
    drafts.clear(id);
    await router.push(runRoute(runId));
  });
}

onKeyStroke('Enter', (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.repeat || document.querySelector('[role=dialog]')) return;
  event.preventDefault();
  void start();
});
onMounted(() => form.value?.querySelector<HTMLElement>('.input')?.focus({ preventScroll: true }));
</script>

<template>
  <form ref="form" class="card padded stack" :aria-label="t('library.form.title')" @submit.prevent="start">
    <RunOnMany v-if="skill.kind !== 'channel'" :many><TryExample :skill :draft /></RunOnMany>
    <div v-if="fields.length" class="fields">
      <SkillField
        v-for="field in fields"
        :key="field.name"
        :class="{ wide: field.type === 'text' }"
        :field
        :value="fieldValue(field, draft.fields.get(field.name))"
        @set="draft.fields.set(field.name, $event)"
      />
    </div>

    <div class="stack tight">
      <FormField v-slot="{ control }" :label="t(skill.inputs.length ? 'library.form.extra' : 'library.form.text')">
        <textarea
          v-model="draft.text"
          v-bind="control"
          class="input"
          :class="{ main: !skill.inputs.length }"
          :placeholder="t('library.form.placeholder')"
        />
      </FormField>
      <AttachmentList v-model="draft.attachments" />
    </div>

    <AppDisclosure
      v-model:open="showOptions"
      class="options"
      :label="t('library.form.options')"
      :note="skill.usesModel && !showOptions ? optionsNote : undefined"
    >
      <div class="fields">
        <FormField
          :label="t('library.form.model')"
          :hint="skill.model && t('library.form.ownModel', { model: skill.model })"
        >
          <template v-if="draft.model" #aside>
            <button type="button" class="link" @click="draft.model = undefined">
              {{ t('library.form.usualModel') }}
            </button>
          </template>
          <template #default="{ control }"
            ><ModelPicker v-bind="control" :chosen="model" @choose="draft.model = $event"
          /></template>
        </FormField>
        <FormField
          v-slot="{ control }"
          :label="t('library.form.budget')"
          :hint="t('library.form.budgetHint')"
          :error="badBudget ? t('common.amount.money') : undefined"
        >
          <input
            v-model="draft.budget"
            v-bind="control"
            class="input"
            inputmode="decimal"
            :placeholder="String(preferences.values?.budgetUsd ?? '')"
          />
        </FormField>
      </div>
    </AppDisclosure>

    <AppCallout v-if="fault" tone="danger" :title="t('library.form.notStarted')" :text="fault.message">
      <AppButton v-if="faultTitle(fault)" compact @click="openSetup()">{{ t('models.connect') }}</AppButton>
      <AppButton compact @click="start">{{ t('common.tryAgain') }}</AppButton>
    </AppCallout>

    <footer class="cluster">
      <template v-if="needsModel">
        <span class="muted">{{ t('library.form.needsModel') }}</span>
        <AppButton primary submit>{{ t('models.connect') }}</AppButton>
      </template>
      <template v-else>
        <span v-if="notReady" class="small tone-warning toned">{{ t('readiness.warning') }}</span>
        <span v-else class="small muted">{{ t('library.form.shortcut', { key: MODIFIER }) }}</span>
        <AppButton :primary="!notReady" submit :icon="Play" :busy>{{
          t(notReady ? 'readiness.runAnyway' : 'library.form.run')
        }}</AppButton>
      </template>
    </footer>
  </form>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  gap: 12px 16px;
}
.wide {
  grid-column: 1 / -1;
}
.main {
  min-height: 88px;
}
.options {
  padding-top: 12px;
  border-top: 1px solid var(--line);
}
/* Run stays in sight, however long the form. */
footer {
  position: sticky;
  bottom: 0;
  margin: -8px -6px -10px;
  padding: 8px 6px 10px;
  background: var(--raised);
  justify-content: flex-end;
  gap: 12px;
}
footer .button {
  min-width: 88px;
}
</style>
