<script setup lang="ts">
import { useRoute } from 'vue-router';
import DescribeSkill from './DescribeSkill.vue';
import DraftPage from './DraftPage.vue';

const route = useRoute();
const query = (name: string) => [route.query[name]].flat()[0] ?? undefined;
</script>

<template>
  <DraftPage v-if="query('draft')" :id="query('draft') ?? ''" :key="query('draft')" />
  <DescribeSkill v-else :suggested="query('description')" />
</template>
