<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { watch } from 'vue';
import { useRoute } from 'vue-router';
import { t } from '../../i18n.ts';
import { attempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageFrame from '../../shared/components/PageFrame.vue';
import PageSection from '../../shared/components/PageSection.vue';
import SegmentedChoice from '../../shared/components/SegmentedChoice.vue';
import { useLive } from '../../shared/live.ts';
import LoginRow from '../automations/LoginRow.vue';
import SpendingSettings from '../automations/SpendingSettings.vue';
import { reveal } from '../library/actions.ts';
import { useModelsStore } from '../models/store.ts';
import DownloadSettings from '../readiness/DownloadSettings.vue';
import GrantSettings from '../safety/GrantSettings.vue';
import SandboxSettings from '../safety/SandboxSettings.vue';
import SecretSettings from '../safety/SecretSettings.vue';
import SpaceSettings from '../safety/SpaceSettings.vue';
import ConnectorSettings from './ConnectorSettings.vue';
import LibraryDownloads from './LibraryDownloads.vue';
import LimitRow from './LimitRow.vue';
import ModelSettings from './ModelSettings.vue';
import NotificationTest from './NotificationTest.vue';
import OtherApps from './OtherApps.vue';
import PriceSettings from './PriceSettings.vue';
import SettingRow from './SettingRow.vue';
import { usePreferencesStore } from './store.ts';
import WebSearchSettings from './WebSearchSettings.vue';

const THEMES = ['system', 'light', 'dark'] as const;

const models = useModelsStore();
const preferences = usePreferencesStore();
const { data: about } = useLive(() => invoke('app.about', {}));

// Only once what lies above the section has loaded is its place known.
const route = useRoute();
watch(
  () => Boolean(models.overview && preferences.values && about.value) && route.query.section,
  (section) => {
    const place = section && document.getElementById(`settings-${String(section)}`);
    if (!place) return;
    place.focus({ preventScroll: true });
    place.scrollIntoView({ block: 'start' });
  },
  { flush: 'post' },
);
</script>

<template>
  <PageFrame :title="t('shell.settings')">
    <template v-if="models.overview">
      <ModelSettings id="settings-models" tabindex="-1" :overview="models.overview" />
      <PriceSettings v-if="models.connected.length" :overview="models.overview" />
    </template>
    <LoadState v-else :fault="models.fault" @retry="models.refresh" />

    <template v-if="preferences.values">
      <PageSection :title="t('settings.limits.title')" :hint="t('settings.limits.hint')">
        <div class="card rows">
          <LimitRow name="budgetUsd" :value="preferences.values.budgetUsd" />
          <LimitRow name="maxTurns" :value="preferences.values.maxTurns" :whole="{ least: 1, most: 10_000 }" />
          <LimitRow name="maxDepth" :value="preferences.values.maxDepth" :whole="{ least: 0, most: 10 }" />
        </div>
      </PageSection>

      <SpendingSettings id="settings-spending" tabindex="-1" />

      <ConnectorSettings id="settings-connectors" tabindex="-1" />
      <WebSearchSettings id="settings-web-search" tabindex="-1" />
      <OtherApps />

      <SandboxSettings id="settings-safety" tabindex="-1" :platform="about?.platform" />
      <GrantSettings />
      <SecretSettings />
      <SpaceSettings />
      <DownloadSettings id="settings-downloads" tabindex="-1" />
      <LibraryDownloads />

      <PageSection :title="t('settings.app.title')">
        <div class="card rows">
          <SettingRow :title="t('settings.app.appearance')">
            <SegmentedChoice
              :model-value="preferences.values.theme"
              :label="t('settings.app.appearance')"
              :options="THEMES.map((value) => ({ value, label: t(`settings.app.themes.${value}`) }))"
              @update:model-value="(theme) => attempt(() => preferences.update({ theme }))"
            />
          </SettingRow>
          <NotificationTest />
          <LoginRow />
          <SettingRow :title="t('settings.app.wizard')" :hint="t('settings.app.wizardHint')">
            <AppButton @click="$router.push('/welcome')">{{ t('settings.app.openWizard') }}</AppButton>
          </SettingRow>
          <SettingRow :title="t('settings.app.data')" :hint="about?.home">
            <AppButton :icon="FolderOpen" @click="reveal()">{{ t('library.openFolder') }}</AppButton>
          </SettingRow>
        </div>
      </PageSection>
    </template>
    <LoadState v-else :fault="preferences.fault" @retry="preferences.refresh" />
  </PageFrame>
</template>
