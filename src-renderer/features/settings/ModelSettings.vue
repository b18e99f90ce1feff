<script setup lang="ts">
import { Plus } from '@lucide/vue';
import { shallowRef } from 'vue';
import type { ModelsOverview, ProviderView } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { attempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import ConfirmDialog from '../../shared/components/ConfirmDialog.vue';
import PageSection from '../../shared/components/PageSection.vue';
import ModelPicker from '../models/ModelPicker.vue';
import { openSetup } from '../models/setup-request.ts';
import { useModelsStore } from '../models/store.ts';
import SettingRow from './SettingRow.vue';

const props = defineProps<{ overview: ModelsOverview }>();

const models = useModelsStore();
const leaving = shallowRef<ProviderView>();

/** It is connected with nothing saved, so there is nothing to disconnect. */
const onlyInEnvironment = ({ keySource, model }: ProviderView) =>
  !model && (keySource === 'environment' || keySource === 'none');

const detailOf = ({ id, keySource, needsKey, baseUrl }: ProviderView) =>
  id === 'embedded'
    ? t('models.embedded.fromSettings')
    : [!needsKey && baseUrl, t(`settings.models.key.${keySource}`)].filter(Boolean).join(' · ');

function defaultHint() {
  if (props.overview.defaultFromEnvironment) return t('settings.models.defaultFromEnvironment');
  return t(
    props.overview.defaultModel && models.lacksDefault ? 'settings.models.defaultGone' : 'settings.models.defaultHint',
  );
}

const disconnect = ({ id }: ProviderView) => attempt(() => invoke('models.disconnect', { provider: id }));
</script>

<template>
  <PageSection :title="t('settings.models.title')">
    <template v-if="models.connected.length" #actions>
      <AppButton compact :icon="Plus" @click="openSetup()">{{ t('settings.models.add') }}</AppButton>
    </template>
    <div class="card rows">
      <SettingRow
        v-if="models.connected.length || overview.defaultModel"
        :title="t('settings.models.default')"
        :hint="defaultHint()"
      >
        <span v-if="overview.defaultFromEnvironment" class="truncate default">{{
          models.nameOf(overview.defaultModel ?? '')
        }}</span>
        <div v-else class="default">
          <ModelPicker
            :chosen="overview.defaultModel"
            :aria-label="t('settings.models.default')"
            @choose="(ref) => attempt(() => invoke('models.setDefault', { ref }))"
          />
        </div>
      </SettingRow>
      <SettingRow
        v-if="!models.connected.length"
        :title="t('settings.models.none')"
        :hint="t('settings.models.noneHint')"
      >
        <AppButton primary @click="openSetup()">{{ t('models.connect') }}</AppButton>
      </SettingRow>
      <SettingRow
        v-for="provider in models.connected"
        :key="provider.id"
        :title="provider.name"
        :hint="detailOf(provider)"
      >
        <span v-if="onlyInEnvironment(provider) || provider.keySource === 'environment'" class="tag tone-neutral">
          {{ t('settings.models.environment') }}
        </span>
        <AppButton v-if="provider.id === 'embedded'" compact @click="openSetup(provider.id)">
          {{ t('models.embedded.manage') }}
        </AppButton>
        <AppButton
          v-else
          compact
          :aria-label="t('settings.models.changeNamed', { name: provider.name })"
          @click="openSetup(provider.id)"
        >
          {{ t('settings.models.change') }}
        </AppButton>
        <AppButton
          v-if="!onlyInEnvironment(provider) && provider.id !== 'embedded'"
          compact
          quiet
          :aria-label="t('settings.models.disconnectNamed', { name: provider.name })"
          @click="leaving = provider"
        >
          {{ t('settings.models.disconnect') }}
        </AppButton>
      </SettingRow>
    </div>

    <ConfirmDialog
      v-if="leaving"
      :title="t('settings.models.disconnectNamed', { name: leaving.name })"
      :text="t('settings.models.disconnectText')"
      :action="t('settings.models.disconnect')"
      @confirm="disconnect(leaving)"
      @close="leaving = undefined"
    />
  </PageSection>
</template>

<style scoped>
.default {
  max-width: 50%;
}
</style>
