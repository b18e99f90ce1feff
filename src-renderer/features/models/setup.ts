import { computed, reactive, ref, shallowRef } from 'vue';
import type { Connection, ModelInfo, ProviderId } from '../../../src-main/api/types.ts';
import { type Fault, faultOf, invoke } from '../../shared/bridge.ts';
import { useLive } from '../../shared/live.ts';
import { useModelsStore } from './store.ts';

export type SetupStep = 'provider' | 'access' | 'model';
export type Setup = ReturnType<typeof useSetup>;

/** The way from choosing a provider to a proven model, shared by the wizard and the dialog. */
export function useSetup(onConnected: (model: string) => void) {
  const store = useModelsStore();
  const step = ref<SetupStep>('provider');
  const providerId = ref<ProviderId>();
  const form = reactive({ key: '', address: '', model: '', makeDefault: true });
  const models = shallowRef<ModelInfo[]>([]);
  const signingIn = ref(false);
  const busy = ref(false);
  const fault = shallowRef<Fault>();
  const { data: detected } = useLive(() => invoke('models.detectLocal', {}), {
    pollWhile: () => step.value === 'provider',
  });

  const provider = computed(() => store.overview?.providers.find(({ id }) => id === providerId.value));
  let lastWork: () => Promise<void>;
  /** Counts the person's moves, so that a slow reply cannot pull them back to a step they have left. */
  let moves = 0;

  function go(to: SetupStep): void {
    moves++;
    cancelSignIn();
    busy.value = false;
    fault.value = undefined;
    step.value = to;
  }

  async function perform(work: (connection: Connection) => Promise<() => void>): Promise<void> {
    lastWork = () => perform(work);
    const begunAt = moves;
    const { id, needsKey } = provider.value ?? {};
    if (!id || busy.value) return;
    busy.value = true;
    fault.value = undefined;
    const connection = { provider: id, key: form.key || undefined, baseUrl: needsKey ? undefined : form.address };
    const proceed = await work(connection).catch((error: unknown) => () => (fault.value = faultOf(error)));
    if (moves !== begunAt) return;
    busy.value = false;
    proceed();
  }

  function offer(listed: ModelInfo[]): void {
    models.value = listed;
    const usual = listed.length === 1 ? listed[0] : listed.find(({ id }) => id === provider.value?.model);
    form.model ||= usual?.id ?? '';
    go('model');
  }

  function choose(id: ProviderId): void {
    const running = detected.value?.find((each) => each.provider === id);
    providerId.value = id;
    Object.assign(form, {
      key: '',
      model: '',
      address: running?.baseUrl ?? provider.value?.baseUrl ?? '',
      makeDefault: store.lacksDefault || Boolean(store.overview?.defaultModel?.endsWith(`@${id}`)),
    });
    if (running) offer(running.models);
    else go(id === 'embedded' ? 'model' : 'access');
  }

  const list = () =>
    perform(async (connection) => {
      const listed = await invoke('models.list', { connection });
      return () => offer(listed);
    });

  const connect = () =>
    perform(async (connection) => {
      const { model, makeDefault } = form;
      await invoke('models.connect', { connection, model, makeDefault });
      await store.refresh();
      return () => onConnected(model);
    });

  /** For a step that connects the model itself. */
  async function finish(model: string): Promise<void> {
    await store.refresh();
    onConnected(model);
  }

  const signIn = () =>
    perform(async ({ provider }) => {
      signingIn.value = true;
      await invoke('models.signIn', {}).finally(() => (signingIn.value = false));
      form.key = '';
      const listed = await invoke('models.list', { connection: { provider } });
      return () => offer(listed);
    });

  function cancelSignIn(): void {
    if (signingIn.value) void invoke('models.cancelSignIn', {});
  }

  const retry = () => lastWork();
  return reactive({
    step,
    provider,
    form,
    models,
    detected,
    signingIn,
    busy,
    fault,
    go,
    offer,
    choose,
    list,
    connect,
    finish,
    signIn,
    retry,
  });
}
