<script setup lang="ts">
import { computed, ref, useId } from 'vue';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppDialog from '../../shared/components/AppDialog.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { useLive } from '../../shared/live.ts';
import AutomationForm from './AutomationForm.vue';
import SkillChoice from './SkillChoice.vue';
import type { Automation } from './words.ts';

const props = defineProps<{ skillId?: string; saved?: Automation }>();
defineEmits<{ close: []; saved: [id: string] }>();

const formId = useId();
const chosen = ref(props.saved?.skill ?? props.skillId);
const { data, fault, refresh } = useLive(
  async () => {
    const id = chosen.value;
    return id ? { id, skill: await invoke('library.get', { id }) } : undefined;
  },
  { source: () => chosen.value },
);
const skill = computed(() => (data.value?.id === chosen.value ? data.value?.skill : undefined));
const title = computed(() =>
  [t(`automations.form.${props.saved ? 'edit' : 'new'}`), skill.value?.title].filter(Boolean).join(' · '),
);
</script>

<template>
  <AppDialog :title form @close="$emit('close')">
    <SkillChoice v-if="!chosen" @choose="chosen = $event" />
    <AutomationForm v-else-if="skill" :id="formId" :key="skill.id" :skill :saved @saved="$emit('saved', $event)" />
    <LoadState v-else :fault @retry="refresh" />
    <template v-if="chosen" #footer>
      <AppButton quiet @click="chosen = undefined">{{ t('automations.form.changeSkill') }}</AppButton>
      <span class="grow" />
      <AppButton @click="$emit('close')">{{ t('common.cancel') }}</AppButton>
      <AppButton primary submit :form="formId" :disabled="!skill">{{
        t(saved ? 'common.save' : 'automations.form.create')
      }}</AppButton>
    </template>
  </AppDialog>
</template>
