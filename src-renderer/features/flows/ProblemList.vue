<script setup lang="ts">
import { CircleAlert, CircleCheck, TriangleAlert } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../i18n.ts';
import AppButton from '../../shared/components/AppButton.vue';
import ShowMore from '../../shared/components/ShowMore.vue';
import { moveAmongRows, useFirst } from '../../shared/lists.ts';
import { useEditor } from './editor.ts';
import { locate } from './model/graph.ts';

const open = defineModel<boolean>('open');
defineEmits<{ go: [id: string] }>();

const { check, flow } = useEditor();
const report = computed(() => check.data.value?.report);
const { shown, next, more } = useFirst(() => {
  const { errors = [], warnings = [] } = report.value ?? {};
  return [
    ...errors.map((each) => ({ ...each, isError: true })),
    ...warnings.map((each) => ({ ...each, isError: false })),
  ];
}, 30);
</script>

<template>
  <div class="card problems">
    <p v-if="check.fault.value" class="small tone-danger toned line" role="alert">{{ check.fault.value.message }}</p>
    <template v-else-if="report && shown.length">
      <div v-if="open" class="list" role="group" :aria-label="t('flows.problems.list')" @keydown="moveAmongRows">
        <button
          v-for="({ node_id, message, isError }, index) in shown"
          :key="index"
          type="button"
          class="row small"
          :class="isError ? 'tone-danger' : 'tone-warning'"
          data-row
          @click="node_id && $emit('go', node_id)"
        >
          <component :is="isError ? CircleAlert : TriangleAlert" class="toned start" />
          <span class="grow">
            <strong class="truncate">{{ locate(flow, node_id ?? undefined)?.node.name }}</strong>
            {{ message }}
          </span>
        </button>
        <ShowMore :count="next" @click="more" />
      </div>
      <AppButton quiet compact :aria-expanded="Boolean(open)" @click="open = !open">
        <template v-if="report.errors.length">
          <CircleAlert class="tone-danger toned" />{{ t('flows.problems.errors', report.errors.length) }}
        </template>
        <template v-else>
          <TriangleAlert class="tone-warning toned" />{{ t('flows.problems.warnings', report.warnings.length) }}
        </template>
      </AppButton>
    </template>
    <p v-else-if="report" class="cluster small muted line" role="status">
      <CircleCheck class="tone-success toned" />{{ t('flows.problems.none') }}
    </p>
  </div>
</template>

<style scoped>
.problems {
  position: absolute;
  inset: auto auto 10px 10px;
  max-width: min(400px, 100% - 126px);
  padding: 2px;
}
.problems:not(:has(*)) {
  display: none;
}
.line {
  gap: 6px;
  padding: 4px 8px;
}
.list {
  max-height: 36vh;
  margin-bottom: 2px;
  border-bottom: 1px solid var(--line);
  overflow-y: auto;
}
.row {
  gap: 8px;
  padding: 7px 9px;
  border-radius: 8px;
}
.row svg {
  margin-top: 1px;
}
</style>
