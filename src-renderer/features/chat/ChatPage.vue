<script setup lang="ts">
import { ListTree } from '@lucide/vue';
import { useEventListener, useResizeObserver } from '@vueuse/core';
import { computed, ref, useTemplateRef } from 'vue';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import LoadState from '../../shared/components/LoadState.vue';
import MarkdownText from '../../shared/components/MarkdownText.vue';
import PageFrame from '../../shared/components/PageFrame.vue';
import { cost } from '../../shared/format.ts';
import { useLive } from '../../shared/live.ts';
import { runRoute } from '../../shared/routes.ts';
import RunChanges from '../changes/RunChanges.vue';
import RequestList from '../inbox/RequestList.vue';
import { useRunControls } from '../runs/controls.ts';
import RunTrouble from '../runs/RunTrouble.vue';
import StateIcon from '../runs/StateIcon.vue';
import { stateOf } from '../runs/status.ts';
import { useRun } from '../runs/use-run.ts';
import SaveAsSkill from '../scaffold/SaveAsSkill.vue';
import { useDrafts } from '../timeline/drafts.ts';
import { activityWords } from '../timeline/words.ts';
import ChatComposer from './ChatComposer.vue';
import ChatExchange from './ChatExchange.vue';

const PAGE = 30;
const NEAR_END_PX = 80;

const props = defineProps<{ id: string }>();

const { run, root, fault, refresh } = useRun(props.id);
const controls = useRunControls(props.id);
const draftOf = useDrafts(props.id);
// Messages change only as the root begins and ends.
const talk = useLive(() => invoke('chat.get', { id: props.id }), {
  source: () => `${root.value?.attempt} ${root.value?.status} ${run.value?.status}`,
});
const exchanges = computed(() => talk.data.value ?? []);
const limit = ref(PAGE);
const firstShown = computed(() => Math.max(0, exchanges.value.length - limit.value));

const working = computed(() => root.value?.status === 'running');
const draft = computed(() => root.value && draftOf(root.value));
const activity = computed(() => {
  if (!run.value || !root.value || !working.value || run.value.status !== 'running') return undefined;
  const forked = [...run.value.branches.values()].findLast(
    ({ parent, status }) => parent === 'root' && status === 'running',
  );
  return forked ? t('chat.running', { skill: forked.title }) : activityWords(root.value, 'running', draft.value);
});
const didAJob = computed(() =>
  exchanges.value.some(({ reply }) => reply?.status === 'completed' && !reply.offers.length),
);

// It keeps to the newest words, unless the person has scrolled up to read.
const page = useTemplateRef('page');
const scroller = computed(() => page.value?.closest<HTMLElement>('.body'));
let [following, lastTop] = [true, 0];
useEventListener(scroller, 'scroll', ({ target }) => {
  const { scrollHeight, scrollTop, clientHeight } = target as HTMLElement;
  following = scrollHeight - scrollTop - clientHeight < NEAR_END_PX || (following && scrollTop >= lastTop);
  lastTop = scrollTop;
});
const keepToEnd = () => following && scroller.value?.scrollTo(0, scroller.value.scrollHeight);
useResizeObserver(page, keepToEnd);

function onSent() {
  following = true;
  keepToEnd();
}
</script>

<template>
  <PageFrame :title="run?.title ?? t('chat.title')" :parent="{ title: t('shell.home'), to: '/' }">
    <template v-if="run" #actions>
      <span v-if="run.usage.requests" class="small muted figure">{{ cost(run.usage) }}</span>
      <SaveAsSkill v-if="didAJob && !working" :run-id="id" />
      <AppButton quiet compact :icon="ListTree" @click="$router.push(runRoute(id))">{{ t('chat.steps') }}</AppButton>
    </template>

    <div ref="page" class="page">
      <h1 class="unseen">{{ run?.title ?? t('chat.title') }}</h1>
      <div class="stack thread">
        <LoadState
          v-if="!talk.data.value || fault || talk.fault.value"
          :fault="fault ?? talk.fault.value"
          @retry="[refresh(), talk.refresh()]"
        />
        <AppButton v-if="firstShown > 0" class="start" quiet compact @click="limit += PAGE">{{
          t('chat.earlier')
        }}</AppButton>
        <div class="stack thread" role="log" :aria-label="t('chat.title')">
          <ChatExchange
            v-for="(exchange, index) in exchanges.slice(firstShown)"
            :id
            :key="firstShown + index"
            :exchange
            :latest="firstShown + index === exchanges.length - 1"
          />
        </div>
        <template v-if="run && root && talk.data.value">
          <MarkdownText v-if="draft?.text" class="draft" :text="draft.text" />
          <p v-if="activity" class="cluster muted" role="status"><StateIcon :state="stateOf(run)" />{{ activity }}</p>
          <RequestList v-if="run.requests.length" :requests="run.requests" :first="3" in-run />
          <RunTrouble :run :root />
          <RunChanges v-if="run.changes" :run />
        </template>
      </div>
      <ChatComposer :id class="composer" :working @sent="onSent" @stop="controls.stop()" />
    </div>
  </PageFrame>
</template>

<style scoped>
.page {
  display: flex;
  flex-direction: column;
  justify-content: space-between;
  width: 100%;
  max-width: 760px;
  /* The window, less the title bar and the space above, so that the box rests at the bottom. */
  min-height: calc(100vh - 72px);
  margin: 0 auto -48px;
}
.thread {
  --gap: 18px;
}
.draft {
  font-size: 14px;
}
.composer {
  position: sticky;
  bottom: 0;
  padding: 20px 0 18px;
  background: linear-gradient(transparent, var(--page) 16px);
}
</style>
