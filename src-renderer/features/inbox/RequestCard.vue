<script setup lang="ts">
import {
  Download,
  ExternalLink,
  FileDiff,
  Gauge,
  KeyRound,
  MessageCircleQuestion,
  PlugZap,
  RotateCcw,
  ShieldQuestion,
  SquareTerminal,
  Webhook,
} from '@lucide/vue';
import { type Component, computed, ref, useId } from 'vue';
import type { Answer, InboxRequest, RequestKind } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { openUrl, tell, useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import { useClock } from '../../shared/clock.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import ExactText from '../../shared/components/ExactText.vue';
import MarkdownText from '../../shared/components/MarkdownText.vue';
import { ago } from '../../shared/format.ts';
import { sendOnEnter } from '../../shared/keys.ts';
import { pageOfRequest } from '../../shared/routes.ts';
import ChangeReview from '../changes/ChangeReview.vue';
import { requestTitle } from './answer-words.ts';
import { useSettling } from './settling.ts';

const ICONS: Partial<Record<RequestKind, Component>> = {
  command: SquareTerminal,
  grant: ShieldQuestion,
  install: Download,
  changes: FileDiff,
  channel: Webhook,
  recovery: RotateCcw,
  limit: Gauge,
  blocked: PlugZap,
};

// The answer to these goes to the engine, which has no use for a comment.
const WITHOUT_COMMENT: RequestKind[] = ['limit', 'blocked', 'grant', 'install'];

const props = defineProps<{
  request: InboxRequest;
  /** Its place in its list. */
  position: number;
  /** It is shown on its run's own page. */
  inRun?: boolean;
  /** It is shown in the small window, which has no room for a review. */
  small?: boolean;
}>();
const emit = defineEmits<{ go: [route: string]; answering: [] }>();

const titleId = useId();
const now = useClock();
const text = ref('');
const wantsWords = computed(() => props.request.kind === 'choice' || props.request.kind === 'text');
const icon = computed(() => (props.request.secret ? KeyRound : (ICONS[props.request.kind] ?? MessageCircleQuestion)));
const takesComment = computed(() => !WITHOUT_COMMENT.includes(props.request.kind));

const { settling, guard } = useSettling(() => props.position);
const { busy, fault, run } = useAction();
const inert = computed(() => settling.value || busy.value);

function decide(decision: Answer['decision'], words = text.value) {
  if (decision !== 'answered' || words.trim()) void send({ decision, text: words });
}

async function send(answer: Answer) {
  emit('answering');
  await run(() => invoke('inbox.answer', { id: props.request.id, ...answer }));
  // The card is about to go, and its message with it.
  if (fault.value?.code === 'request-closed') tell(fault.value.message, 'danger');
}

function mend() {
  const { fix } = props.request;
  if (fix && 'url' in fix) void openUrl(fix.url);
  else emit('go', `/settings?section=${fix?.screen}`);
}
</script>

<template>
  <article
    class="card padded stack request"
    tabindex="-1"
    :aria-labelledby="titleId"
    @click.capture="guard"
    @keydown.capture="guard"
  >
    <header class="cluster">
      <span class="tile tone-warning start"><component :is="icon" /></span>
      <div class="grow">
        <h3 :id="titleId">{{ requestTitle(request) }}</h3>
        <p class="cluster small muted">
          <a
            v-if="!inRun"
            class="link truncate"
            :href="`#${pageOfRequest(request)}`"
            :title="t('inbox.openRun', { title: request.runTitle })"
            @click.prevent="$emit('go', pageOfRequest(request))"
            >{{ request.runTitle }}</a
          >
          <span class="figure">{{ ago(request.createdAt, now) }}</span>
        </p>
      </div>
    </header>

    <template v-if="!request.changeSet">
      <MarkdownText v-if="request.body" :text="request.body" />
      <ExactText v-if="request.code" :text="request.code" />
    </template>
    <AppCallout v-if="fault" tone="danger" :text="fault.message" />

    <div v-if="request.options" class="cluster wrap">
      <AppButton
        v-for="option in request.options"
        :key="option"
        :aria-disabled="inert"
        @click="decide('answered', option)"
      >
        {{ option }}
      </AppButton>
    </div>

    <template v-if="request.changeSet && small">
      <p>{{ t('changes.review.elsewhere') }}</p>
      <footer class="cluster">
        <AppButton primary :aria-disabled="inert" @click="$emit('go', `/inbox/${request.id}`)">{{
          t('changes.review.open')
        }}</AppButton>
      </footer>
    </template>
    <ChangeReview v-else-if="request.changeSet" :request :set-id="request.changeSet" :inert @answer="send" />
    <footer v-else-if="request.options && request.closed" class="cluster">
      <AppButton quiet :aria-disabled="inert" @click="decide('rejected')">{{ t('inbox.decline') }}</AppButton>
    </footer>
    <footer v-else-if="wantsWords" class="cluster wrap">
      <input
        v-if="request.secret"
        v-model="text"
        class="input"
        type="password"
        autocomplete="off"
        :aria-label="request.secret.name"
        :placeholder="t('inbox.secret')"
        @keydown.enter="sendOnEnter($event, () => decide('answered'))"
      />
      <textarea
        v-else
        v-model="text"
        class="input"
        :aria-label="t('inbox.answer')"
        :placeholder="t(request.options ? 'inbox.otherAnswer' : 'inbox.answer')"
        @keydown.enter="sendOnEnter($event, () => decide('answered'))"
      />
      <AppButton quiet :aria-disabled="inert" @click="decide('rejected', request.secret ? '' : text)">{{
        t('inbox.decline')
      }}</AppButton>
      <AppButton primary :disabled="!text.trim()" :aria-disabled="inert" @click="decide('answered')">
        {{ t(request.secret ? 'common.save' : 'inbox.send') }}
      </AppButton>
    </footer>
    <footer v-else class="cluster wrap">
      <textarea
        v-if="takesComment"
        v-model="text"
        class="input"
        :aria-label="t('inbox.comment')"
        :placeholder="t('inbox.commentHint')"
      />
      <AppButton
        v-if="request.fix"
        class="fix"
        :icon="'url' in request.fix ? ExternalLink : undefined"
        :aria-disabled="inert"
        @click="mend"
      >
        {{ request.fix.label }}
      </AppButton>
      <AppButton :aria-disabled="inert" @click="decide('rejected')">
        {{ request.labels?.reject ?? t('inbox.reject') }}
      </AppButton>
      <AppButton v-if="request.always" :aria-disabled="inert" @click="send({ decision: 'approved', always: true })">
        {{ request.always }}
      </AppButton>
      <AppButton primary :aria-disabled="inert" @click="decide('approved')">
        {{ request.labels?.approve ?? t('inbox.approve') }}
      </AppButton>
    </footer>
  </article>
</template>

<style scoped>
.request {
  animation: appear 0.4s;
}
header {
  gap: 12px;
}
h3 {
  font-size: 14px;
  line-height: 1.35;
}
footer {
  align-items: flex-end;
  justify-content: flex-end;
}
footer > .input {
  flex: 1 1 180px;
  width: auto;
}
.fix {
  margin-inline-end: auto;
}
</style>
