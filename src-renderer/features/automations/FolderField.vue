<script setup lang="ts">
import { Folder } from '@lucide/vue';
import { t } from '../../i18n.ts';
import { attempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import FormField from '../../shared/components/FormField.vue';
import { baseName } from '../../shared/format.ts';

defineProps<{ label: string; hint: string; insist: boolean }>();
const folder = defineModel<string>({ required: true });

const choose = () =>
  attempt(async () => (folder.value = (await invoke('app.choosePaths', { kind: 'folder' }))[0] ?? folder.value));
</script>

<template>
  <FormField
    v-slot="{ control }"
    :label
    :hint
    :error="insist && !folder ? t('automations.form.missingFolder') : undefined"
  >
    <button v-bind="control" type="button" class="input cluster" :title="folder" @click="choose">
      <Folder class="muted" />
      <span class="truncate" :class="{ muted: !folder }">{{
        folder ? baseName(folder) : t('automations.form.choose')
      }}</span>
    </button>
  </FormField>
</template>
