<script setup lang="ts">
import { ref } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppDialog from '../../shared/components/AppDialog.vue';
import FormField from '../../shared/components/FormField.vue';
import { studioRoute } from './routes.ts';
import { TEMPLATES } from './templates.ts';

defineEmits<{ close: [] }>();

const router = useRouter();
const { busy, fault, run } = useAction();
const typed = ref('');
const template = ref<keyof typeof TEMPLATES>('blank');
const suggested = () =>
  t(template.value === 'blank' ? 'studio.create.untitled' : `studio.templates.${template.value}.name`);

const create = () =>
  run(async () => {
    const name = typed.value.trim() || suggested();
    const { id } = await invoke('flows.create', { name, flow: { name, ...TEMPLATES[template.value] } });
    await router.push(studioRoute({ id, kind: 'flow' }));
  });
</script>

<template>
  <AppDialog form :title="t('studio.newFlow')" @close="$emit('close')">
    <form class="stack" @submit.prevent="create">
      <FormField v-slot="{ control }" :label="t('studio.create.name')" :error="fault?.message">
        <input
          v-bind="control"
          v-model="typed"
          class="input"
          maxlength="100"
          :placeholder="suggested()"
          data-autofocus
        />
      </FormField>
      <div class="stack tight">
        <strong class="small">{{ t('studio.create.from') }}</strong>
        <div class="card rows" role="radiogroup" :aria-label="t('studio.create.from')">
          <label v-for="(_, key) in TEMPLATES" :key class="row">
            <input v-model="template" type="radio" name="template" :value="key" />
            <span class="grow">
              <strong class="truncate">{{ t(`studio.templates.${key}.name`) }}</strong>
              <span class="small muted">{{ t(`studio.templates.${key}.about`) }}</span>
            </span>
          </label>
        </div>
      </div>
      <div class="cluster">
        <span class="grow" />
        <AppButton @click="$emit('close')">{{ t('common.cancel') }}</AppButton>
        <AppButton primary submit :busy>{{ t('studio.create.action') }}</AppButton>
      </div>
    </form>
  </AppDialog>
</template>

<style scoped>
[type='radio'] {
  accent-color: var(--focus);
}
.row:has(:checked) {
  background: var(--accent-soft);
}
</style>
