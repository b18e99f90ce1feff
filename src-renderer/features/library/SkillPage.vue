<script setup lang="ts">
import { CircleCheck, FolderOpen, Pencil, TriangleAlert } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../i18n.ts';
import { attempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppSwitch from '../../shared/components/AppSwitch.vue';
import LoadState from '../../shared/components/LoadState.vue';
import MarkdownText from '../../shared/components/MarkdownText.vue';
import PageFrame from '../../shared/components/PageFrame.vue';
import PageSection from '../../shared/components/PageSection.vue';
import { useLive } from '../../shared/live.ts';
import { useModelsStore } from '../models/store.ts';
import { useReadiness } from '../readiness/readiness.ts';
import SkillNeeds from '../readiness/SkillNeeds.vue';
import RunRows from '../runs/RunRows.vue';
import { isUnfinished } from '../runs/status.ts';
import SandboxMention from '../safety/SandboxMention.vue';
import SettingRow from '../settings/SettingRow.vue';
import { studioRoute } from '../studio/routes.ts';
import { reveal } from './actions.ts';
import FavouriteStar from './FavouriteStar.vue';
import { KIND_ICONS } from './kinds.ts';
import OriginTags from './OriginTags.vue';
import RunForm from './RunForm.vue';
import SkillAbout from './SkillAbout.vue';
import SkillDetails from './SkillDetails.vue';
import SkillMenu from './SkillMenu.vue';

const MOST_FAVOURITES = 10_000;

const props = defineProps<{ id: string }>();

const {
  data: skill,
  fault,
  refresh,
} = useLive(() => invoke('library.get', { id: props.id }), { on: ['library', 'settings'] });
// Also of a skill that cannot run, so that it can be updated, checked or uninstalled.
const { data: about } = useLive(
  async () => {
    const info = await invoke('formats.info', { ref: props.id });
    const [origin, favourites] = await Promise.all([
      // A skill outside the library has none.
      invoke('install.origin', { skill: info.id }).catch(() => undefined),
      invoke('search.find', { only: 'favourites', limit: MOST_FAVOURITES, meaning: false }),
    ]);
    return { info, origin, favourite: favourites.skills.some(({ id }) => id === info.id) };
  },
  { on: ['library', 'settings'] },
);
const { data: runs } = useLive(() => invoke('runs.list', { skill: props.id, limit: 5 }), {
  on: ['runs'],
  pollWhile: (listed) => listed.some(isUnfinished),
});

const { data: needs, fault: unchecked, refresh: recheck } = useReadiness(props.id);
const models = useModelsStore();
const lacksModel = computed(() => skill.value?.usesModel && !skill.value.model && models.lacksDefault);
const ready = computed(() => needs.value?.ready && !lacksModel.value);

const applyUnasked = (enabled: boolean) => attempt(() => invoke('library.applyUnasked', { id: props.id, enabled }));
const enable = (enabled: boolean) => attempt(() => invoke('library.enableChannel', { id: props.id, enabled }));
</script>

<template>
  <PageFrame :title="skill?.title ?? id" :parent="{ title: t('shell.library'), to: '/library' }">
    <template v-if="about && fault?.code !== 'skill-not-found'" #actions>
      <FavouriteStar :skill="about.info" :favourite="about.favourite" />
      <AppButton quiet compact :icon="FolderOpen" @click="reveal(about.info.id)">{{ t('library.showFile') }}</AppButton>
      <AppButton quiet compact :icon="Pencil" @click="$router.push(studioRoute(about.info))">{{
        t('library.edit')
      }}</AppButton>
      <SkillMenu :skill="about.info" :updatable="Boolean(about.origin)" />
    </template>

    <AppCallout
      v-if="fault"
      tone="danger"
      :title="t(fault.code === 'skill-not-found' ? 'library.skill.missing' : 'library.skill.broken')"
      :text="fault.message"
    >
      <AppButton v-if="fault.code === 'skill-not-found'" compact @click="$router.push('/library')">{{
        t('library.skill.back')
      }}</AppButton>
      <AppButton v-else compact @click="reveal(id)">{{ t('library.showFile') }}</AppButton>
      <AppButton compact @click="refresh">{{ t('common.tryAgain') }}</AppButton>
    </AppCallout>
    <LoadState v-else-if="!skill" />

    <template v-if="skill">
      <div class="stack intro">
        <header class="stack tight">
          <h1>{{ skill.title }}</h1>
          <MarkdownText class="muted" :text="skill.description" />
          <p class="cluster wrap tone-neutral facts">
            <span class="tag"><component :is="KIND_ICONS[skill.kind]" />{{ t(`library.kinds.${skill.kind}`) }}</span>
            <OriginTags :skill />
            <span v-if="needs" class="tag" :class="ready ? 'tone-success' : 'tone-warning'">
              <component :is="ready ? CircleCheck : TriangleAlert" />{{
                t(ready ? 'readiness.ready' : 'readiness.notReady')
              }}
            </span>
            <span v-if="skill.aliases.some((alias) => alias !== skill?.title)" class="small muted">{{
              t('library.skill.aliases', { names: skill.aliases.join(', ') })
            }}</span>
          </p>
        </header>

        <div v-if="skill.input || skill.output" class="interface">
          <template v-for="part in ['input', 'output'] as const" :key="part">
            <section v-if="skill[part]" class="stack tight">
              <h2 class="small muted">{{ t(`library.skill.${part}`) }}</h2>
              <MarkdownText :text="skill[part]" />
            </section>
          </template>
        </div>

        <AppCallout
          v-if="skill.warnings.length"
          tone="warning"
          :title="t('library.skill.warnings')"
          :text="skill.warnings.join('\n')"
        />
        <SettingRow
          v-if="skill.enabled !== undefined"
          class="card"
          :title="t('library.skill.channel')"
          :hint="t('library.skill.channelHint')"
        >
          <AppSwitch
            :model-value="skill.enabled"
            :aria-label="t('library.skill.channel')"
            @update:model-value="enable"
          />
        </SettingRow>
        <LoadState v-if="unchecked && !fault" :fault="unchecked" @retry="recheck" />
        <SkillNeeds v-if="needs?.missing.length" :id :missing="needs.missing" :summary="needs.summary" :recheck />
        <RunForm :key="skill.id" :skill :not-ready="needs?.ready === false" />
        <SandboxMention v-if="!skill.trusted" />
        <SettingRow
          v-if="skill.kind !== 'channel'"
          class="card"
          :title="t('safety.unasked.title')"
          :hint="t('safety.unasked.hint')"
        >
          <AppSwitch
            :model-value="skill.appliesUnasked"
            :aria-label="t('safety.unasked.title')"
            @update:model-value="applyUnasked"
          />
        </SettingRow>
        <SkillDetails :skill :uses="needs?.met ?? []" />
      </div>

      <SkillAbout v-if="about" :info="about.info" :origin="about.origin" />
      <PageSection v-if="runs?.length" :title="t('library.skill.runs')"><RunRows :runs /></PageSection>
    </template>
  </PageFrame>
</template>

<style scoped>
.intro {
  --gap: 18px;
}
.facts {
  margin-top: 3px;
}
.interface {
  display: grid;
  grid-auto-columns: minmax(0, 1fr);
  grid-auto-flow: column;
  gap: 24px;
}
/* A long section must not push the form out of reach. */
.interface section > :last-child {
  max-height: 170px;
  overflow-y: auto;
}
</style>
