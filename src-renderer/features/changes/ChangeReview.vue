<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue';
import type { Answer, InboxRequest } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { useLive } from '../../shared/live.ts';
import ChangeTree from './ChangeTree.vue';
import { exceptOf, treeOf } from './tree.ts';
import { counted } from './words.ts';

const props = defineProps<{ request: InboxRequest; setId: string; inert: boolean }>();
defineEmits<{ answer: [answer: Answer] }>();

const {
  data: set,
  fault,
  refresh,
} = useLive(() => invoke('changes.get', { id: props.request.runId, setId: props.setId }));
const nodes = computed(() => treeOf(set.value?.changes ?? []));
const unticked = shallowRef<ReadonlySet<string>>(new Set());
const except = computed(() => exceptOf(nodes.value, unticked.value));
const ticked = computed(() => (set.value?.changes.length ?? 0) - except.value.length);
const always = ref(false);
</script>

<template>
  <p>{{ t('changes.review.text') }}</p>
  <ChangeTree v-if="set" v-model:unticked="unticked" :run-id="request.runId" :set-id :nodes />
  <LoadState v-else :fault @retry="refresh" />
  <footer class="cluster wrap">
    <label v-if="request.always" class="cluster small muted"
      ><input v-model="always" type="checkbox" />{{ request.always }}</label
    >
    <span class="grow" />
    <AppButton :aria-disabled="inert" @click="$emit('answer', { decision: 'rejected' })">{{
      request.labels?.reject
    }}</AppButton>
    <AppButton
      primary
      :disabled="ticked === 0"
      :aria-disabled="inert"
      @click="$emit('answer', { decision: 'approved', except, always })"
    >
      {{ set ? counted('changes.review.apply', ticked) : request.labels?.approve }}
    </AppButton>
  </footer>
</template>
