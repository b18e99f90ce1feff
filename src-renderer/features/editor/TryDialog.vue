<script setup lang="ts">
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppDialog from '../../shared/components/AppDialog.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { useLive } from '../../shared/live.ts';
import RunForm from '../library/RunForm.vue';
import { useReadiness } from '../readiness/readiness.ts';
import SkillNeeds from '../readiness/SkillNeeds.vue';

const props = defineProps<{ id: string }>();
defineEmits<{ close: [] }>();

const { data: skill, fault, refresh } = useLive(() => invoke('library.get', { id: props.id }));
const { data: needs, refresh: recheck } = useReadiness(props.id);
</script>

<template>
  <AppDialog :title="t('editor.try.title')" wide form @close="$emit('close')">
    <LoadState v-if="!skill" :fault @retry="refresh" />
    <div v-else class="stack">
      <SkillNeeds v-if="needs?.missing.length" :id :missing="needs.missing" :summary="needs.summary" :recheck />
      <RunForm :skill :not-ready="needs?.ready === false" />
    </div>
  </AppDialog>
</template>
