<script setup lang="ts">
import { Play } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { InputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import FormField from '../../shared/components/FormField.vue';
import { moment, money, readAmount } from '../../shared/format.ts';
import { useLive } from '../../shared/live.ts';
import { counted } from '../changes/words.ts';
import ModelPicker from '../models/ModelPicker.vue';

const REPEATS = [1, 3, 5, 10];
const MODELS = 'models';

const props = defineProps<{ id: string; running: boolean }>();
const emit = defineEmits<{ started: [] }>();

const { data: versions } = useLive(() => invoke('editor.versions', { id: props.id }));
const { data: preferences } = useLive(() => invoke('preferences.get', {}), { on: ['settings'] });
/** Empty, `MODELS`, or a version's id. */
const against = ref('');
const chosen = ref<(string | undefined)[]>([undefined, undefined]);
const repeats = ref(1);
const budget = ref('');
const isBadBudget = computed(() => budget.value.trim() !== '' && readAmount(budget.value) === undefined);
const lacksModel = computed(() => against.value === MODELS && !chosen.value[1]);
const { busy, fault, run } = useAction();

function sides(): InputOf<'tests.start'>['sides'] {
  if (against.value === MODELS) return chosen.value.map((model) => ({ model }));
  return against.value ? [{ version: against.value }, {}] : [{}];
}

/** Without `only`, every case. */
const start = (only?: string[]) =>
  run(async () => {
    if (isBadBudget.value || lacksModel.value) return;
    const budgetUsd = readAmount(budget.value);
    await invoke('tests.start', { ref: props.id, sides: sides(), only, repeats: repeats.value, budgetUsd });
    emit('started');
  });
defineExpose({ start });
</script>

<template>
  <form class="card padded stack" @submit.prevent="start()">
    <div class="cluster wrap options">
      <FormField v-slot="{ control }" class="wide" :label="t('skill-tests.run.against')">
        <select v-bind="control" v-model="against" class="input">
          <option value="">{{ t('skill-tests.run.nothing') }}</option>
          <option :value="MODELS">{{ t('skill-tests.run.models') }}</option>
          <optgroup v-if="versions?.length" :label="t('skill-tests.run.versions')">
            <option v-for="version in versions" :key="version.id" :value="version.id">
              {{ t(`editor.versions.reasons.${version.reason}`) }} · {{ moment(version.at) }}
            </option>
          </optgroup>
        </select>
      </FormField>
      <FormField v-slot="{ control }" class="narrow" :label="t('skill-tests.run.repeats')">
        <select v-bind="control" v-model="repeats" class="input">
          <option v-for="count in REPEATS" :key="count" :value="count">
            {{ counted('skill-tests.run.times', count) }}
          </option>
        </select>
      </FormField>
      <FormField v-slot="{ control }" class="narrow" :label="t('skill-tests.run.budget')">
        <input
          v-bind="control"
          v-model="budget"
          class="input"
          inputmode="decimal"
          :aria-invalid="isBadBudget"
          :placeholder="preferences && money(preferences.budgetUsd)"
        />
      </FormField>
      <AppButton primary submit :icon="Play" :busy :disabled="running || lacksModel">
        {{ t(against ? 'skill-tests.run.compare' : 'skill-tests.run.start') }}
      </AppButton>
    </div>
    <div v-if="against === MODELS" class="cluster wrap options">
      <FormField
        v-for="(side, index) in ['first', 'second']"
        v-slot="{ control }"
        :key="side"
        class="wide"
        :label="t(`skill-tests.run.${side}`)"
      >
        <ModelPicker
          v-bind="control"
          :chosen="chosen[index]"
          :placeholder="index === 0 ? t('skill-tests.run.usual') : undefined"
          @choose="chosen[index] = $event"
        />
      </FormField>
    </div>
    <AppCallout v-if="isBadBudget" tone="danger" :text="t('skill-tests.run.badBudget')" />
    <AppCallout v-else-if="fault" tone="danger" :text="fault.message" />
  </form>
</template>

<style scoped>
.options {
  align-items: end;
  gap: 12px;
}
.wide {
  flex: 1 1 150px;
  min-width: 0;
}
.narrow {
  flex: 0 0 120px;
}
</style>
