<script setup lang="ts">
import { ArrowUp, Compass, Play, Plug } from '@lucide/vue';
import { computed } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AttachmentList from '../../shared/components/AttachmentList.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageFrame from '../../shared/components/PageFrame.vue';
import PageSection from '../../shared/components/PageSection.vue';
import { sendOnEnter } from '../../shared/keys.ts';
import { useLive } from '../../shared/live.ts';
import { chatRoute, skillRoute } from '../../shared/routes.ts';
import RequestList from '../inbox/RequestList.vue';
import { useInboxStore } from '../inbox/store.ts';
import { useDraftsStore } from '../library/drafts.ts';
import MeaningOffer from '../library/MeaningOffer.vue';
import SkillRows from '../library/SkillRows.vue';
import { openSetup } from '../models/setup-request.ts';
import { useModelsStore } from '../models/store.ts';
import RunRows from '../runs/RunRows.vue';
import { isUnfinished } from '../runs/status.ts';
import { useTour } from './tour.ts';

const ROWS = 6;
const SEARCHED_CHARACTERS = 1000;

const router = useRouter();
const inbox = useInboxStore();
const models = useModelsStore();
const drafts = useDraftsStore();
const tour = useTour();

const query = computed(() => drafts.need.text.trim().slice(0, SEARCHED_CHARACTERS));
const asking = computed(() => Boolean(query.value) || drafts.need.attachments.length > 0);

async function usable(words: string) {
  const found = await invoke('search.find', { query: words, limit: ROWS * 2, meaning: Boolean(words) });
  const shown = found.skills.filter(({ problem, kind }) => !problem && kind !== 'channel').slice(0, ROWS);
  return { shown, pending: found.pending };
}

const skills = useLive(
  async () => {
    const asked = query.value;
    const { shown, pending } = await usable(asked);
    const matched = Boolean(asked) && shown.length > 0;
    return { shown: asked && !matched ? (await usable('')).shown : shown, matched, asked, pending };
  },
  { on: ['library', 'settings'], source: () => query.value, pollWhile: ({ pending }) => pending, pollMs: 500 },
);

const runs = useLive(
  async () => {
    const going = await invoke('runs.list', { unfinished: true, limit: ROWS });
    const latest = await invoke('runs.list', { limit: ROWS + going.length });
    return { going, recent: latest.filter((run) => !isUnfinished(run)).slice(0, ROWS) };
  },
  { on: ['runs'], pollWhile: ({ going }) => going.length > 0 },
);
const isNewcomer = computed(() => runs.data.value?.going.length === 0 && runs.data.value.recent.length === 0);

const skillsHeading = computed(() => {
  const { matched, asked } = skills.data.value ?? {};
  if (matched) return { title: t('home.matches') };
  if (asked) return { title: t('home.noMatch'), hint: t(models.lacksDefault ? 'home.noMatchHint' : 'home.askHint') };
  return { title: t(asking.value ? 'home.withFiles' : 'home.skills') };
});

async function chooseBest() {
  await skills.refresh();
  const best = skills.data.value?.matched && skills.data.value.shown[0];
  if (!best) return;
  drafts.carryNeedTo(best.id);
  await router.push(skillRoute(best.id));
}

const { busy, fault, run } = useAction();

/** With no model there is nobody to talk to, so the words lead to the skill that fits them best. */
function send() {
  if (!asking.value) return;
  if (models.lacksDefault) return chooseBest();
  return run(async () => {
    const id = await invoke('chat.start', { text: drafts.need.text, attachments: [...drafts.need.attachments] });
    await router.push(chatRoute(id));
    Object.assign(drafts.need, { text: '', attachments: [] });
  });
}
</script>

<template>
  <PageFrame :title="t('shell.home')">
    <div class="stack">
      <label for="need" class="ask">{{ t('home.ask') }}</label>
      <div class="input stack need">
        <textarea
          id="need"
          v-model="drafts.need.text"
          :placeholder="t('home.placeholder')"
          data-autofocus
          data-row
          @keydown.enter="sendOnEnter($event, send)"
        />
        <div class="cluster foot">
          <AttachmentList v-model="drafts.need.attachments" class="grow" />
          <AppButton v-if="models.lacksDefault" v-show="asking" compact @click="openSetup()">{{
            t('home.connectToAsk')
          }}</AppButton>
          <AppButton v-else compact :primary="asking" :icon="ArrowUp" :disabled="!asking" :busy @click="send">{{
            t('home.send')
          }}</AppButton>
        </div>
      </div>
      <LoadState v-if="fault" :fault @retry="send" />
    </div>

    <template v-if="!asking">
      <div v-if="isNewcomer || models.lacksDefault" class="card rows">
        <div v-if="isNewcomer" class="row offer">
          <span class="tile tone-accent"><Compass /></span>
          <div class="grow">
            <h2>{{ t('home.tour.title') }}</h2>
            <p class="small muted">{{ t('home.tour.text') }}</p>
          </div>
          <AppButton primary :icon="Play" :busy="tour.busy" @click="tour.start">{{ t('home.tour.start') }}</AppButton>
        </div>
        <div v-if="models.lacksDefault" class="row offer">
          <span class="tile tone-neutral"><Plug /></span>
          <div class="grow">
            <h2>{{ t('home.nudge.title') }}</h2>
            <p class="small muted">{{ t('home.nudge.text') }}</p>
          </div>
          <AppButton @click="openSetup()">{{ t('models.connect') }}</AppButton>
        </div>
      </div>

      <PageSection v-if="inbox.open?.length" :title="t('inbox.waiting')">
        <RequestList :requests="inbox.open" :first="2" />
      </PageSection>

      <LoadState v-if="runs.fault.value" :fault="runs.fault.value" @retry="runs.refresh" />
      <PageSection v-if="runs.data.value?.going.length" :title="t('home.inProgress')">
        <RunRows :runs="runs.data.value.going" />
      </PageSection>
      <PageSection v-if="runs.data.value?.recent.length" :title="t('home.recent')">
        <template #actions
          ><RouterLink to="/runs" class="link small">{{ t('common.seeAll') }}</RouterLink></template
        >
        <RunRows :runs="runs.data.value.recent" />
      </PageSection>
    </template>

    <PageSection v-if="asking || isNewcomer" v-bind="skillsHeading">
      <template #actions
        ><RouterLink to="/library" class="link small">{{ t('home.browse') }}</RouterLink></template
      >
      <LoadState v-if="!skills.data.value || skills.fault.value" :fault="skills.fault.value" @retry="skills.refresh" />
      <SkillRows v-else :skills="skills.data.value.shown" @choose="drafts.carryNeedTo" />
      <MeaningOffer v-if="query" @ready="skills.refresh" />
    </PageSection>
  </PageFrame>
</template>

<style scoped>
.ask {
  margin-top: clamp(0px, 12vh - 68px, 28px);
  font-size: 21px;
  font-weight: 620;
  letter-spacing: -0.018em;
}
.need {
  --gap: 6px;
  padding: 13px 16px 8px;
  border-radius: var(--radius-large);
  box-shadow: var(--shadow);
}
.foot {
  align-items: flex-end;
  margin-inline-end: -8px;
}
textarea {
  min-height: 2lh;
  font-size: 15px;
}
.offer {
  padding: 14px 16px;
}
</style>
