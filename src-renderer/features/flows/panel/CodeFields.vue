<script setup lang="ts">
import { Maximize2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { Language, NodeOf } from '../../../../src-main/api/types.ts';
import { t } from '../../../i18n.ts';
import AppButton from '../../../shared/components/AppButton.vue';
import AppDialog from '../../../shared/components/AppDialog.vue';
import CodeEditor from '../../../shared/components/CodeEditor.vue';
import { starterCode } from '../model/defaults.ts';
import SelectField from './SelectField.vue';
import { useStep } from './step.ts';

const LANGUAGES: Language[] = ['javascript', 'typescript', 'python'];

const props = defineProps<{ label: string; node: NodeOf<'code'> }>();

const { set } = useStep(() => props.node);
const isLarge = ref(false);
const language = computed(() => LANGUAGES.find((each) => each === props.node.config.language) ?? 'python');
const code = computed({ get: () => props.node.config.code, set: (code) => set({ code }) });

/** Code that nobody has touched is given again in the new language. */
function setLanguage(chosen?: string) {
  const starter = (each: Language) => starterCode(each, props.node.config.outputs[0]?.name);
  const isUntouched = code.value === starter(language.value);
  set({ language: chosen, code: isUntouched ? starter(chosen as Language) : code.value });
}
</script>

<template>
  <SelectField
    :model-value="language"
    :label="t('flows.settings.code.language')"
    :options="LANGUAGES"
    words="flows.settings.code.languageOptions"
    @update:model-value="setLanguage"
  />
  <div class="stack tight">
    <div class="cluster">
      <strong class="grow small">{{ label }}</strong>
      <AppButton quiet compact :icon="Maximize2" :label="t('flows.settings.code.enlarge')" @click="isLarge = true" />
    </div>
    <CodeEditor v-model="code" class="beside" :language :label />
  </div>
  <AppDialog v-if="isLarge" wide form :title="node.name" @close="isLarge = false">
    <CodeEditor v-model="code" class="large" :language :label />
  </AppDialog>
</template>

<style scoped>
.beside {
  max-height: 320px;
}
.large {
  height: 58vh;
}
</style>
