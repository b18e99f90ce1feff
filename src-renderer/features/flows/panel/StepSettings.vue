<script setup lang="ts">
import { computed } from 'vue';
import { t } from '../../../i18n.ts';
import AppDisclosure from '../../../shared/components/AppDisclosure.vue';
import { useEditor } from '../editor.ts';
import { type Located, namesIn } from '../model/graph.ts';
import { STEP_ICONS } from '../words.ts';
import NameInput from './NameInput.vue';
import NextSteps from './NextSteps.vue';
import SettingControl from './SettingControl.vue';
import { type Setting, SETTINGS } from './settings.ts';

const props = defineProps<{ step: Located }>();

const { flow, check, rename } = useEditor();
const node = computed(() => props.step.node);
const settings = computed(() => Object.entries<Setting>(SETTINGS[node.value.type] ?? {}));
const main = computed(() => settings.value.filter(([, { more }]) => !more));
const further = computed(() => settings.value.filter(([, { more }]) => more));
const findings = computed(() => {
  const { errors = [], warnings = [] } = check.data.value?.report ?? {};
  const toned = [
    ...errors.map((each) => ({ ...each, tone: 'danger' })),
    ...warnings.map((each) => ({ ...each, tone: 'warning' })),
  ];
  return toned.filter(({ node_id }) => node_id === node.value.id);
});

function takeName(name: string): string | undefined {
  if (name === node.value.name) return;
  if (namesIn(flow.value).has(name)) return t('flows.panel.nameTaken');
  void rename(node.value.id, name);
}
</script>

<template>
  <div class="stack tight">
    <div class="cluster wrap heading">
      <span class="tile tone-accent"><component :is="STEP_ICONS[node.type]" /></span>
      <NameInput :name="node.name" :take="takeName" :aria-label="t('flows.panel.name')" />
    </div>
    <p class="small muted">{{ t(`flows.types.${node.type}.about`, '') }}</p>
  </div>
  <div class="stack settings" data-settings>
    <SettingControl v-for="[name, setting] in main" :key="name" :node :name :setting />
  </div>
  <p v-for="({ message, tone }, index) in findings" :key="index" class="small toned finding" :class="`tone-${tone}`">
    {{ message }}
  </p>
  <AppDisclosure v-if="further.length" :label="t('flows.panel.more')">
    <div class="stack settings">
      <SettingControl v-for="[name, setting] in further" :key="name" :node :name :setting />
    </div>
  </AppDisclosure>
  <NextSteps :step />
</template>

<style scoped>
.heading :deep(input) {
  flex: 1;
  width: 0;
  font-weight: 580;
}
.settings {
  --gap: 16px;
}
.finding {
  padding: 7px 10px;
  border-radius: var(--radius);
  background: var(--tone-soft);
}
</style>
