<script setup lang="ts">
import { WandSparkles } from '@lucide/vue';
import { computed } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { t } from '../../i18n.ts';
import { tell, useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import FormField from '../../shared/components/FormField.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageSection from '../../shared/components/PageSection.vue';
import { useLive } from '../../shared/live.ts';
import { counted } from '../changes/words.ts';
import { useDraftsStore } from '../library/drafts.ts';
import { openSetup } from '../models/setup-request.ts';
import { useModelsStore } from '../models/store.ts';
import { isUnfinished } from '../runs/status.ts';
import type { EditedSkill } from './editing.ts';
import FindingList from './FindingList.vue';
import { listed, type ListedFinding } from './findings.ts';
import ImprovementRun from './ImprovementRun.vue';
import { editorRoute } from './routes.ts';
import TopologyPicture from './TopologyPicture.vue';

const props = defineProps<{ skill: EditedSkill }>();
defineEmits<{ changed: [] }>();

const router = useRouter();
const models = useModelsStore();
const { id } = props.skill;
const wish = useDraftsStore().of(`improve:${id}`);
// The helper passes on what the person asked of it.
const { description } = useRoute().query;
if (typeof description === 'string') wish.text ||= description;

const latest = useLive(() => invoke('optimize.latest', { ref: id }), {
  on: ['runs'],
  pollWhile: ({ run }) => Boolean(run && isUnfinished(run)),
});
const run = computed(() => latest.data.value?.run);
const {
  data: check,
  fault,
  refresh,
} = useLive(() => invoke('optimize.check', { ref: id }), { on: ['library', 'runs'] });
const { data: drafts } = useLive(() => invoke('editor.drafts', { id }));
const { data: cases } = useLive(() => invoke('tests.list', { ref: id }));
const action = useAction();

function start() {
  if (models.lacksDefault) return openSetup();
  return action.run(async () => {
    const started = await invoke('optimize.start', { ref: id, wish: wish.text });
    wish.text = '';
    if (started.skill === id) return latest.refresh();
    tell(t('editor.copied'));
    await router.replace(editorRoute(started.skill, 'improve'));
  });
}

const goTo = ({ file, line }: ListedFinding) => router.replace({ query: { tab: 'edit', file, line } });
</script>

<template>
  <LoadState v-if="!latest.data.value" :fault="latest.fault.value" @retry="latest.refresh" />
  <form v-else-if="!run || !isUnfinished(run)" class="card padded stack" @submit.prevent="start">
    <FormField v-slot="{ control }" :label="t('editor.improve.wish')" :note="t('editor.improve.optional')">
      <textarea v-bind="control" v-model="wish.text" class="input wish" :placeholder="t('editor.improve.example')" />
    </FormField>
    <AppCallout v-if="drafts?.length" tone="warning" :text="t('editor.improve.unsaved')" />
    <AppCallout v-if="action.fault.value" tone="danger" :text="action.fault.value.message" />
    <div class="cluster">
      <p class="grow small muted">
        {{ counted('editor.improve.reads', latest.data.value.pastRuns) }}
        {{ cases?.length ? t('skill-tests.proposal.will') : '' }}
        {{ t(skill.builtIn ? 'editor.improve.onCopy' : 'editor.improve.untouched') }}
      </p>
      <AppButton primary submit :icon="WandSparkles" :busy="action.busy.value">{{
        t('editor.improve.start')
      }}</AppButton>
    </div>
  </form>
  <ImprovementRun v-if="run" :key="run.id" :detail="run" :skill="id" :withheld="latest.data.value?.withheld" />

  <LoadState v-if="!check" :fault @retry="refresh" />
  <template v-else>
    <FindingList :findings="listed(check)" @go="goTo" />
    <PageSection v-if="check.topology.edges.length > 0" :title="t('editor.topology.label')">
      <TopologyPicture :topology="check.topology" />
    </PageSection>
  </template>
</template>

<style scoped>
.wish {
  min-height: 56px;
}
</style>
