<script setup lang="ts">
import { PencilRuler, SearchX, Sparkles, Workflow } from '@lucide/vue';
import { ref } from 'vue';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import EmptyState from '../../shared/components/EmptyState.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageFrame from '../../shared/components/PageFrame.vue';
import PageTurner from '../../shared/components/PageTurner.vue';
import SearchBox from '../../shared/components/SearchBox.vue';
import { excerpt } from '../../shared/format.ts';
import { usePagedSearch } from '../../shared/lists.ts';
import { useLive } from '../../shared/live.ts';
import { KIND_ICONS } from '../library/kinds.ts';
import NewFlowDialog from './NewFlowDialog.vue';
import { studioRoute } from './routes.ts';

const PAGE = 50;

const { query, page } = usePagedSearch();
const request = () => ({ type: 'custom' as const, query: query.value, limit: PAGE, offset: page.value * PAGE });
const { data, fault, refresh } = useLive(
  async () => {
    const asked = request();
    return { ...(await invoke('search.find', asked)), isAll: !asked.query && !asked.offset };
  },
  { on: ['library'], source: request, pollWhile: ({ pending }) => pending, pollMs: 500 },
);
const isCreating = ref(false);
</script>

<template>
  <PageFrame :title="t('shell.studio')" :page>
    <template #actions>
      <AppButton compact :icon="Sparkles" @click="$router.push('/studio/new')">{{ t('studio.newSkill') }}</AppButton>
      <AppButton primary compact :icon="Workflow" @click="isCreating = true">{{ t('studio.newFlow') }}</AppButton>
    </template>

    <div v-if="data?.isAll && !data.total && !data.pending && !fault">
      <EmptyState :icon="PencilRuler" :title="t('studio.empty.title')" :text="t('studio.empty.text')" />
      <div class="ways">
        <button type="button" class="card padded stack tight" @click="isCreating = true">
          <span class="tile tone-accent"><Workflow /></span>
          <strong>{{ t('studio.newFlow') }}</strong>
          <span class="small muted">{{ t('studio.empty.flow') }}</span>
        </button>
        <RouterLink to="/studio/new" class="card padded stack tight">
          <span class="tile tone-accent"><Sparkles /></span>
          <strong>{{ t('studio.newSkill') }}</strong>
          <span class="small muted">{{ t('studio.empty.skill') }}</span>
        </RouterLink>
      </div>
    </div>
    <div v-else class="stack">
      <SearchBox v-model="query" :label="t('studio.search')" :max-length="2000" />
      <LoadState v-if="!data || fault || (data.pending && !data.total)" :fault @retry="refresh" />
      <template v-else-if="data.total">
        <ul class="card rows">
          <li v-for="skill in data.skills" :key="skill.id">
            <RouterLink :to="studioRoute(skill)" class="row" data-row>
              <span class="tile tone-accent"><component :is="KIND_ICONS[skill.kind]" /></span>
              <span class="grow">
                <strong class="truncate">{{ skill.title }}</strong>
                <span class="truncate small muted">{{ excerpt(skill.problem ?? skill.description) }}</span>
              </span>
              <span v-if="skill.problem" class="tag tone-warning">{{ t('studio.unfinished') }}</span>
              <span v-if="skill.kind !== 'agent'" class="tag tone-neutral">{{ t(`library.kinds.${skill.kind}`) }}</span>
            </RouterLink>
          </li>
        </ul>
        <PageTurner v-model="page" :size="PAGE" :total="data.total" />
      </template>
      <EmptyState v-else :icon="SearchX" :title="t('studio.noMatch.title')" :text="t('studio.noMatch.text')">
        <AppButton @click="query = ''">{{ t('common.clearSearch') }}</AppButton>
      </EmptyState>
    </div>
    <NewFlowDialog v-if="isCreating" @close="isCreating = false" />
  </PageFrame>
</template>

<style scoped>
.ways {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 14px;
  max-width: 580px;
  margin: -20px auto 0;
}
.ways > :hover {
  border-color: var(--focus);
}
.ways .tile {
  margin-bottom: 6px;
}
</style>
