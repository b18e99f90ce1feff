<script setup lang="ts">
import { History } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppDialog from '../../shared/components/AppDialog.vue';
import EmptyState from '../../shared/components/EmptyState.vue';
import FormField from '../../shared/components/FormField.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { moment } from '../../shared/format.ts';
import { useLive } from '../../shared/live.ts';
import FileDiffs from './FileDiffs.vue';

const props = defineProps<{ id: string; restore: (version: string) => Promise<void> }>();
defineEmits<{ close: [] }>();

const { data: versions, fault, refresh } = useLive(() => invoke('editor.versions', { id: props.id }));
const picked = ref<string>();
const chosen = computed({ get: () => picked.value ?? versions.value?.[0]?.id, set: (id) => (picked.value = id) });
const comparison = useLive(
  async () => {
    const version = chosen.value;
    return version ? { version, files: await invoke('editor.compare', { id: props.id, version }) } : undefined;
  },
  { source: () => chosen.value },
);
const files = computed(() =>
  comparison.data.value?.version === chosen.value ? comparison.data.value?.files : undefined,
);
const action = useAction();
</script>

<template>
  <AppDialog :title="t('editor.versions.title')" wide @close="$emit('close')">
    <LoadState v-if="!versions" :fault @retry="refresh" />
    <EmptyState
      v-else-if="!chosen"
      :icon="History"
      :title="t('editor.versions.none')"
      :text="t('editor.versions.when')"
    />
    <div v-else class="stack">
      <FormField v-slot="{ control }" :label="t('editor.versions.version')" :hint="t('editor.versions.hint')">
        <select v-bind="control" v-model="chosen" class="input">
          <option v-for="version in versions" :key="version.id" :value="version.id">
            {{ moment(version.at) }} · {{ t(`editor.versions.reasons.${version.reason}`) }}
          </option>
        </select>
      </FormField>
      <AppCallout v-if="action.fault.value" tone="danger" :text="action.fault.value.message" />
      <LoadState v-if="!files" :fault="comparison.fault.value" @retry="comparison.refresh" />
      <AppCallout v-else-if="files.length === 0" tone="neutral" :text="t('editor.versions.same')" />
      <FileDiffs v-else :files />
    </div>
    <template v-if="chosen" #footer>
      <span class="grow" />
      <AppButton @click="$emit('close')">{{ t('common.cancel') }}</AppButton>
      <AppButton
        primary
        :busy="action.busy.value"
        :disabled="!files?.length"
        @click="action.run(() => restore(chosen as string))"
      >
        {{ t('editor.versions.restore') }}
      </AppButton>
    </template>
  </AppDialog>
</template>
