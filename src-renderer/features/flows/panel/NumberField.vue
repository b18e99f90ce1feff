<script setup lang="ts">
import { ref, watch } from 'vue';
import { t } from '../../../i18n.ts';
import FormField from '../../../shared/components/FormField.vue';

const props = defineProps<{ label: string; hint?: string; usual: number; least: number; most: number }>();
const number = defineModel<number>();
const typed = ref(String(number.value ?? ''));
const isWrong = ref(false);
watch(number, (given) => ([typed.value, isWrong.value] = [String(given ?? ''), false]));

function take() {
  const text = typed.value.normalize('NFKC').trim();
  isWrong.value = Boolean(text) && !(/^\d+$/.test(text) && Number(text) >= props.least && Number(text) <= props.most);
  if (!isWrong.value) number.value = text ? Number(text) : undefined;
}
</script>

<template>
  <FormField v-slot="{ control }" :label :hint :error="isWrong ? t('common.amount.whole', { least, most }) : undefined">
    <input
      v-bind="control"
      v-model="typed"
      class="input"
      inputmode="numeric"
      :placeholder="String(usual)"
      @input="take"
    />
  </FormField>
</template>
