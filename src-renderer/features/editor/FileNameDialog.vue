<script setup lang="ts">
import { ref } from 'vue';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppDialog from '../../shared/components/AppDialog.vue';
import FormField from '../../shared/components/FormField.vue';

/** With `present`, that file is renamed. Otherwise one is added. */
const props = defineProps<{ present?: string; use: (path: string) => Promise<void> }>();
defineEmits<{ close: [] }>();

const name = ref(props.present ?? '');
const words = props.present ? 'editor.rename' : 'editor.add';
const ending = props.present ? (/\.\w+$/.exec(props.present)?.[0] ?? '') : '.md';
const { busy, fault, run } = useAction();

function submit() {
  const path = name.value.trim().replaceAll('\\', '/');
  if (path) void run(() => props.use(/\.\w+$/.test(path) ? path : path + ending));
}
</script>

<template>
  <AppDialog :title="t(`${words}.title`)" form @close="$emit('close')">
    <form class="stack" @submit.prevent="submit">
      <FormField v-slot="{ control }" :label="t('editor.add.name')" :hint="t(`${words}.hint`)" :error="fault?.message">
        <input v-bind="control" v-model="name" class="input" data-autofocus />
      </FormField>
      <div class="cluster">
        <span class="grow" />
        <AppButton @click="$emit('close')">{{ t('common.cancel') }}</AppButton>
        <AppButton primary submit :busy :disabled="!name.trim() || name === present">{{
          t(`${words}.action`)
        }}</AppButton>
      </div>
    </form>
  </AppDialog>
</template>
