<script setup lang="ts">
import { ArrowUp, Square } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AttachmentList from '../../shared/components/AttachmentList.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { sendOnEnter } from '../../shared/keys.ts';
import { unsentIn } from './unsent.ts';

const props = defineProps<{ id: string; working: boolean }>();
const emit = defineEmits<{ sent: []; stop: [] }>();

const message = unsentIn(props.id);
const isEmpty = computed(() => !message.text.trim() && message.attachments.length === 0);
const box = useTemplateRef('box');
const { busy, fault, run } = useAction();

function send() {
  if (isEmpty.value || props.working) return;
  const { text, attachments } = message;
  box.value?.focus();
  void run(async () => {
    await invoke('runs.followUp', { id: props.id, text, attachments: [...attachments] });
    // Attaching takes a moment, in which the next message may have been begun.
    if (message.text.startsWith(text)) message.text = message.text.slice(text.length);
    message.attachments = message.attachments.filter((path) => !attachments.includes(path));
    emit('sent');
  });
}
</script>

<template>
  <form class="stack" @submit.prevent="send">
    <LoadState v-if="fault" :fault @retry="send" />
    <div class="input stack box">
      <textarea
        ref="box"
        v-model="message.text"
        :aria-label="t('chat.message')"
        :placeholder="t('chat.placeholder')"
        data-autofocus
        @keydown.enter="sendOnEnter($event, send)"
      />
      <div class="cluster foot">
        <AttachmentList v-model="message.attachments" class="grow" />
        <AppButton v-if="working" compact :icon="Square" @click="$event.detail < 2 && emit('stop')">{{
          t('runs.stop')
        }}</AppButton>
        <AppButton v-else submit compact :primary="!isEmpty" :icon="ArrowUp" :disabled="isEmpty" :busy>{{
          t('chat.send')
        }}</AppButton>
      </div>
    </div>
  </form>
</template>

<style scoped>
.box {
  --gap: 4px;
  padding: 11px 8px 8px 16px;
  border-radius: var(--radius-large);
  box-shadow: var(--shadow);
}
textarea {
  min-height: 1lh;
  max-height: 8lh;
  font-size: 14px;
}
.foot {
  align-items: flex-end;
}
</style>
