<script setup lang="ts">
import { t } from '../../i18n.ts';
import { attempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppSwitch from '../../shared/components/AppSwitch.vue';
import { useLive } from '../../shared/live.ts';
import SettingRow from '../settings/SettingRow.vue';

const { data: isOn, refresh } = useLive(() => invoke('app.startsAtLogin', {}));
const set = (on: boolean) => attempt(() => invoke('app.setStartAtLogin', { on }).finally(refresh));
</script>

<template>
  <SettingRow :title="t('automations.keep.login')" :hint="t('automations.keep.loginHint')">
    <AppSwitch :model-value="isOn ?? false" :aria-label="t('automations.keep.login')" @update:model-value="set" />
  </SettingRow>
</template>
