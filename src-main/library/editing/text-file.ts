import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { diffArrays } from 'diff';
import { isInside } from '../../base/paths.ts';
import { Problem } from '../../base/problem.ts';
import { realLocation, statIfThere } from '../../workspace/paths.ts';
import { realPathOf, statOf } from '../paths.ts';
import type { Skill } from '../types.ts';
import { entryName, isLone } from './unit.ts';

export const MAX_EDITED_BYTES = 2 ** 20;
const MOST_CHANGED_LINES = 2000;
const BOM = '\ufeff';
const LINE_END = /\r\n?|\n/g;

/** The editor works on text with line feeds and no byte-order mark. */
export const plain = (stored: string): string => stored.replace(/^\ufeff/, '').replace(LINE_END, '\n');

/** Gives edited text the file's own mark and line endings. Where those are mixed, untouched lines keep theirs. */
export function storedLike(stored: string, text: string): string {
  const mark = stored.startsWith(BOM) ? BOM : '';
  const endings: string[] = stored.match(LINE_END) ?? [];
  const [usual = '\n'] = endings;
  const isMixed = endings.some((ending) => ending !== usual);
  const parts =
    isMixed && diffArrays(plain(stored).split('\n'), text.split('\n'), { maxEditLength: MOST_CHANGED_LINES });
  if (!parts) return mark + text.replaceAll('\n', usual);
  const chosen: string[] = [];
  let [oldLine, newLine] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (!removed) for (let line = 0; line < count; line++) chosen.push((!added && endings[oldLine + line]) || usual);
    if (!added) oldLine += count;
  }
  return mark + text.replaceAll('\n', () => chosen[newLine++] ?? usual);
}

/** The place of one of the skill's files, which need not exist yet. */
export async function placeOf(skill: Skill, path: string): Promise<string> {
  if (path === entryName(skill)) return skill.path;
  if (isLone(skill)) throw new Problem('lone-skill', 'This skill is a single file, so it cannot hold other files.');
  const root = dirname(skill.path);
  const isName = path.split('/').every((part) => /^[^<>:"\\|?*\p{Cc}]*[^<>:"\\|?*\p{Cc}. ]$/u.test(part));
  const real = isName ? await realLocation(resolve(root, path)) : undefined;
  if (real && isInside(real, realPathOf(root) ?? root)) return join(root, path);
  throw new Problem(
    'bad-file-name',
    `“${path}” cannot be a file of this skill. Use a name such as notes.md or steps/check.md.`,
  );
}

export const isText = (bytes: Buffer): boolean => !bytes.includes(0) && isUtf8(bytes);

/** Exactly as on disk, or null where there is no such file. */
export async function readStored(file: string): Promise<string | null> {
  if (!(await statIfThere(file))) return null;
  const stats = statOf(file);
  const bytes = stats?.isFile() && stats.size <= MAX_EDITED_BYTES ? await readFile(file) : undefined;
  if (bytes && isText(bytes)) return bytes.toString();
  throw new Problem(
    'not-editable',
    'Only text files of up to 1 MB, saved as UTF-8, can be edited here. Open this one in another app.',
  );
}
