<script setup lang="ts">
import type { Grant } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { attempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import ExactText from '../../shared/components/ExactText.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageSection from '../../shared/components/PageSection.vue';
import ShowMore from '../../shared/components/ShowMore.vue';
import { useFirst } from '../../shared/lists.ts';
import { useLive } from '../../shared/live.ts';
import SettingRow from '../settings/SettingRow.vue';
import { grantWords } from './words.ts';

const { data: grants, fault, refresh } = useLive(() => invoke('grants.list', {}), { on: ['settings'] });
const { shown, next, more } = useFirst(() => grants.value ?? [], 8);

const revoke = ({ owner, kind, target }: Grant) => attempt(() => invoke('grants.revoke', { owner, kind, target }));
</script>

<template>
  <PageSection :title="t('safety.grants.title')">
    <LoadState v-if="!grants || fault" :fault @retry="refresh" />
    <div v-else class="card rows">
      <p v-if="!grants.length" class="card-note">{{ t('safety.grants.none') }}</p>
      <SettingRow v-for="grant in shown" :key="grant.id" :title="grantWords(grant)">
        <template #hint>
          <p class="small muted" :title="grant.owner">{{ grant.skill }}</p>
          <ExactText v-if="grant.kind === 'server'" class="command" :text="grant.target" />
        </template>
        <!-- The next row slides under the second click of a double click. -->
        <AppButton
          compact
          :aria-label="t('safety.grants.revokeNamed', { skill: grant.skill, what: grantWords(grant) })"
          @click="$event.detail < 2 && revoke(grant)"
          >{{ t('safety.grants.revoke') }}</AppButton
        >
      </SettingRow>
    </div>
    <ShowMore :count="next" @click="more" />
  </PageSection>
</template>

<style scoped>
.command {
  margin-top: 6px;
}
</style>
