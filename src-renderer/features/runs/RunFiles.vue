<script setup lang="ts">
import { Download, ExternalLink, FileText, FolderOpen } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import type { Part } from '../../../src-main/api/preview.ts';
import { t } from '../../i18n.ts';
import { attempt, tell } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import FilePreview from '../../shared/components/FilePreview.vue';
import PreviewDialog from '../../shared/components/PreviewDialog.vue';
import ShowMore from '../../shared/components/ShowMore.vue';
import { fileSize } from '../../shared/format.ts';
import { useFirst } from '../../shared/lists.ts';
import type { RunFile } from './run-state.ts';

const ACTIONS = [
  { action: 'open', icon: ExternalLink },
  { action: 'reveal', icon: FolderOpen },
  { action: 'save', icon: Download },
] as const;

const FIRST_FILES = 6;
/** In order: a report says more than its tables, and they more than a chart that it shows. */
const WORTH_SHOWING = [/\.(pdf|docx|pptx|md)$/i, /\.(xlsx|csv)$/i, /\.(png|jpe?g|svg)$/i];

const props = defineProps<{ id: string; files: RunFile[]; showsMain?: boolean }>();

const { shown, next, more } = useFirst(() => props.files, FIRST_FILES);
const previewed = shallowRef<RunFile>();
const reader = (path: string) => (part: Part) => invoke('runs.previewPart', { id: props.id, path, ...part });

// Of many files, none is the main one.
const main = computed(() =>
  props.showsMain && props.files.length <= FIRST_FILES
    ? WORTH_SHOWING.flatMap((kind) => props.files.filter(({ path, size }) => size && kind.test(path)))[0]
    : undefined,
);

const use = (path: string, action: (typeof ACTIONS)[number]['action']) =>
  attempt(async () => {
    const copy = await invoke('runs.useFile', { id: props.id, path, action });
    if (copy) tell(t('runs.files.saved', { path: copy }));
  });
</script>

<template>
  <div>
    <ul class="rows" :aria-label="t('runs.files.title')">
      <li v-for="file in shown" :key="file.path" class="cluster file">
        <button
          type="button"
          class="grow cluster name"
          :aria-label="t('runs.files.preview', { name: file.name })"
          data-row
          @click="previewed = file"
        >
          <FileText class="tone-accent toned" />
          <strong class="truncate">{{ file.name }}</strong>
          <span v-if="file.size !== undefined" class="small muted figure">{{ fileSize(file.size) }}</span>
        </button>
        <AppButton
          v-for="{ action, icon } in ACTIONS"
          :key="action"
          quiet
          compact
          :icon
          @click="use(file.path, action)"
        >
          {{ t(`runs.files.${action}`) }}
        </AppButton>
      </li>
      <li v-if="next" class="cluster file">
        <ShowMore :count="next" @click="more" />
        <AppButton quiet compact @click="use('.', 'open')">{{ t('runs.files.all') }}</AppButton>
      </li>
    </ul>
    <section v-if="main" :key="main.path" class="stack main" :aria-label="main.name">
      <p v-if="files.length > 1" class="small muted truncate">{{ main.name }}</p>
      <FilePreview :name="main.name" :read="reader(main.path)" :version="files" paged />
    </section>
    <PreviewDialog
      v-if="previewed"
      :name="previewed.name"
      :read="reader(previewed.path)"
      paged
      @close="previewed = undefined"
    >
      <AppButton
        v-for="{ action, icon } in ACTIONS"
        :key="action"
        quiet
        compact
        :icon
        @click="use(previewed.path, action)"
      >
        {{ t(`runs.files.${action}`) }}
      </AppButton>
    </PreviewDialog>
  </div>
</template>

<style scoped>
.file {
  gap: 2px;
  padding: 6px 10px;
}
.main {
  --preview-height: 340px;
  padding: 14px 18px;
  border-top: 1px solid var(--line);
}
.name {
  padding: 4px 8px;
  border-radius: var(--radius);
  outline-offset: -2px;
}
.name:hover {
  background: var(--hover);
}
</style>
