<script setup lang="ts">
import { ref } from 'vue';
import type { SkillSummary } from '../../../src-main/api/types.ts';
import { n, t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppDialog from '../../shared/components/AppDialog.vue';
import AppDisclosure from '../../shared/components/AppDisclosure.vue';
import FormField from '../../shared/components/FormField.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { useLive } from '../../shared/live.ts';

const props = defineProps<{ skill: SkillSummary }>();
defineEmits<{ close: [] }>();

const isFlow = props.skill.kind === 'flow';
const format = ref(isFlow ? 'fsm' : 'claude');
const { data: formats } = useLive(async () =>
  (await invoke('formats.list', {})).filter(({ id }) => (id === 'fsm') === isFlow),
);
const request = () => ({ ref: props.skill.id, format: format.value });
const {
  data: plan,
  fault,
  refresh,
} = useLive(() => invoke('formats.export', { ...request(), dryRun: true }), { source: request });

const written = ref('');
const { busy, fault: refusal, run } = useAction();
const save = () =>
  run(async () => {
    const [out] = await invoke('app.choosePaths', { kind: 'folder' });
    if (out) written.value = (await invoke('formats.export', { ...request(), out })).path;
  });
</script>

<template>
  <AppDialog :title="t('export.export.title', { title: skill.title })" @close="busy || $emit('close')">
    <div class="stack">
      <AppCallout v-if="written" tone="success" :title="t('export.export.done')" :text="written" />
      <FormField v-else v-slot="{ control }" :label="t('export.export.format')">
        <select v-bind="control" v-model="format" class="input" data-autofocus>
          <option v-for="{ id, title } in formats" :key="id" :value="id">{{ title }}</option>
        </select>
      </FormField>
      <LoadState v-if="!plan || fault" :fault @retry="refresh" />
      <template v-else>
        <AppCallout
          v-if="plan.notes.length"
          :tone="isFlow ? 'neutral' : 'warning'"
          :title="t('library.skill.warnings')"
          :text="plan.notes.join('\n')"
        />
        <AppDisclosure :label="t('export.export.files')" :note="n(plan.files.length)">
          <pre class="code bounded">{{ plan.files.join('\n') }}</pre>
        </AppDisclosure>
      </template>
      <AppCallout v-if="refusal" tone="danger" :text="refusal.message" />
    </div>
    <template #footer>
      <AppButton v-if="written" primary @click="$emit('close')">{{ t('common.done') }}</AppButton>
      <AppButton v-else primary :busy :disabled="!plan || Boolean(fault)" @click="save">{{
        t('export.export.action')
      }}</AppButton>
    </template>
  </AppDialog>
</template>
