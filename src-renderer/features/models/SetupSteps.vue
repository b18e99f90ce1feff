<script setup lang="ts">
import { Globe } from '@lucide/vue';
import { computed, nextTick, onUnmounted, toRef, useTemplateRef, watch } from 'vue';
import type { ModelsOverview } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppSwitch from '../../shared/components/AppSwitch.vue';
import AccessFields from './AccessFields.vue';
import EmbeddedStep from './EmbeddedStep.vue';
import ModelList from './ModelList.vue';
import ProviderStep from './ProviderStep.vue';
import type { Setup } from './setup.ts';
import SetupFault from './SetupFault.vue';

const props = defineProps<{ setup: Setup; overview: ModelsOverview; heading: 'h1' | 'h3' }>();

const root = useTemplateRef('root');
const form = toRef(() => props.setup.form);

const words = computed(() => {
  const { step, provider } = props.setup;
  if (step === 'provider' || !provider) return [t('models.provider.title'), t('models.provider.text')];
  if (provider.id === 'embedded') return [t('models.embedded.title'), t('models.embedded.text')];
  if (step === 'model') return [t('models.list.title'), t('models.list.text')];
  const kind = provider.local ? 'local' : provider.needsKey ? 'hosted' : 'custom';
  const name = kind === 'custom' ? t('models.access.server') : provider.name;
  return [t('models.access.title', { name }), t(`models.access.${kind}`, { name })];
});

async function focus(selector = '[data-autofocus]') {
  await nextTick();
  const field = root.value?.querySelector<HTMLInputElement>(selector);
  (field ?? root.value)?.focus();
  field?.select();
}

async function change(what: 'key' | 'address' | 'model') {
  props.setup.go(what === 'model' ? 'model' : 'access');
  await nextTick();
  await focus(what === 'model' ? undefined : `[name=${what}]`);
}

function submit() {
  if (props.setup.step === 'access') void props.setup.list();
  else if (form.value.model) void props.setup.connect();
}

watch(
  () => props.setup.step,
  () => focus(),
);
onUnmounted(() => props.setup.go('provider'));
</script>

<template>
  <form ref="root" class="stack steps" tabindex="-1" @submit.prevent="submit">
    <header class="stack tight">
      <component :is="heading">{{ words[0] }}</component>
      <p class="muted">{{ words[1] }}</p>
    </header>

    <ProviderStep
      v-if="setup.step === 'provider' || !setup.provider"
      :providers="overview.providers"
      :running="setup.detected?.map(({ provider }) => provider) ?? []"
      @choose="setup.choose"
    />
    <EmbeddedStep
      v-else-if="setup.provider.id === 'embedded'"
      v-model:make-default="form.makeDefault"
      :overview
      @back="setup.go('provider')"
      @connected="setup.finish"
    />
    <template v-else>
      <template v-if="setup.step === 'access'">
        <div v-if="setup.provider.canSignIn" class="cluster">
          <AppButton :icon="Globe" :busy="setup.signingIn" @click="setup.signIn">
            {{ t(setup.signingIn ? 'models.access.signingIn' : 'models.access.signIn') }}
          </AppButton>
          <AppButton v-if="setup.signingIn" quiet @click="setup.go('access')">{{ t('common.cancel') }}</AppButton>
          <span v-else class="muted">{{ t('models.access.or') }}</span>
        </div>
        <AccessFields
          v-model:address="form.address"
          v-model:secret="form.key"
          :provider="setup.provider"
          :has-keychain="overview.keychainAvailable"
        />
      </template>
      <ModelList
        v-else
        :offers="[{ provider: setup.provider, models: setup.models }]"
        :chosen="form.model ? `${form.model}@${setup.provider.id}` : undefined"
        @choose="form.model = $event.slice(0, $event.lastIndexOf('@'))"
      />

      <SetupFault
        v-if="setup.fault"
        :fault="setup.fault"
        :has-address="!setup.provider.needsKey"
        :while-listing="setup.step === 'access'"
        @retry="setup.retry"
        @change="change"
        @type-model="setup.offer([])"
      />

      <footer class="cluster">
        <AppButton @click="setup.go(setup.step === 'model' ? 'access' : 'provider')">{{ t('common.back') }}</AppButton>
        <span class="grow truncate small muted">{{
          setup.step === 'model' && form.model ? t('models.list.chosen', { id: form.model }) : ''
        }}</span>
        <AppButton
          v-if="setup.step === 'access'"
          primary
          submit
          :disabled="setup.signingIn"
          :busy="setup.busy && !setup.signingIn"
        >
          {{ t('common.continue') }}
        </AppButton>
        <template v-else>
          <label v-if="overview.defaultModel && !overview.defaultFromEnvironment" class="cluster small">
            <AppSwitch v-model="form.makeDefault" :aria-label="t('models.list.makeDefault')" />{{
              t('models.list.makeDefault')
            }}
          </label>
          <AppButton primary submit :disabled="!form.model" :busy="setup.busy">
            {{ t(setup.busy ? 'models.list.testing' : 'models.list.connect') }}
          </AppButton>
        </template>
      </footer>
    </template>
  </form>
</template>

<style scoped>
.steps {
  --gap: 16px;
}
h3 {
  font-size: 16px;
}
footer {
  gap: 14px;
}
</style>
