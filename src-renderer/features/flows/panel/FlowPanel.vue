<script setup lang="ts">
import { Copy, Trash2 } from '@lucide/vue';
import { useTemplateRef, watch } from 'vue';
import { t } from '../../../i18n.ts';
import AppButton from '../../../shared/components/AppButton.vue';
import FormField from '../../../shared/components/FormField.vue';
import { useEditor } from '../editor.ts';
import NameInput from './NameInput.vue';
import StepSettings from './StepSettings.vue';
import TextField from './TextField.vue';

const emit = defineEmits<{ leave: [] }>();

const { flow, selected, current, edit, duplicate, remove } = useEditor();
const panel = useTemplateRef('panel');
const find = (selector: string) => panel.value?.querySelector<HTMLElement>(selector);
watch(selected, () => panel.value?.scrollTo(0, 0));

const takeName = (name: string) => void edit((draft) => (draft.name = name));

/** In code, Escape lets Tab out of the editor. */
function onEscape({ target, isComposing }: KeyboardEvent) {
  if (!isComposing && !(target as HTMLElement).isContentEditable) emit('leave');
}

function removeSelected() {
  remove();
  emit('leave');
}

defineExpose({
  focus: () => (find('[data-settings] :is(input, textarea, select, button)') ?? find('input'))?.focus(),
  /** Offers the steps to connect to, for the first way out that leads nowhere. */
  connect() {
    const button = find('.way:not(:has(.tag)) [data-connect]') ?? find('[data-connect]');
    button?.scrollIntoView({ block: 'nearest' });
    button?.click();
  },
});
</script>

<template>
  <aside ref="panel" class="stack panel" :aria-label="t('flows.panel.label')" @keydown.esc="onEscape">
    <template v-if="selected.length">
      <StepSettings v-if="current" :key="current.node.id" :step="current" />
      <h2 v-else>{{ t('flows.panel.several', { n: selected.length }) }}</h2>
      <slot />
      <div v-if="current?.node.type !== 'start'" class="cluster">
        <AppButton compact :icon="Copy" @click="duplicate">{{ t('flows.panel.duplicate') }}</AppButton>
        <AppButton compact :icon="Trash2" @click="removeSelected">{{ t('flows.panel.remove') }}</AppButton>
      </div>
    </template>
    <template v-else>
      <h2>{{ t('flows.panel.flow') }}</h2>
      <FormField v-slot="{ control }" :label="t('flows.panel.flowName')">
        <NameInput :id="control.id" :name="flow.name" :take="takeName" />
      </FormField>
      <TextField
        :model-value="flow.description"
        long
        :label="t('flows.panel.description')"
        :hint="t('flows.panel.descriptionHint')"
        @update:model-value="(text) => edit((draft) => (draft.description = text), 'description')"
      />
      <p class="small muted tip">{{ t('flows.panel.tip') }}</p>
    </template>
  </aside>
</template>

<style scoped>
.panel {
  --gap: 16px;
  position: relative;
  flex: none;
  width: clamp(280px, 33cqw, 380px);
  padding: 14px 14px 24px;
  border-inline-start: 1px solid var(--line);
  overflow-y: auto;
}
.tip {
  padding: 10px 12px;
  border-radius: var(--radius);
  background: var(--hover);
}
</style>
