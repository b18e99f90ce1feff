<script setup lang="ts">
import type { OutputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import ShowMore from '../../shared/components/ShowMore.vue';
import { useFirst } from '../../shared/lists.ts';
import DiffLines from '../changes/DiffLines.vue';
import { plainName } from '../changes/words.ts';

const props = defineProps<{ files: (Omit<OutputOf<'editor.compare'>[number], 'kind'> & { kind: string })[] }>();
const { shown, next, more } = useFirst(() => props.files, 10);
</script>

<template>
  <section v-for="{ path, kind, hunks } in shown" :key="path" class="stack tight" :aria-label="path">
    <p class="cluster">
      <strong class="truncate">{{ plainName(path) }}</strong>
      <span class="tag tone-neutral">{{ t(`changes.kinds.${kind}`) }}</span>
    </p>
    <DiffLines v-if="hunks?.length" :hunks />
    <p v-else class="small muted">{{ t('editor.noLines') }}</p>
  </section>
  <ShowMore :count="next" @click="more" />
</template>
