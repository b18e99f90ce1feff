<script setup lang="ts">
import { Inbox } from '@lucide/vue';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import { useClock } from '../../shared/clock.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import EmptyState from '../../shared/components/EmptyState.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageFrame from '../../shared/components/PageFrame.vue';
import PageSection from '../../shared/components/PageSection.vue';
import { ago, excerpt } from '../../shared/format.ts';
import { useLive } from '../../shared/live.ts';
import { pageOfRequest } from '../../shared/routes.ts';
import { decisionTone, decisionWords, requestTitle } from './answer-words.ts';
import RequestList from './RequestList.vue';
import { useInboxStore } from './store.ts';

const props = defineProps<{ id?: string }>();

const inbox = useInboxStore();
const now = useClock();
const { data: answered } = useLive(() => invoke('inbox.answered', {}), { on: ['inbox'] });
// Read once, on arrival: someone who answers it here needs no telling.
const { data: sought, fault: notFound } = useLive(
  async () => (props.id ? invoke('inbox.get', { id: props.id }) : null),
  {
    source: () => props.id,
  },
);
</script>

<template>
  <PageFrame :title="t('shell.inbox')">
    <AppCallout v-if="notFound" tone="neutral" :text="notFound.message" />
    <AppCallout
      v-else-if="sought && sought.status !== 'open'"
      tone="neutral"
      :title="t(`inbox.closed.${sought.status}`)"
      :text="requestTitle(sought)"
    >
      <AppButton compact @click="$router.push(pageOfRequest(sought))">{{ t('inbox.seeRun') }}</AppButton>
    </AppCallout>

    <LoadState v-if="!inbox.open || inbox.fault" :fault="inbox.fault" @retry="inbox.refresh" />
    <PageSection v-else-if="inbox.open.length" :title="t('inbox.waiting')">
      <RequestList :requests="inbox.open" :first="20" :highlighted="id" />
    </PageSection>
    <EmptyState v-else :icon="Inbox" :title="t('inbox.empty.title')" :text="t('inbox.empty.text')" />

    <PageSection v-if="answered?.length" :title="t('inbox.answered')">
      <ul class="card rows">
        <li v-for="request in answered" :key="request.id">
          <RouterLink v-if="request.answer" :to="pageOfRequest(request)" class="row" data-row>
            <span class="grow">
              <span class="truncate">{{ requestTitle(request) }}</span>
              <span class="truncate small muted">
                {{ [request.runTitle, excerpt(request.answer.text ?? '')].filter(Boolean).join(' · ') }}
              </span>
            </span>
            <span class="tag" :class="decisionTone(request.answer)">{{ decisionWords(request.answer, request) }}</span>
            <span class="small muted figure when">{{ ago(request.closedAt ?? request.createdAt, now) }}</span>
          </RouterLink>
        </li>
      </ul>
    </PageSection>
  </PageFrame>
</template>

<style scoped>
.when {
  min-width: 72px;
  text-align: end;
}
</style>
