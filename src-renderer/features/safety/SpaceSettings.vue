<script setup lang="ts">
import { reactive, ref } from 'vue';
import type { OutputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { attempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import ConfirmDialog from '../../shared/components/ConfirmDialog.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageSection from '../../shared/components/PageSection.vue';
import { fileSize } from '../../shared/format.ts';
import { useLive } from '../../shared/live.ts';
import SettingRow from '../settings/SettingRow.vue';

type Part = keyof OutputOf<'space.measure'>;

const { data: space, fault, refresh } = useLive(() => invoke('space.measure', {}));
const freeing = reactive(new Set<Part>());
const confirming = ref(false);

async function free(what: Part) {
  freeing.add(what);
  await attempt(() => invoke('space.free', { what }).finally(refresh));
  freeing.delete(what);
}
</script>

<template>
  <PageSection :title="t('safety.space.title')">
    <LoadState v-if="fault" :fault @retry="refresh" />
    <div v-else class="card rows">
      <SettingRow
        v-for="what in ['files', 'examples', 'undo'] as const"
        :key="what"
        :title="t(`safety.space.${what}`)"
        :hint="t(`safety.space.${what}Hint`)"
      >
        <span class="figure">{{ space ? fileSize(space[what]) : t('common.loading') }}</span>
        <AppButton
          compact
          :aria-label="t('safety.space.freeNamed', { name: t(`safety.space.${what}`) })"
          :busy="freeing.has(what)"
          :disabled="!space?.[what] || freeing.size > 0"
          @click="what === 'undo' ? (confirming = true) : free(what)"
          >{{ t('safety.space.free') }}</AppButton
        >
      </SettingRow>
    </div>
    <ConfirmDialog
      v-if="confirming"
      :title="t('safety.space.confirmTitle')"
      :text="t('safety.space.confirmText')"
      :action="t('safety.space.confirm')"
      @confirm="free('undo')"
      @close="confirming = false"
    />
  </PageSection>
</template>
