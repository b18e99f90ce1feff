<script setup lang="ts">
import { FlaskConical } from '@lucide/vue';
import { ref } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../i18n.ts';
import { tell } from '../../shared/actions.ts';
import AppButton from '../../shared/components/AppButton.vue';
import { editorRoute } from '../editor/routes.ts';
import SaveDialog from './SaveDialog.vue';

defineProps<{ runId: string }>();

const router = useRouter();
const open = ref(false);

const saved = (skill: string) =>
  tell(t('skill-tests.save.saved'), 'success', {
    label: t('skill-tests.save.show'),
    run: () => router.push(editorRoute(skill, 'tests')),
  });
</script>

<template>
  <AppButton quiet compact :icon="FlaskConical" @click="open = true">{{ t('skill-tests.save.open') }}</AppButton>
  <SaveDialog v-if="open" :run-id @saved="saved" @close="open = false" />
</template>
