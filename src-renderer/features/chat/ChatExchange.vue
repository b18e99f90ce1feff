<script setup lang="ts">
import { Paperclip, Sparkles, WandSparkles } from '@lucide/vue';
import { useRouter } from 'vue-router';
import type { OutputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { attempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import MarkdownText from '../../shared/components/MarkdownText.vue';
import { baseName } from '../../shared/format.ts';
import { editorRoute } from '../editor/routes.ts';
import { useDraftsStore } from '../library/drafts.ts';
import RunFiles from '../runs/RunFiles.vue';

type Exchange = OutputOf<'chat.get'>[number];
type Offer = NonNullable<Exchange['reply']>['offers'][number];

const NAMED_FILES = 12;

defineProps<{ id: string; exchange: Exchange; latest: boolean }>();

const router = useRouter();
const drafts = useDraftsStore();

/** Leads to the page with the words filled in. Starting it is left to the person. */
const accept = (offer: Offer) =>
  attempt(async () => {
    if (offer.offer === 'create')
      return router.push({ path: '/studio/new', query: { description: offer.description } });
    const { id } = await invoke('library.get', { id: offer.skill });
    drafts.of(`improve:${id}`).text = offer.description;
    return router.push(editorRoute(id, 'improve'));
  });
</script>

<template>
  <article class="stack tight said" :aria-label="t('chat.you')">
    <p v-if="exchange.text" class="verbatim">{{ exchange.text }}</p>
    <ul v-if="exchange.attached.length" class="cluster wrap small muted">
      <li v-for="name in exchange.attached.slice(0, NAMED_FILES)" :key="name" class="cluster attached">
        <Paperclip /><span class="truncate">{{ baseName(name) }}</span>
      </li>
      <li v-if="exchange.attached.length > NAMED_FILES">+{{ exchange.attached.length - NAMED_FILES }}</li>
    </ul>
  </article>
  <article v-if="exchange.reply?.status === 'completed'" class="stack reply" :aria-label="t('chat.reply')">
    <p v-if="exchange.reply.used.length" class="small muted">
      {{ t('chat.used', { skills: exchange.reply.used.join(', ') }) }}
    </p>
    <MarkdownText :text="exchange.reply.text" />
    <RunFiles v-if="exchange.reply.files.length" :id class="card" :files="exchange.reply.files" />
    <div v-for="(offer, index) in exchange.reply.offers" :key="index" class="card row offer">
      <span class="tile tone-accent"><component :is="offer.offer === 'create' ? Sparkles : WandSparkles" /></span>
      <div class="grow">
        <strong>{{ t(`chat.offer.${offer.offer}.title`, { ...offer }) }}</strong>
        <p class="small muted about">{{ offer.description }}</p>
      </div>
      <AppButton :primary="latest" @click="accept(offer)">{{ t(`chat.offer.${offer.offer}.action`) }}</AppButton>
    </div>
  </article>
  <p v-else-if="exchange.reply && !latest" class="small muted">{{ exchange.reply.text }}</p>
</template>

<style scoped>
.said {
  align-self: flex-end;
  max-width: 82%;
  padding: 9px 14px;
  border-radius: 14px 14px 4px;
  background: var(--accent-soft);
  font-size: 14px;
}
.said p {
  max-height: 16lh;
  overflow-y: auto;
}
ul {
  gap: 2px 12px;
  padding: 0;
}
.attached {
  gap: 4px;
  max-width: 240px;
}
.attached svg {
  width: 13px;
}
.reply > :not(.card, .small) {
  font-size: 14px;
}
.offer {
  padding: 12px 14px;
}
.about {
  display: -webkit-box;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 3;
}
</style>
