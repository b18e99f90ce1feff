import { useIntervalFn } from '@vueuse/core';
import { computed, reactive, ref, shallowRef } from 'vue';
import type { InputOf, OutputOf } from '../../../src-main/api/types.ts';
import { attempt } from '../../shared/actions.ts';
import { type Fault, faultOf, invoke, onNotice } from '../../shared/bridge.ts';
import { serially } from '../../shared/serial.ts';

/** The library tells only of changes to what it lists. */
const LOOK_AT_DISK_MS = 2000;

export type EditedSkill = OutputOf<'editor.describe'>;
export type FormChange = InputOf<'editor.withChange'>['change'];

export interface OpenFile {
  path: string;
  text: string;
  /** What the text began as, and what the disk holds now. Null is no file. */
  base: string | null;
  onDisk: string | null;
}

export const editOf = ({ path, text, base }: OpenFile) => ({ path, text, base });

/** A skill's open files. Unsaved text is kept as it is typed, and a file that changes on disk is followed. */
export function useEditing({ id, entry }: EditedSkill) {
  const files = reactive(new Map<string, OpenFile>());
  const shown = ref(entry);
  const fault = shallowRef<Fault>();
  const unsaved = computed(() => [...files.values()].filter(({ text, base }) => text !== base));
  const conflict = computed(() => unsaved.value.find(({ base, onDisk }) => base !== onDisk));
  const unkept = new Set<OpenFile>();
  /** The disk holds something that this sitting did not write, so it is worth a version. */
  let keepVersion = true;

  // One thing at a time, or a reading of the disk from before a save would look like someone else's change.
  let last: Promise<unknown> = Promise.resolve();
  function inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const result = last.then(work);
    last = result.catch(() => undefined);
    return result;
  }

  const keepDrafts = serially(() =>
    inTurn(async () => {
      for (const file of [...unkept]) {
        unkept.delete(file);
        await invoke('editor.keepDraft', { id, edit: editOf(file) });
      }
    }),
  );

  function write(file: OpenFile, text: string): void {
    file.text = text;
    unkept.add(file);
    void attempt(keepDrafts);
  }

  async function follow(path: string): Promise<void> {
    const onDisk = await invoke('editor.read', { id, path });
    const file = files.get(path);
    if (file && file.onDisk !== onDisk) keepVersion = true;
    const isUnsaved = file !== undefined && file.text !== file.base;
    if (isUnsaved && file.text !== onDisk) file.onDisk = onDisk;
    else if (isUnsaved) carryOn(Object.assign(file, { onDisk }), file.text);
    else if (onDisk !== null && file) Object.assign(file, { text: onDisk, base: onDisk, onDisk });
    else if (onDisk !== null) files.set(path, { path, text: onDisk, base: onDisk, onDisk });
    else {
      files.delete(path);
      if (shown.value === path) shown.value = entry;
    }
  }

  const refresh = serially(() =>
    inTurn(async () => {
      for (const { path } of unsaved.value) await follow(path).catch(() => undefined);
      fault.value = await follow(shown.value).then(() => undefined, faultOf);
    }),
  );

  async function show(path: string): Promise<void> {
    shown.value = path;
    fault.value = undefined;
    await refresh();
  }

  const change = (change: FormChange) =>
    inTurn(async () => {
      const file = files.get(shown.value);
      // The person may type in the text meanwhile.
      for (let before; file && before !== file.text;) {
        before = file.text;
        const text = await invoke('editor.withChange', { text: before, change });
        if (before === file.text) return write(file, text);
      }
    });

  /** Resolves with the skill's id, which is a copy's where it was built in. */
  const save = (added?: { path: string; text: string }) =>
    inTurn(async () => {
      const edits = [...unsaved.value.map(editOf), ...(added ? [{ ...added, base: null }] : [])];
      if (edits.length === 0) return id;
      const savedAs = await invoke('editor.save', { id, edits, keepVersion });
      keepVersion = false;
      for (const { path, text } of edits) Object.assign(files.get(path) ?? {}, { base: text, onDisk: text });
      return savedAs;
    }).finally(refresh);

  /** Goes back to what is on disk. The text stays among the earlier versions. */
  const setAside = (dropped = unsaved.value) =>
    inTurn(async () => {
      if (dropped.length > 0) await invoke('editor.setAside', { id, edits: dropped.map(editOf) });
      for (const file of dropped) Object.assign(file, { text: file.onDisk ?? '', base: file.onDisk ?? '' });
    }).finally(refresh);

  /** Settles a conflict with this text, which the person has yet to save. */
  function carryOn(file: OpenFile, text: string): void {
    file.base = file.onDisk;
    keepVersion = true;
    write(file, text);
  }

  void attempt(() =>
    inTurn(async () => {
      const drafts = await invoke('editor.drafts', { id });
      for (const draft of drafts) files.set(draft.path, { ...draft, onDisk: draft.base });
    }).finally(refresh),
  );
  onNotice(({ topic }) => topic === 'library' && refresh());
  useIntervalFn(refresh, LOOK_AT_DISK_MS);

  const file = computed(() => files.get(shown.value));
  const settled = () => inTurn(async () => undefined);
  return reactive({
    shown,
    file,
    fault,
    unsaved,
    conflict,
    show,
    write,
    change,
    save,
    setAside,
    carryOn,
    refresh,
    settled,
  });
}

export type Editing = ReturnType<typeof useEditing>;
