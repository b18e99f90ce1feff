<script setup lang="ts">
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import LoadState from '../../shared/components/LoadState.vue';
import PageFrame from '../../shared/components/PageFrame.vue';
import { useLive } from '../../shared/live.ts';
import { reveal } from '../library/actions.ts';
import FlowEditor from './FlowEditor.vue';

const props = defineProps<{ id: string }>();

const { data, fault, refresh } = useLive(() => invoke('flows.open', { id: props.id }));
</script>

<template>
  <FlowEditor v-if="data" :opened="data" />
  <PageFrame v-else :title="id" :parent="{ title: t('shell.studio'), to: '/studio' }">
    <LoadState :fault @retry="refresh">
      <AppButton v-if="fault?.code !== 'skill-not-found'" compact @click="reveal(id)">{{
        t('library.showFile')
      }}</AppButton>
    </LoadState>
  </PageFrame>
</template>
