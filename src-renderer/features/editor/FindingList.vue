<script setup lang="ts">
import { CircleAlert, CircleCheck, TriangleAlert } from '@lucide/vue';
import { t } from '../../i18n.ts';
import PageSection from '../../shared/components/PageSection.vue';
import ShowMore from '../../shared/components/ShowMore.vue';
import { useFirst } from '../../shared/lists.ts';
import type { ListedFinding } from './findings.ts';

const props = defineProps<{ findings: ListedFinding[] }>();
defineEmits<{ go: [finding: ListedFinding] }>();

const { shown, next, more } = useFirst(() => props.findings, 20);
</script>

<template>
  <PageSection :title="t('editor.findings.title')">
    <p v-if="findings.length === 0" class="cluster small tone-success toned" role="status">
      <CircleCheck />{{ t('editor.findings.none') }}
    </p>
    <ul v-else class="card rows">
      <li v-for="(finding, index) in shown" :key="index">
        <button type="button" class="row small" @click="$emit('go', finding)">
          <CircleAlert v-if="finding.severity === 'error'" class="start tone-danger toned" />
          <TriangleAlert v-else class="start tone-warning toned" />
          <span class="grow stack tight">
            <strong>{{
              t(`editor.findings.codes.${$te(`editor.findings.codes.${finding.code}`) ? finding.code : 'other'}`)
            }}</strong>
            <span>{{ finding.message }}</span>
            <span class="muted">{{ t('editor.findings.place', { file: finding.file, line: finding.line }) }}</span>
          </span>
        </button>
      </li>
    </ul>
    <ShowMore :count="next" @click="more" />
  </PageSection>
</template>

<style scoped>
.row {
  gap: 8px;
  padding: 10px;
}
.row svg {
  margin-top: 1px;
}
.row .stack {
  gap: 2px;
}
</style>
