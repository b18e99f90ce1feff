<script setup lang="ts">
import { FilePen, FilePlus, FolderOpen, History, Play, Trash2, Workflow } from '@lucide/vue';
import { onKeyStroke, refDebounced } from '@vueuse/core';
import { computed, nextTick, onMounted, ref, useTemplateRef } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { n, t } from '../../i18n.ts';
import { tell, useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import CodeEditor from '../../shared/components/CodeEditor.vue';
import LoadState from '../../shared/components/LoadState.vue';
import MarkdownText from '../../shared/components/MarkdownText.vue';
import SegmentedChoice from '../../shared/components/SegmentedChoice.vue';
import { useLive } from '../../shared/live.ts';
import { reveal } from '../library/actions.ts';
import ConflictNotice from './ConflictNotice.vue';
import { type EditedSkill, useEditing } from './editing.ts';
import FileNameDialog from './FileNameDialog.vue';
import { languageOf, starterFor } from './files.ts';
import { listed } from './findings.ts';
import FindingList from './FindingList.vue';
import { editorRoute } from './routes.ts';
import SkillForm from './SkillForm.vue';
import TryDialog from './TryDialog.vue';
import VersionsDialog from './VersionsDialog.vue';

const CHECK_AFTER_MS = 200;

const props = defineProps<{ skill: EditedSkill }>();
const emit = defineEmits<{ changed: [] }>();

const [route, router] = [useRoute(), useRouter()];
const { id } = props.skill;
const editing = useEditing(props.skill);
const editor = useTemplateRef('editor');
const view = ref<'text' | 'preview'>('text');
const dialog = ref(route.query.dialog === 'try' ? 'try' : undefined);
const { busy, fault, run } = useAction();

const edits = computed(() =>
  [...new Set([editing.file ?? [], editing.unsaved].flat())].map(({ path, text }) => ({ path, text })),
);
const typed = refDebounced(edits, CHECK_AFTER_MS);
const { data: inspection, refresh: inspect } = useLive(
  async () => {
    const { shown, file } = editing;
    const text = file?.text;
    return file && { ...(await invoke('editor.inspect', { id, edits: edits.value, shown })), shown, text };
  },
  { on: ['library'], source: () => typed.value },
);
const current = computed(() => (inspection.value?.shown === editing.shown ? inspection.value : undefined));
const findings = computed(() => inspection.value && listed(inspection.value));
const marks = computed(() => findings.value?.filter(({ file }) => file === editing.shown) ?? []);
const language = computed(() => languageOf(editing.shown));
const hasForm = computed(() => editing.shown === props.skill.entry && language.value === 'markdown');
const paths = computed(() => [
  ...new Set([props.skill.entry, ...props.skill.files, ...editing.unsaved.map(({ path }) => path)]),
]);
const views = computed(() => (['text', 'preview'] as const).map((value) => ({ value, label: t(`editor.${value}`) })));

async function goTo({ file, line }: { file: string; line: number }): Promise<void> {
  view.value = 'text';
  await editing.show(file);
  await nextTick();
  editor.value?.goToLine(line);
}

/** A built-in skill has become a copy, which the editor then shows. */
async function moveTo(savedAs: string, query = ''): Promise<void> {
  emit('changed');
  if (savedAs === id) return;
  tell(t('editor.copied'));
  await router.replace(editorRoute(savedAs) + query);
}

const save = () => run(async () => moveTo(await editing.save()));
const tryIt = () =>
  run(async () => {
    await moveTo(await editing.save(), '&dialog=try');
    dialog.value = 'try';
  });

async function addFile(path: string): Promise<void> {
  await moveTo(await editing.save({ path, text: starterFor(path) }), `&file=${encodeURIComponent(path)}`);
  dialog.value = undefined;
  await goTo({ file: path, line: 1 });
}

/** Without `to`, deletes the file that is shown. Unsaved text is saved first, so that the kept version has it. */
async function moveFile(to?: string): Promise<void> {
  const path = editing.shown;
  const movedIn = await invoke('editor.move', { id: await editing.save(), path, to });
  dialog.value = undefined;
  await moveTo(movedIn, to ? `&file=${encodeURIComponent(to)}` : '');
  if (!to) tell(t('editor.delete.done', { file: path }));
  await goTo({ file: to ?? props.skill.entry, line: 1 });
  await inspect();
}

async function restore(version: string): Promise<void> {
  const restoredAs = await invoke('editor.restore', { id, version });
  dialog.value = undefined;
  tell(t('editor.versions.restored'));
  await Promise.all([moveTo(restoredAs), editing.refresh().then(inspect)]);
}

const discard = () =>
  run(async () => {
    await editing.setAside();
    tell(t('editor.setAside'));
  });

onKeyStroke(['s', 'S'], (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  void save();
});
onMounted(() => {
  const { file, line = 1, dialog } = route.query;
  if (typeof file === 'string') void goTo({ file, line: Number(line) });
  if (file || dialog) void router.replace({ query: { tab: 'edit' } });
});
</script>

<template>
  <div class="cluster wrap">
    <select
      v-if="!skill.lone"
      class="input file"
      :value="editing.shown"
      :aria-label="t('editor.file')"
      @change="editing.show(($event.target as HTMLSelectElement).value)"
    >
      <option v-for="path in paths" :key="path" :value="path">
        {{ path }}{{ editing.unsaved.some((file) => file.path === path) ? ' •' : '' }}
      </option>
    </select>
    <AppButton v-if="!skill.lone" quiet :icon="FilePlus" :label="t('editor.add.title')" @click="dialog = 'add'" />
    <template v-if="editing.shown !== skill.entry">
      <AppButton quiet :icon="FilePen" :label="t('editor.rename.title')" @click="dialog = 'rename'" />
      <AppButton quiet :icon="Trash2" :label="t('editor.delete.title')" @click="run(() => moveFile())" />
    </template>
    <AppButton v-if="!skill.builtIn" quiet :icon="FolderOpen" :label="t('library.showFile')" @click="reveal(id)" />
    <AppButton quiet :icon="History" @click="dialog = 'versions'">{{ t('editor.versions.title') }}</AppButton>
    <AppButton
      v-if="skill.kind === 'flow'"
      quiet
      :icon="Workflow"
      @click="router.push(`/studio/flow/${encodeURIComponent(id)}`)"
    >
      {{ t('editor.canvas') }}
    </AppButton>
    <span class="grow" />
    <AppButton v-if="editing.unsaved.length > 0" quiet @click="discard">{{ t('editor.discard') }}</AppButton>
    <span v-else-if="!skill.builtIn" class="small muted" role="status">{{ t('editor.saved') }}</span>
    <AppButton :icon="Play" @click="tryIt">{{ t('editor.try.title') }}</AppButton>
    <AppButton primary :busy :disabled="editing.unsaved.length === 0 || Boolean(editing.conflict)" @click="save">
      {{ t(skill.builtIn ? 'editor.saveCopy' : 'common.save') }}
    </AppButton>
  </div>

  <AppCallout v-if="skill.builtIn" tone="neutral" :text="t('editor.builtIn')" />
  <ConflictNotice v-if="editing.conflict" :key="editing.conflict.path" :editing :file="editing.conflict" />
  <AppCallout v-else-if="fault && fault.code !== 'changed-on-disk'" tone="danger" :text="fault.message" />

  <div class="panes">
    <aside class="stack side" :aria-label="t('editor.form.label')">
      <SkillForm
        v-if="hasForm && current"
        :editing
        :form="current.form"
        :is-current="current.text === editing.file?.text"
        :name="skill.name"
      />
      <FindingList v-if="findings" :findings @go="goTo" />
    </aside>
    <div class="stack tight text">
      <LoadState v-if="!editing.file || editing.fault" :fault="editing.fault" @retry="editing.refresh">
        <AppButton compact @click="reveal(id)">{{ t('library.showFile') }}</AppButton>
      </LoadState>
      <template v-if="editing.file">
        <div class="cluster">
          <SegmentedChoice v-if="language === 'markdown'" v-model="view" :label="t('editor.view')" :options="views" />
          <span class="grow" />
          <span v-if="current && language === 'markdown'" class="small muted figure" :title="t('editor.tokensHint')">
            {{ t('editor.tokens', { count: n(current.tokens) }) }}
          </span>
        </div>
        <section
          v-if="view === 'preview' && language === 'markdown'"
          class="card padded pane"
          tabindex="0"
          :aria-label="t('editor.preview')"
        >
          <MarkdownText :text="current?.form?.instructions ?? editing.file.text" />
        </section>
        <CodeEditor
          v-show="view === 'text' || language !== 'markdown'"
          ref="editor"
          :key="editing.file.path"
          class="grow"
          :model-value="editing.file.text"
          :language
          :label="t('editor.textOf', { file: editing.shown })"
          :findings="marks"
          @update:model-value="editing.file && editing.write(editing.file, $event)"
        />
      </template>
    </div>
  </div>

  <FileNameDialog v-if="dialog === 'add'" :use="addFile" @close="dialog = undefined" />
  <FileNameDialog v-if="dialog === 'rename'" :present="editing.shown" :use="moveFile" @close="dialog = undefined" />
  <VersionsDialog v-if="dialog === 'versions'" :id :restore @close="dialog = undefined" />
  <TryDialog v-if="dialog === 'try'" :id @close="dialog = undefined" />
</template>

<style scoped>
.file {
  width: auto;
  max-width: 170px;
}
.panes {
  display: grid;
  flex: 1;
  grid-template: minmax(0, 1fr) / clamp(220px, 32%, 340px) minmax(0, 1fr);
  gap: 12px;
  min-height: 220px;
}
.side {
  --gap: 20px;
  position: relative;
  margin-left: -4px;
  padding: 4px 8px 4px 4px;
  overflow-y: auto;
}
.pane {
  flex: 1;
  overflow-y: auto;
}
</style>
