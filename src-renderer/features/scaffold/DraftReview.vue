<script setup lang="ts">
import { ref } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../i18n.ts';
import { useAttempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppDisclosure from '../../shared/components/AppDisclosure.vue';
import PageSection from '../../shared/components/PageSection.vue';
import { sendOnEnter } from '../../shared/keys.ts';
import { draftRoute } from '../../shared/routes.ts';
import TopologyPicture from '../editor/TopologyPicture.vue';
import RunFiles from '../runs/RunFiles.vue';
import TryDraft from './TryDraft.vue';
import type { SkillDraft } from './types.ts';

const props = defineProps<{ id: string; draft: SkillDraft }>();

const router = useRouter();
const { busy, once } = useAttempt();
const wish = ref('');

const linesOf = (findings: SkillDraft['errors']) =>
  findings.map(({ file, message }) => `${file}: ${message}`).join('\n');

function change(text: string) {
  if (text.trim())
    void once(async () => router.push(draftRoute(await invoke('scaffold.change', { id: props.id, text }))));
}
</script>

<template>
  <header class="stack tight">
    <div class="cluster title">
      <h1 class="truncate">{{ draft.skill.title }}</h1>
      <span class="tag" :class="draft.valid ? 'tone-success' : 'tone-danger'">
        {{ t(`scaffold.status.${draft.addedAs ? 'added' : draft.valid ? 'valid' : 'faulty'}`) }}
      </span>
    </div>
    <p class="muted">{{ draft.skill.description }}</p>
  </header>

  <AppCallout v-if="draft.note" tone="neutral" :text="draft.note" />
  <AppCallout v-if="!draft.valid" tone="danger" :title="t('scaffold.faults.title')" :text="linesOf(draft.errors)">
    <AppButton primary compact :busy @click="change(`${t('scaffold.faults.request')}\n${linesOf(draft.errors)}`)">{{
      t('scaffold.faults.mend')
    }}</AppButton>
  </AppCallout>
  <AppDisclosure v-if="draft.warnings.length" :label="t('scaffold.warnings', draft.warnings.length)">
    <p class="verbatim small muted">{{ linesOf(draft.warnings) }}</p>
  </AppDisclosure>

  <PageSection :title="t('scaffold.how')">
    <div class="card padded picture"><TopologyPicture :topology="draft.topology" /></div>
  </PageSection>
  <PageSection :title="t('scaffold.files')"><RunFiles :id class="card" :files="draft.files" /></PageSection>
  <TryDraft v-if="draft.valid" :skill="draft.skill" />

  <PageSection :title="t('scaffold.change.title')" :hint="t('scaffold.change.hint')">
    <form class="cluster change" @submit.prevent="change(wish)">
      <textarea
        v-model="wish"
        class="input"
        :aria-label="t('scaffold.change.title')"
        :placeholder="t('scaffold.change.placeholder')"
        @keydown.enter="sendOnEnter($event, () => change(wish))"
      />
      <AppButton submit :disabled="!wish.trim()" :busy>{{ t('scaffold.change.send') }}</AppButton>
    </form>
  </PageSection>
</template>

<style scoped>
.title {
  gap: 12px;
}
.picture {
  overflow-x: auto;
}
.change {
  align-items: flex-end;
}
</style>
