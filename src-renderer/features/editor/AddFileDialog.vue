<script setup lang="ts">
import { ref } from 'vue';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppDialog from '../../shared/components/AppDialog.vue';
import FormField from '../../shared/components/FormField.vue';

const props = defineProps<{ add: (path: string) => Promise<void> }>();
defineEmits<{ close: [] }>();

const name = ref('');
const { busy, fault, run } = useAction();

function submit() {
  const path = name.value.trim().replaceAll('\\', '/');
  if (path) void run(() => props.add(/\.\w+$/.test(path) ? path : `${path}.md`));
}
</script>

<template>
  <AppDialog :title="t('editor.add.title')" form @close="$emit('close')">
    <form class="stack" @submit.prevent="submit">
      <FormField
        v-slot="{ control }"
        :label="t('editor.add.name')"
        :hint="t('editor.add.hint')"
        :error="fault?.message"
      >
        <input v-bind="control" v-model="name" class="input" data-autofocus />
      </FormField>
      <div class="cluster">
        <span class="grow" />
        <AppButton @click="$emit('close')">{{ t('common.cancel') }}</AppButton>
        <AppButton primary submit :busy :disabled="!name.trim()">{{ t('editor.add.action') }}</AppButton>
      </div>
    </form>
  </AppDialog>
</template>
