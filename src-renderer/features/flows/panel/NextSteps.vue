<script setup lang="ts">
import { X } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../../i18n.ts';
import { useEditor } from '../editor.ts';
import { disconnect, edgeFor } from '../model/edits.ts';
import { edgeKey, handlesOf, type Located } from '../model/graph.ts';
import { handleWords, STEP_ICONS } from '../words.ts';
import PickButton from './PickButton.vue';

const props = defineProps<{ step: Located }>();

const { flow, edit, join } = useEditor();
const ways = computed(() => {
  const { node, graph } = props.step;
  return handlesOf(node, graph.edges).map((handle) => ({
    handle,
    way: handleWords(node, handle),
    targets: graph.edges
      .filter((edge) => edge.source === node.id && edge.source_handle === handle)
      .map((edge) => ({
        key: edgeKey(edge),
        name: graph.nodes.find(({ id }) => id === edge.target)?.name ?? edge.target,
      })),
  }));
});

function choices(handle: string) {
  const offered = props.step.graph.nodes.flatMap(({ id, name, type }) => {
    const edge = edgeFor(flow.value, props.step.node.id, handle, id);
    if (typeof edge === 'string') return [];
    const note = edge.source_handle === 'retry' ? t('flows.handles.retry') : undefined;
    return { value: id, label: name, icon: STEP_ICONS[type], note };
  });
  return offered.sort((a, b) => Number(Boolean(a.note)) - Number(Boolean(b.note)));
}
</script>

<template>
  <section v-if="ways.length" class="stack tight next" :aria-label="t('flows.panel.next')">
    <strong class="small">{{ t('flows.panel.next') }}</strong>
    <div v-for="{ handle, way, targets } in ways" :key="handle" class="cluster wrap small way">
      <span class="muted name">{{ way }}</span>
      <span v-for="{ key, name } in targets" :key class="tag tone-neutral">
        <span class="truncate">{{ name }}</span>
        <button
          type="button"
          :aria-label="t('flows.canvas.disconnect', { from: way, to: name })"
          @click="edit((draft) => disconnect(draft, [key]))"
        >
          <X />
        </button>
      </span>
      <PickButton
        class="link"
        data-connect
        :aria-label="t('flows.panel.connectWay', { way })"
        :search="t('flows.palette.search')"
        :choices="() => choices(handle)"
        @choose="join(step.node.id, handle, $event)"
      >
        {{ t('flows.panel.connect') }}
      </PickButton>
    </div>
    <p
      v-if="step.loop && ways.some(({ handle, targets }) => !targets.length && handle !== 'error')"
      class="small muted"
    >
      {{ t('flows.panel.endsPass') }}
    </p>
  </section>
</template>

<style scoped>
.next {
  padding-top: 14px;
  border-top: 1px solid var(--line);
}
.way {
  gap: 4px 6px;
  min-height: 24px;
}
.name {
  width: 62px;
}
.tag {
  max-width: 130px;
  padding-inline-end: 5px;
  color: var(--text);
}
.tag button {
  display: flex;
}
</style>
