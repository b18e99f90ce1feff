import { mkdir, writeFile } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { statIfThere } from '../../workspace/paths.ts';
import { readTree, setText, writeTree } from '../formats/tree.ts';
import { isMarkdown } from '../paths.ts';
import type { Skill } from '../types.ts';
import { formOf, withChange } from './form.ts';
import { plain, readStored } from './text-file.ts';
import { entryName, isLone, unitOf } from './unit.ts';

/** Under a name of its own, so that it hides nothing that relies on the original. */
async function renamed(text: string, skill: Skill, name: string, suffix: string): Promise<string> {
  const written = (await formOf(text)).name;
  const named = written === skill.name ? await withChange(text, { key: 'name', value: name }) : text;
  return withChange(named, { key: 'title', value: `${skill.title} (${suffix.replace('-', ' ')})` });
}

/** Copies a skill among the person's own, with `texts` in place of those files. Resolves with the copy's path. */
export async function copySkill(home: string, skill: Skill, texts: Record<string, string> = {}): Promise<string> {
  const [folder, entry] = [join(home, 'skills'), entryName(skill)];
  const extension = isLone(skill) ? extname(entry) : '';
  const nameWith = (suffix: string) => `${basename(unitOf(skill), extension)}-${suffix}`;
  let suffix = 'copy';
  for (let copy = 2; await statIfThere(join(folder, nameWith(suffix) + extension)); copy++) suffix = `copy-${copy}`;
  const target = join(folder, nameWith(suffix) + extension);

  let text = texts[entry] ?? plain((await readStored(skill.path)) ?? '');
  // Settings with a mistake in them are copied as they are.
  if (isMarkdown(entry)) text = await renamed(text, skill, nameWith(suffix), suffix).catch(() => text);
  if (isLone(skill)) {
    await mkdir(folder, { recursive: true });
    await writeFile(target, text, { flag: 'wx' });
    return target;
  }
  const tree = await readTree(unitOf(skill));
  for (const [path, content] of Object.entries({ ...texts, [entry]: text })) {
    for (const { index } of path.matchAll(/\//g)) {
      if (!tree.has(path.slice(0, index))) tree.set(path.slice(0, index), { kind: 'folder', mode: 0o755 });
    }
    setText(tree, path, content);
  }
  // The app's own files may be read-only.
  for (const item of tree.values()) if ('mode' in item && item.mode !== undefined) item.mode |= 0o200;
  await writeTree(tree, target);
  return target;
}
