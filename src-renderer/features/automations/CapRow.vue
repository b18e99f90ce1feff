<script setup lang="ts">
import { ref, watch } from 'vue';
import { t } from '../../i18n.ts';
import { attempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppSwitch from '../../shared/components/AppSwitch.vue';
import { money, readAmount } from '../../shared/format.ts';
import { useLive } from '../../shared/live.ts';
import SettingRow from '../settings/SettingRow.vue';

const { data: cap } = useLive(() => invoke('spending.cap', {}), { on: ['settings', 'runs'] });
const typed = ref('5');
const isBad = ref(false);
watch(
  () => cap.value?.capUsd,
  (amount) => typeof amount === 'number' && (typed.value = String(amount)),
);

function save(on: boolean) {
  const capUsd = on ? readAmount(typed.value) : null;
  isBad.value = capUsd === undefined;
  if (capUsd === null) typed.value = String(cap.value?.capUsd);
  if (capUsd !== undefined) void attempt(() => invoke('spending.setCap', { capUsd }));
}
</script>

<template>
  <SettingRow
    v-if="cap"
    :title="t('automations.cap.title')"
    :hint="t(`automations.cap.${cap.capUsd === null ? 'off' : 'hint'}`, { spent: money(cap.spentUsd) })"
  >
    <template v-if="isBad" #hint>
      <p class="small tone-danger toned" role="alert">{{ t('common.amount.money') }}</p>
    </template>
    <label v-if="cap.capUsd !== null" class="input cluster figure amount" :aria-invalid="isBad">
      <span class="muted">$</span>
      <input v-model="typed" inputmode="decimal" :aria-label="t('automations.cap.amount')" @change="save(true)" />
    </label>
    <AppSwitch :model-value="cap.capUsd !== null" :aria-label="t('automations.cap.title')" @update:model-value="save" />
  </SettingRow>
</template>

<style scoped>
.amount {
  flex: none;
  width: 84px;
}
input {
  text-align: end;
}
</style>
