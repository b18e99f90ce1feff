<script setup lang="ts">
import { Plus } from '@lucide/vue';
import { ref } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../i18n.ts';
import { tell, useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppDialog from '../../shared/components/AppDialog.vue';
import FormField from '../../shared/components/FormField.vue';
import { skillRoute } from '../../shared/routes.ts';
import { undoing } from '../install/actions.ts';
import type { SkillDraft } from './types.ts';

const props = defineProps<{ id: string; draft: SkillDraft }>();

const router = useRouter();
const { busy, fault, run } = useAction();
const naming = ref(false);
const name = ref('');

const add = (chosen: string, force = false) =>
  run(async () => {
    const { skill, replaced } = await invoke('scaffold.add', { id: props.id, name: chosen, force });
    tell(t('scaffold.add.done', { title: skill.title }), 'success', replaced[0] ? undoing(replaced[0]) : undefined);
    await router.push(skillRoute(skill.id));
  });

async function begin() {
  const { freeName, skill } = props.draft;
  name.value = freeName;
  if (freeName === skill.name) await add(freeName);
  naming.value = freeName !== skill.name || fault.value !== undefined;
}
</script>

<template>
  <AppButton primary compact :icon="Plus" :busy="busy && !naming" @click="begin">{{
    t('scaffold.add.start')
  }}</AppButton>
  <AppDialog v-if="naming" :title="t('scaffold.add.start')" form @close="naming = false">
    <form id="add-draft" class="stack" @submit.prevent="add(name)">
      <p v-if="draft.freeName !== draft.skill.name">{{ t('scaffold.add.taken', { name: draft.skill.name }) }}</p>
      <FormField v-slot="{ control }" :label="t('scaffold.add.name')">
        <input v-model.trim="name" v-bind="control" class="input" required maxlength="80" />
      </FormField>
      <AppCallout v-if="fault" tone="danger" :text="fault.message" />
    </form>
    <template #footer>
      <AppButton v-if="draft.freeName !== draft.skill.name" @click="add(draft.skill.name, true)">{{
        t('scaffold.add.replace')
      }}</AppButton>
      <AppButton primary submit form="add-draft" :busy>{{ t('scaffold.add.confirm') }}</AppButton>
    </template>
  </AppDialog>
</template>
