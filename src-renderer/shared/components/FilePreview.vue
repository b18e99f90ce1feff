<script setup lang="ts">
import { FileQuestion } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import type { Part } from '../../../src-main/api/preview.ts';
import type { Preview } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { useLive } from '../live.ts';
import AppCallout from './AppCallout.vue';
import EmptyState from './EmptyState.vue';
import LoadState from './LoadState.vue';
import MarkdownText from './MarkdownText.vue';
import PageTurner from './PageTurner.vue';
import SegmentedChoice from './SegmentedChoice.vue';
import TablePreview from './TablePreview.vue';

const props = defineProps<{
  name: string;
  read: (part: Part) => Promise<Preview>;
  /** `read` can give any sheet or page, not just the first. */
  paged?: boolean;
  /** Changes when the file may have. */
  version?: unknown;
}>();

const part = shallowRef<Part>({});
const {
  data: preview,
  fault,
  refresh,
} = useLive(() => props.read(part.value), { source: () => JSON.stringify([part.value, props.version]) });

const page = computed({ get: () => part.value.page ?? 0, set: (page) => (part.value = { ...part.value, page }) });
const isOnlyStart = computed(() => {
  const shown = preview.value;
  if (shown?.kind === 'table') return !props.paged && (shown.total > shown.pageRows || shown.sheets.length > 1);
  if (shown?.kind === 'page') return !props.paged && shown.pages > 1;
  return shown && 'truncated' in shown && shown.truncated;
});
</script>

<template>
  <div class="stack preview">
    <AppCallout v-if="isOnlyStart" tone="neutral" :text="t('common.files.truncated')" />
    <LoadState v-if="!preview || fault" :fault @retry="refresh" />
    <img v-else-if="preview.kind === 'image'" :src="preview.dataUrl" :alt="name" class="picture" />
    <template v-else-if="preview.kind === 'page'">
      <PageTurner v-if="paged" v-model="page" :size="1" :total="preview.pages" />
      <div :key="preview.page" class="scrolls paper" tabindex="0" role="group" :aria-label="name">
        <img :src="preview.dataUrl" :alt="t('common.files.page', { name, page: preview.page + 1 })" />
      </div>
    </template>
    <template v-else-if="preview.kind === 'table'">
      <SegmentedChoice
        v-if="paged && preview.sheets.length > 1"
        class="sheets"
        :model-value="part.sheet ?? preview.sheet ?? ''"
        :label="t('common.files.sheets')"
        :options="preview.sheets.map((sheet) => ({ value: sheet, label: sheet }))"
        @update:model-value="part = { sheet: $event }"
      />
      <TablePreview v-if="preview.header.length" :name :table="preview" />
      <EmptyState v-else :icon="FileQuestion" :title="t('common.files.emptySheet')" />
      <p v-if="preview.isCut" class="small muted">{{ t('common.files.moreColumns') }}</p>
      <PageTurner v-if="paged" v-model="page" :size="preview.pageRows" :total="preview.total" />
    </template>
    <EmptyState v-else-if="preview.kind === 'none'" :icon="FileQuestion" :title="t('common.files.noPreview')" />
    <EmptyState v-else-if="!preview.text" :icon="FileQuestion" :title="t('common.files.empty')" />
    <template v-else>
      <div class="scrolls" tabindex="0" role="group" :aria-label="name">
        <pre v-if="preview.kind === 'text'" class="verbatim">{{ preview.text }}</pre>
        <MarkdownText v-else :text="preview.text" />
      </div>
      <p v-if="preview.kind === 'document'" class="small muted">{{ t('common.files.textOnly') }}</p>
    </template>
  </div>
</template>

<style scoped>
.preview {
  /* What a dialog has left, so that only the content scrolls. */
  --room: var(--preview-height, calc(100vh - 2 * var(--margin, 0px) - 180px));
}
.scrolls {
  max-height: var(--room);
  overflow: auto;
}
.paper {
  border: 1px solid var(--line);
  border-radius: var(--radius);
}
img {
  display: block;
  max-width: 100%;
  margin-inline: auto;
}
.picture {
  max-height: calc(var(--room) + 80px);
  border-radius: var(--radius);
}
.sheets {
  flex-wrap: wrap;
  width: fit-content;
}
</style>
