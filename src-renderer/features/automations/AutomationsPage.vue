<script setup lang="ts">
import { CalendarClock, Plus } from '@lucide/vue';
import { computed } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import EmptyState from '../../shared/components/EmptyState.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageFrame from '../../shared/components/PageFrame.vue';
import PageSection from '../../shared/components/PageSection.vue';
import { useLive } from '../../shared/live.ts';
import AutomationCard from './AutomationCard.vue';
import AutomationDialog from './AutomationDialog.vue';
import CapRow from './CapRow.vue';
import LoginRow from './LoginRow.vue';

const [route, router] = [useRoute(), useRouter()];
const {
  data: automations,
  fault,
  refresh,
} = useLive(() => invoke('automations.list', {}), { on: ['automations', 'runs'] });

// What is open is kept in the address, so that links and notifications can lead there.
const show = (query: { open?: string; edit?: string; new?: string }) =>
  router.replace({ query: { open: route.query.open, ...query } });
const edited = computed(() => automations.value?.find(({ id }) => id === route.query.edit));
</script>

<template>
  <PageFrame :title="t('automations.title')">
    <template v-if="automations?.length" #actions>
      <AppButton compact primary :icon="Plus" @click="show({ new: '' })">{{ t('automations.new') }}</AppButton>
    </template>

    <LoadState v-if="!automations" :fault @retry="refresh" />
    <EmptyState
      v-else-if="!automations.length"
      :icon="CalendarClock"
      :title="t('automations.empty.title')"
      :text="t('automations.empty.text')"
    >
      <AppButton primary :icon="Plus" @click="show({ new: '' })">{{ t('automations.new') }}</AppButton>
    </EmptyState>
    <template v-else>
      <div class="stack">
        <AutomationCard
          v-for="automation in automations"
          :key="automation.id"
          :automation
          :open="route.query.open === automation.id"
          @update:open="show({ open: $event ? automation.id : undefined })"
          @edit="show({ edit: automation.id })"
        />
      </div>
      <PageSection :title="t('automations.keep.title')" :hint="t('automations.keep.hint')">
        <div class="card rows"><LoginRow /><CapRow /></div>
      </PageSection>
    </template>

    <AutomationDialog
      v-if="edited || route.query.new !== undefined"
      :key="edited?.id ?? String(route.query.new)"
      :saved="edited"
      :skill-id="String(route.query.new ?? '')"
      @close="show({})"
      @saved="show({ open: $event })"
    />
  </PageFrame>
</template>
