<script setup lang="ts">
import { computed } from 'vue';
import type { Change } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppDialog from '../../shared/components/AppDialog.vue';
import FilePreview from '../../shared/components/FilePreview.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { baseName, fileSize } from '../../shared/format.ts';
import { useLive } from '../../shared/live.ts';
import DiffLines from './DiffLines.vue';
import { counted, kindTone, kindWords, plainName } from './words.ts';

const props = defineProps<{ runId: string; setId: string; change: Change }>();
defineEmits<{ close: [] }>();

const {
  data: diff,
  fault,
  refresh,
} = useLive(() => invoke('changes.diff', { id: props.runId, setId: props.setId, changeId: props.change.id }));

const SHOWABLE = /\.(pdf|docx|pptx|xlsx?|png|jpe?g|gif|webp|heic)$/i;
const isShowable = computed(() => props.change.kind !== 'deleted' && SHOWABLE.test(props.change.path));

const hasTwoVersions = computed(() => props.change.kind === 'edited' || props.change.kind === 'renamed');
const size = computed(() => {
  const { before = 0, after = 0 } = diff.value ?? {};
  if (!hasTwoVersions.value || before === after) return fileSize(Math.max(before, after));
  // Rounding must not make two sizes read as one.
  const words =
    fileSize(before) === fileSize(after) ? (bytes: number) => counted('changes.diff.bytes', bytes) : fileSize;
  return t('changes.diff.sizes', { before: words(before), after: words(after) });
});
</script>

<template>
  <AppDialog :title="plainName(baseName(change.path))" wide @close="$emit('close')">
    <template #actions>
      <span class="tag" :class="kindTone(change)">{{ kindWords(change) }}</span>
    </template>
    <div class="stack">
      <dl class="small">
        <dt>{{ t('changes.diff.location') }}</dt>
        <dd>{{ plainName(change.target) }}</dd>
        <template v-if="change.from">
          <dt>{{ t('changes.diff.from') }}</dt>
          <dd>{{ plainName(change.from) }}</dd>
        </template>
        <template v-if="diff && !change.isFolder">
          <dt>{{ t('changes.diff.size') }}</dt>
          <dd>{{ size }}</dd>
        </template>
      </dl>
      <LoadState v-if="!diff" :fault @retry="refresh" />
      <template v-else>
        <AppCallout
          v-if="diff.modes"
          tone="warning"
          :text="
            t('changes.diff.modes', { before: diff.modes.before.toString(8), after: diff.modes.after.toString(8) })
          "
        />
        <template v-if="diff.kind === 'document'">
          <DiffLines v-if="diff.hunks.length" :hunks="diff.hunks" />
          <p class="small muted">{{ t(diff.hunks.length ? 'changes.diff.document' : 'changes.diff.sameText') }}</p>
        </template>
        <template v-else-if="diff.kind !== 'text' && isShowable">
          <p class="small muted">{{ t('changes.diff.now') }}</p>
          <FilePreview
            class="shown"
            :name="plainName(baseName(change.path))"
            :read="(part) => invoke('runs.previewPart', { id: runId, path: change.path, ...part })"
            paged
          />
        </template>
        <AppCallout v-else-if="diff.kind !== 'text'" tone="neutral" :text="t(`changes.diff.${diff.kind}`)" />
        <DiffLines v-else-if="diff.hunks.length" :hunks="diff.hunks" />
        <AppCallout
          v-else-if="!change.isFolder"
          tone="neutral"
          :text="t(hasTwoVersions ? 'changes.diff.same' : 'changes.diff.empty')"
        />
      </template>
    </div>
  </AppDialog>
</template>

<style scoped>
.shown {
  --preview-height: 45vh;
}
dl {
  display: grid;
  grid-template-columns: max-content minmax(0, 1fr);
  gap: 2px 16px;
}
dt {
  color: var(--muted);
}
</style>
