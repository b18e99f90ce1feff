<script setup lang="ts">
import { computed } from 'vue';
import type { Preview } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';

const FIGURE = /^[-−(]?\p{Sc}?\s?-?[\d.,\s]+[%)\p{Sc}]?\s*$/u;

const props = defineProps<{ name: string; table: Extract<Preview, { kind: 'table' }> }>();

const isFigures = computed(() =>
  props.table.header.map((_, column) => {
    const filled = props.table.rows.map((row) => row[column] ?? '').filter(Boolean);
    return filled.filter((cell) => FIGURE.test(cell) && !/^0\d|\..*\./.test(cell)).length * 2 > filled.length;
  }),
);
</script>

<template>
  <div :key="`${table.sheet} ${table.page}`" class="sheet" tabindex="0" role="group" :aria-label="name">
    <table class="figure">
      <thead>
        <tr>
          <th scope="col" class="number" :aria-label="t('common.files.row')">1</th>
          <th v-for="(cell, column) in table.header" :key="column" scope="col" :class="{ right: isFigures[column] }">
            {{ cell }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(row, index) in table.rows" :key="index">
          <td class="number">{{ table.page * table.pageRows + index + 2 }}</td>
          <td v-for="(cell, column) in row" :key="column" :class="{ right: isFigures[column], long: cell.length > 40 }">
            {{ cell }}
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.sheet {
  max-height: var(--room);
  overflow: auto;
  border: 1px solid var(--line);
  border-radius: var(--radius);
}
table {
  min-width: 100%;
  border-spacing: 0;
  font-size: 12.5px;
}
:is(th, td) {
  padding: 5px 12px;
  text-align: start;
  vertical-align: top;
  white-space: nowrap;
}
tr + tr td {
  border-top: 1px solid var(--line);
}
th {
  position: sticky;
  top: 0;
  border-bottom: 1px solid var(--line-strong);
  background: var(--sunken);
  font-weight: 580;
}
.long {
  min-width: 280px;
  white-space: normal;
}
.right,
.number {
  text-align: end;
}
.number {
  width: 1%;
  color: var(--muted);
  font-weight: 400;
  user-select: none;
}
</style>
