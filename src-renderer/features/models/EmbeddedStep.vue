<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { computed, onUnmounted, ref, shallowReactive, shallowRef } from 'vue';
import type { ModelsOverview, OutputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { attempt, useAction } from '../../shared/actions.ts';
import { type Fault, faultOf, invoke } from '../../shared/bridge.ts';
import AppButton from '../../shared/components/AppButton.vue';
import AppCallout from '../../shared/components/AppCallout.vue';
import AppSwitch from '../../shared/components/AppSwitch.vue';
import ConfirmDialog from '../../shared/components/ConfirmDialog.vue';
import LoadState from '../../shared/components/LoadState.vue';
import { fileSize } from '../../shared/format.ts';
import { useLive } from '../../shared/live.ts';
import EmbeddedRow from './EmbeddedRow.vue';
import { faultTitle } from './faults.ts';

type Model = OutputOf<'embedded.list'>[number];

defineProps<{ overview: ModelsOverview }>();
const emit = defineEmits<{ back: []; connected: [name: string] }>();
const makeDefault = defineModel<boolean>('makeDefault', { required: true });

const working = shallowReactive(new Set<string>());
const trouble = shallowRef<Fault>();
const deleting = shallowRef<Model>();
const picking = useAction();
const downloads = (models: Model[] = []) => models.some(({ state }) => state === 'downloading');
const {
  data: models,
  fault,
  refresh,
} = useLive(() => invoke('embedded.list', {}), {
  on: ['settings'],
  pollWhile: (listed) => working.size > 0 || downloads(listed),
  pollMs: 400,
});

/** A download that failed while this step was closed is told of too, until something else is tried. */
const tried = ref(false);
const failure = computed(() => (tried.value ? trouble.value : models.value?.find((each) => each.failure)?.failure));

let left = false;
onUnmounted(() => (left = true));

/** `connect` resolves with the model's name, or with nothing if the person thought better of it. */
async function perform(connect: () => Promise<string | undefined>): Promise<void> {
  tried.value = true;
  trouble.value = undefined;
  try {
    const name = await connect();
    if (name && !left) emit('connected', name);
  } catch (error) {
    if (faultOf(error).code !== 'cancelled') trouble.value = faultOf(error);
  }
  await refresh();
}

async function act({ id, name, state }: Model): Promise<void> {
  if (state === 'downloading') return attempt(() => invoke('embedded.pause', { id }).finally(refresh));
  if (working.has(id)) return;
  working.add(id);
  await perform(async () => {
    const choice = { makeDefault: makeDefault.value };
    if (state === 'ready')
      await invoke('models.connect', { connection: { provider: 'embedded' }, model: id, ...choice });
    else await invoke('embedded.download', { id, ...choice });
    return name;
  });
  working.delete(id);
}

const pick = () =>
  picking.run(() =>
    perform(async () => {
      const [path] = await invoke('app.choosePaths', { kind: 'file' });
      return path && invoke('embedded.add', { path, makeDefault: makeDefault.value });
    }),
  );

const remove = ({ id }: Model) => attempt(() => invoke('embedded.remove', { id }).finally(refresh));
const askToRemove = (model: Model) => (model.path || !model.bytes.received ? remove(model) : (deleting.value = model));
</script>

<template>
  <ul v-if="models" class="card rows" :aria-label="t('models.embedded.label')">
    <EmbeddedRow
      v-for="model in models"
      :key="model.id"
      :model
      :in-use="model.state === 'ready' && overview.defaultModel === `${model.id}@embedded`"
      :working="working.has(model.id)"
      @act="act(model)"
      @remove="askToRemove(model)"
    />
  </ul>
  <LoadState v-else :fault @retry="refresh" />

  <AppCallout
    v-if="failure"
    tone="danger"
    :title="failure.code === 'no-model' ? undefined : faultTitle(failure)"
    :text="failure.message"
  />

  <footer class="cluster">
    <AppButton @click="$emit('back')">{{ t('common.back') }}</AppButton>
    <span class="grow small muted">{{ downloads(models) ? t('models.embedded.carriesOn') : '' }}</span>
    <label v-if="overview.defaultModel && !overview.defaultFromEnvironment && !downloads(models)" class="cluster small">
      <AppSwitch v-model="makeDefault" :aria-label="t('models.list.makeDefault')" />{{ t('models.list.makeDefault') }}
    </label>
    <AppButton quiet :icon="FolderOpen" :busy="picking.busy.value" @click="pick">{{
      t('models.embedded.pick')
    }}</AppButton>
  </footer>

  <ConfirmDialog
    v-if="deleting"
    :title="t('models.embedded.deleteNamed', { name: deleting.name })"
    :text="t('models.embedded.deleteText', { size: fileSize(deleting.bytes.received) })"
    :action="t('models.embedded.delete')"
    @confirm="remove(deleting)"
    @close="deleting = undefined"
  />
</template>

<style scoped>
ul {
  margin: 0;
  padding: 0;
  list-style: none;
}
footer {
  gap: 14px;
}
</style>
