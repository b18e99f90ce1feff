import { useDebounceFn, useEventListener } from '@vueuse/core';
import { freeze, produce } from 'immer';
import { computed, shallowReactive, shallowRef } from 'vue';
import { onBeforeRouteLeave, onBeforeRouteUpdate } from 'vue-router';
import type { Flow, OutputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { tell } from '../../shared/actions.ts';
import { type Fault, faultOf, invoke, onNotice } from '../../shared/bridge.ts';
import { serially } from '../../shared/serial.ts';
import { studioRoute } from '../studio/routes.ts';
import { History } from './model/history.ts';
import { placed } from './model/layout.ts';
import { followFields } from './model/uses.ts';

const SAVE_AFTER_MS = 400;
const SAVE_WITHIN_MS = 2000;

/** An open flow: its edits, their undoing, and keeping it on disk. */
export function useFlowDocument(opened: OutputOf<'flows.open'>) {
  const file = shallowReactive({ id: opened.id, version: opened.version, builtin: opened.builtin });
  const flow = shallowRef<Flow>(freeze(placed(opened.flow), true));
  const saved = shallowRef(flow.value);
  const fault = shallowRef<Fault>();
  let history = new History<Flow>();
  let wantsCopy = false;
  let isClosing = false;

  const isDirty = computed(() => flow.value !== saved.value);
  const status = computed(() => {
    if (fault.value) return fault.value.code === 'changed-on-disk' ? 'conflict' : 'failed';
    return isDirty.value ? 'saving' : file.builtin ? 'builtin' : 'saved';
  });

  /** The router would make the page anew, and lose the selection and what can be undone. */
  function adopt({ id, version }: { id: string; version: typeof file.version }) {
    const current = studioRoute({ id, kind: 'flow' });
    if (id !== file.id) window.history.replaceState({ ...window.history.state, current }, '', `#${current}`);
    Object.assign(file, { id, version, builtin: false });
  }

  async function writeCopy(mine: Flow) {
    const copy = await invoke('flows.open', await invoke('flows.copy', { id: file.id, flow: mine }));
    const { name } = copy.flow;
    const named = (each: Flow) => freeze({ ...each, name });
    adopt(copy);
    for (const states of [history.past, history.future]) states.splice(0, Infinity, ...states.map(named));
    saved.value = named(mine);
    flow.value = flow.value === mine ? saved.value : named(flow.value);
    wantsCopy = false;
    if (!isClosing) tell(t('flows.saving.copied', { name }));
  }

  const save = serially(async () => {
    const mine = flow.value;
    if (!wantsCopy && (!isDirty.value || status.value === 'conflict')) return;
    try {
      if (file.builtin || wantsCopy) await writeCopy(mine);
      else {
        adopt(await invoke('flows.save', { id: file.id, flow: mine, version: file.version }));
        saved.value = mine;
      }
      fault.value = undefined;
    } catch (error) {
      fault.value = faultOf(error);
    }
  });
  const saveSoon = useDebounceFn(save, SAVE_AFTER_MS, { maxWait: SAVE_WITHIN_MS });

  function keepAsCopy() {
    wantsCopy = true;
    return save();
  }

  function show({ flow: read, ...rest }: OutputOf<'flows.open'>) {
    history = new History();
    Object.assign(file, { version: rest.version, builtin: rest.builtin });
    flow.value = saved.value = freeze(placed(read), true);
    fault.value = undefined;
    wantsCopy = false;
  }

  /** With nothing unsaved here, a change made elsewhere is simply shown. If it cannot be read, the next save says so. */
  const followDisk = useDebounceFn(async () => {
    const seen = flow.value;
    if (isDirty.value) return;
    const read = await invoke('flows.open', { id: file.id }).catch(() => undefined);
    if (read && read.version !== file.version && flow.value === seen) show(read);
  }, 1000);
  onNotice(({ topic }) => topic === 'library' && followDisk());

  /** Whether all is on disk. What clashes with a change made elsewhere is kept as a copy. */
  async function secure(): Promise<boolean> {
    await save();
    if (status.value === 'conflict') await keepAsCopy();
    if (isDirty.value && !fault.value) await save();
    return !isDirty.value;
  }
  onBeforeRouteLeave(secure);
  onBeforeRouteUpdate(secure);
  useEventListener('beforeunload', (event) => {
    // A name that is being typed is taken when its box loses the focus.
    (document.activeElement as HTMLElement | null)?.blur();
    if (!isDirty.value) return;
    event.preventDefault();
    isClosing = true;
    void secure().then((isSafe) => (isSafe ? window.close() : (isClosing = false)));
  });
  useEventListener('blur', save);

  function become(next: Flow) {
    flow.value = next;
    void saveSoon();
  }

  /** Changes with the same `topic`, such as typing in one box, are undone together. */
  function edit(change: (draft: Flow) => unknown, topic?: string): void {
    const before = flow.value;
    const changed = produce(before, (draft: Flow) => void change(draft));
    if (changed === before) return;
    history.record(before, topic);
    become(produce(changed, (draft: Flow) => followFields(before, draft)));
  }

  return {
    file,
    flow,
    status,
    fault,
    edit,
    save,
    keepAsCopy,
    reload: async () => show(await invoke('flows.open', { id: file.id })),
    discard: () => (flow.value = saved.value),
    travel: (direction: 'back' | 'forward') => become(history.travel(direction, flow.value)),
    // The history changes only when the flow does.
    canUndo: computed(() => flow.value && history.past.length > 0),
    canRedo: computed(() => flow.value && history.future.length > 0),
  };
}
