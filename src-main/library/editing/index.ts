import { mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { merge } from 'node-diff3';
import { errorCode, Problem } from '../../base/problem.ts';
import { estimateTokens, sha256 } from '../../base/text.ts';
import { statIfThere } from '../../workspace/paths.ts';
import { saveFile } from '../../workspace/workspace.ts';
import { Cases } from '../cases/cases.ts';
import { isMarkdown } from '../paths.ts';
import { checkSkill, skillToCheck } from '../review/index.ts';
import { portabilityOf } from '../review/whole.ts';
import type { Skill, SkillLibrary } from '../types.ts';
import { copySkill } from './copy.ts';
import { formOf } from './form.ts';
import { MAX_EDITED_BYTES, placeOf, plain, readStored, storedLike } from './text-file.ts';
import { entryName, filesOf, isBuiltIn, isLone, shelfOf } from './unit.ts';
import { hunksBetween, Versions } from './versions.ts';

export { withChange } from './form.ts';

export interface Edit {
  path: string;
  text: string;
  /** The file's text when the editing began, or null where there was no file. */
  base: string | null;
}

/** How an edit differs from a file that has changed since, and both changes together where they do not clash. */
export function compareWithDisk({ text, base }: Omit<Edit, 'path'>, onDisk: string) {
  const { conflict, result } = merge(text.split('\n'), (base ?? '').split('\n'), onDisk.split('\n'));
  return { hunks: hunksBetween(onDisk, text), merged: conflict ? undefined : result.join('\n') };
}

/** One skill's files, as the editor reads and writes them. */
export class SkillEditor {
  readonly skill: Skill;
  readonly versions: Versions;
  readonly #home: string;
  readonly #library: SkillLibrary;
  readonly #drafts: string;

  /** Also for a skill that cannot run. */
  static async open(home: string, library: SkillLibrary, ref: string): Promise<SkillEditor> {
    return new SkillEditor(home, library, await skillToCheck(ref, library, home));
  }

  private constructor(home: string, library: SkillLibrary, skill: Skill) {
    this.skill = skill;
    this.versions = new Versions(home, skill);
    this.#home = home;
    this.#library = library;
    this.#drafts = join(shelfOf(home, skill), 'drafts');
  }

  async describe() {
    const { skill } = this;
    const { id, name, title, kind } = skill;
    const files = (await filesOf(skill)).map(({ path }) => path);
    return { id, name, title, kind, entry: entryName(skill), builtIn: isBuiltIn(skill), lone: isLone(skill), files };
  }

  async read(path: string): Promise<string | null> {
    const stored = await readStored(await placeOf(this.skill, path));
    return stored === null ? null : plain(stored);
  }

  async drafts(): Promise<Edit[]> {
    const names = (await statIfThere(this.#drafts)) ? await readdir(this.#drafts) : [];
    const read = async (name: string) => JSON.parse(await readFile(join(this.#drafts, name), 'utf8')) as Edit;
    return Promise.all(names.filter((name) => name.endsWith('.json')).map(read));
  }

  /** Keeps unsaved text through a quit or a crash. Text that equals its base is no draft. */
  async keepDraft(edit: Edit): Promise<void> {
    const file = join(this.#drafts, `${sha256(edit.path)}.json`);
    await (edit.text === edit.base ? rm(file, { force: true }) : saveFile(file, JSON.stringify(edit)));
  }

  /** Drops unsaved text, which stays among the earlier versions. */
  async setAside(edits: Edit[]): Promise<void> {
    const texts: Record<string, string> = {};
    for (const { path, text } of edits) {
      texts[path] = storedLike((await readStored(await placeOf(this.skill, path))) ?? '', text);
    }
    await this.versions.keep('unsaved', texts);
    await this.#forget(edits);
  }

  /** The check of the skill as it would be with the edits, and what the editor shows of one file. */
  async inspect(edits: Omit<Edit, 'base'>[], shown: string) {
    const texts = new Map<string, string>();
    for (const { path, text } of edits) texts.set(await placeOf(this.skill, path), text);
    const text = edits.find(({ path }) => path === shown)?.text ?? '';
    // Why the settings cannot be read is among the findings.
    const form = isMarkdown(shown) ? await formOf(text).catch(() => undefined) : undefined;
    const check = await checkSkill(this.skill, this.#library, texts);
    if (form && shown === entryName(this.skill)) check.warnings.push(...(await portabilityOf(this.skill, text)));
    return { ...check, form, tokens: estimateTokens(form?.instructions ?? text) };
  }

  /** Saves nothing if any file has changed since its base. Resolves with the skill's id: a built-in one's copy's. */
  async save(edits: Edit[], { keepVersion }: { keepVersion: boolean }): Promise<string> {
    if (keepVersion && !isBuiltIn(this.skill)) await this.versions.keep('edit');
    const writes = [];
    for (const edit of edits) writes.push(await this.#prepare(edit));
    let { id } = this.skill;
    if (isBuiltIn(this.skill)) {
      const texts = Object.fromEntries(edits.map(({ path, text }) => [path, text]));
      ({ id } = await ownCopy(this.#home, this.#library, this.skill, texts));
    } else {
      for (const { file, content } of writes) await saveFile(file, content).catch(explainRefusal);
    }
    await this.#forget(edits);
    return id;
  }

  /** A built-in skill is never written to, and only set-aside text can make a version of one. */
  async restore(version: string): Promise<string> {
    const { skill, versions } = this;
    if (!isBuiltIn(skill)) return versions.restore(version).then(() => skill.id);
    return (await ownCopy(this.#home, this.#library, skill, await versions.changedTexts(version))).id;
  }

  /** Renames a file or, without `to`, deletes it. Resolves with the skill's id: a built-in one's copy's. */
  async move(path: string, to: string | undefined): Promise<string> {
    const { skill } = this;
    if (path === entryName(skill)) throw new Problem('entry-file', 'The skill cannot do without its main file.');
    const [from, target] = [await placeOf(skill, path), to && (await placeOf(skill, to))];
    const [stats, taken] = [await statIfThere(from), target && (await statIfThere(target))];
    if (!stats || stats.isDirectory()) throw new Problem('file-not-found', `This skill has no file ${path}.`);
    // Where only the case changes, some drives find the file itself.
    if (taken && taken.ino !== stats.ino) throw new Problem('file-exists', `This skill already has a file ${to}.`);
    if (!target && stats.size > MAX_EDITED_BYTES) {
      throw new Problem('not-editable', `${path} is too large to be brought back. Delete it in the skill’s folder.`);
    }
    if (isBuiltIn(skill)) {
      return new SkillEditor(this.#home, this.#library, await ownCopy(this.#home, this.#library, skill)).move(path, to);
    }
    await this.versions.keep('edit');
    if (target) await mkdir(dirname(target), { recursive: true }).catch(explainRefusal);
    await (target ? rename(from, target) : rm(from)).catch(explainRefusal);
    return skill.id;
  }

  async #prepare({ path, text, base }: Edit): Promise<{ file: string; content: string }> {
    const file = await placeOf(this.skill, path);
    const stored = await readStored(file);
    if (base === null && stored !== null) throw new Problem('file-exists', `This skill already has a file ${path}.`);
    if (base !== (stored === null ? null : plain(stored))) {
      throw new Problem('changed-on-disk', `${path} was changed outside the editor, so nothing was saved.`);
    }
    const content = storedLike(stored ?? '', text);
    if (Buffer.byteLength(content) <= MAX_EDITED_BYTES) return { file, content };
    throw new Problem('not-editable', `${path} would be larger than 1 MB. Move some of it into another file.`);
  }

  async #forget(edits: Edit[]): Promise<void> {
    for (const edit of edits) await this.keepDraft({ ...edit, base: edit.text });
  }
}

function explainRefusal(error: unknown): never {
  if (!['EACCES', 'EPERM', 'EROFS'].includes(errorCode(error) ?? '')) throw error;
  throw new Problem(
    'not-allowed',
    'Skillbook may not change this skill’s folder. Check its permissions, then save again. Your text is kept.',
  );
}

/** A copy of a built-in skill among the person's own, with the tests that they saved for it. */
export async function ownCopy(
  home: string,
  library: SkillLibrary,
  skill: Skill,
  texts?: Record<string, string>,
): Promise<Skill> {
  const path = await copySkill(home, skill, texts);
  const copy = await skillToCheck(path, library);
  await new Cases(home, skill).copyTo(new Cases(home, copy));
  return { ...copy, ...(await library.list()).find((listed) => listed.path === copy.path) };
}
