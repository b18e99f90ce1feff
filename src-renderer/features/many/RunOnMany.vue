<script setup lang="ts">
import { t } from '../../i18n.ts';
import SegmentedChoice from '../../shared/components/SegmentedChoice.vue';
import SkillField from '../library/SkillField.vue';
import { type Many, WAYS } from './many.ts';

defineProps<{ many: Many }>();
</script>

<template>
  <div class="cluster ways">
    <SegmentedChoice
      :model-value="many.way.value"
      :label="t('many.label')"
      :options="WAYS.map((value) => ({ value, label: t(`many.ways.${value}`) }))"
      @update:model-value="many.choose"
    />
    <slot v-if="many.way.value === 'once'" />
  </div>
  <div v-if="many.way.value !== 'once'" class="stack tight">
    <SkillField
      :field="{
        name: t(`many.fields.${many.way.value}`),
        type: many.way.value,
        description: t(`many.hints.${many.way.value}`),
        required: true,
      }"
      :value="many.path.value"
      @set="many.survey(String($event))"
    />
    <p v-if="many.fault.value" class="small tone-danger toned" role="alert">{{ many.fault.value.message }}</p>
  </div>
</template>

<style scoped>
.ways {
  justify-content: space-between;
}
</style>
