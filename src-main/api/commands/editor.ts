import { z } from 'zod';
import { command, count, name, path, WINDOW } from '../command.ts';
import type { Runtime } from '../runtime.ts';

/** Above what can be saved, so that too long a text is still kept as a draft. */
const text = z.string().max(8_000_000, 'This text is far too long for a skill’s file.');
const id = name;
const edit = z.object({ path, text, base: text.nullable() });

const field = z.object({
  name: text,
  type: z.enum(['string', 'text', 'number', 'integer', 'boolean', 'choice', 'file', 'folder']),
  description: text,
  required: z.boolean(),
  default: text,
  options: z.array(text),
});
const change = z.union([
  z.object({ key: z.enum(['name', 'description']), value: text }),
  z.object({ key: z.literal('inputs'), index: count.max(100), patch: field.partial().optional() }),
]);

const editing = () => import('../../library/editing/index.ts');

/** Its `versions` can also lay an earlier version out in a folder, to be run. */
export const editorOf = async ({ store, library }: Runtime, ref: string) =>
  (await editing()).SkillEditor.open(store.home, library, ref);

export const editorCommands = {
  'editor.describe': command(WINDOW, { id }, async ({ id }, runtime) => (await editorOf(runtime, id)).describe()),

  /** With line feeds, or null where the file is gone. */
  'editor.read': command(WINDOW, { id, path }, async ({ id, path }, runtime) =>
    (await editorOf(runtime, id)).read(path),
  ),

  'editor.drafts': command(WINDOW, { id }, async ({ id }, runtime) => (await editorOf(runtime, id)).drafts()),

  'editor.keepDraft': command(WINDOW, { id, edit }, async ({ id, edit }, runtime) =>
    (await editorOf(runtime, id)).keepDraft(edit),
  ),

  'editor.setAside': command(WINDOW, { id, edits: z.array(edit) }, async ({ id, edits }, runtime) =>
    (await editorOf(runtime, id)).setAside(edits),
  ),

  /** `edits` includes the file that is shown. */
  'editor.inspect': command(
    WINDOW,
    { id, edits: z.array(edit.omit({ base: true })), shown: path },
    async ({ id, edits, shown }, runtime) => (await editorOf(runtime, id)).inspect(edits, shown),
  ),

  'editor.withChange': command(WINDOW, { text, change }, async ({ text, change }) =>
    (await editing()).withChange(text, change),
  ),

  'editor.compareWithDisk': command(WINDOW, { edit, onDisk: text }, async ({ edit, onDisk }) =>
    (await editing()).compareWithDisk(edit, onDisk),
  ),

  /** Resolves with the skill's id, which is a copy's where it was built in. */
  'editor.save': command(
    WINDOW,
    { id, edits: z.array(edit), keepVersion: z.boolean().default(true) },
    async ({ id, edits, keepVersion }, runtime) => (await editorOf(runtime, id)).save(edits, { keepVersion }),
  ),

  /** Without `to`, deletes the file. Resolves as saving does. */
  'editor.move': command(WINDOW, { id, path, to: path.optional() }, async ({ id, path, to }, runtime) =>
    (await editorOf(runtime, id)).move(path, to),
  ),

  'editor.versions': command(WINDOW, { id }, async ({ id }, runtime) => (await editorOf(runtime, id)).versions.list()),

  'editor.compare': command(WINDOW, { id, version: name }, async ({ id, version }, runtime) =>
    (await editorOf(runtime, id)).versions.compare(version),
  ),

  'editor.restore': command(WINDOW, { id, version: name }, async ({ id, version }, runtime) =>
    (await editorOf(runtime, id)).restore(version),
  ),
};
