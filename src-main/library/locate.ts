import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { isInside } from '../base/paths.ts';
import { entryOf, isEntryName, isFlowFile, isReallyInside, realPathOf, SKILL_EXTENSIONS, statOf } from './paths.ts';
import { isSkillFile } from './read.ts';
import type { Skill } from './types.ts';
import type { LibraryFolders, SkillFile } from './walk.ts';

export const UPWARD_LINK = /(?<![\w./-])(?:\.\.\/)+[\p{L}\p{N}_.-][\p{L}\p{N}_./-]{0,300}/gu;

/** The skill file that a path stands for: itself, its folder's entry, or the same with an extension. */
export function fileAt(folder: string, ref: string): string | undefined {
  const path = resolve(folder, ref.replaceAll('\\', '/'));
  const stats = statOf(path);
  if (stats?.isFile() && isSkillFile(path)) return path;
  const entry = stats?.isDirectory() ? entryOf(path) : undefined;
  return entry?.path ?? SKILL_EXTENSIONS.map((extension) => path + extension).find((file) => statOf(file)?.isFile());
}

/** The folder's ancestors, nearest first. */
export function* above(folder: string): Generator<string> {
  for (let current = folder; current !== dirname(current);) yield (current = dirname(current));
}

function packageOf(path: string, root: string | undefined): string | null {
  if (root) {
    const steps = relative(root, dirname(path)).split(sep).filter(Boolean);
    return steps.map((_, index) => join(root, ...steps.slice(0, index + 1))).find((folder) => entryOf(folder)) ?? null;
  }
  // Elsewhere a stray SKILL.md, say among downloads, must not claim the files around and below it.
  const entry = entryOf(dirname(path))?.path ?? '';
  const isExport = isFlowFile(entry) && isEntryName(basename(path));
  let top = entry === path || isExport ? dirname(path) : null;
  for (const folder of above(top ?? path)) {
    if (basename(entryOf(folder)?.path ?? '').toLowerCase() !== 'entry.md') break;
    top = folder;
  }
  return top;
}

/** The skills folder that a path lies in. */
export const rootOf = (path: string, { builtin, user, project }: LibraryFolders): string | undefined =>
  [builtin, user, ...project].find((root) => isInside(path, root));

/** The folder that a package shares with those that came with it, and may read. */
export function collectionOf({ packageRoot }: Skill, folders: LibraryFolders): string | undefined {
  const root = packageRoot && rootOf(packageRoot, folders);
  if (!root) return undefined;
  // Other programs put a collection's skills straight into a project's folder.
  if (root !== folders.user && root !== folders.builtin) return root;
  const [first = '', ...rest] = relative(root, packageRoot).split(sep);
  return rest.length > 0 ? join(root, first) : undefined;
}

/** The folders beside a package of the library that its instructions link into. They may not exist. */
export function linkedSiblings({ packageRoot, folder, instructions }: Skill, folders: LibraryFolders): string[] {
  const parent = packageRoot && dirname(packageRoot);
  if (!parent || !rootOf(parent, folders)) return [];
  const names = (instructions.match(UPWARD_LINK) ?? []).map(
    (link) => relative(parent, resolve(folder, link.replace(/[./]+$/, ''))).split(sep)[0] ?? '',
  );
  return [...new Set(names)]
    .filter((name) => !['', '..', basename(packageRoot)].includes(name))
    .map((name) => join(parent, name));
}

/** A file that a person pointed at. */
export function locate(path: string, folders: LibraryFolders): SkillFile {
  const root = rootOf(path, folders);
  const builtin = root === folders.builtin;
  return {
    path,
    packageRoot: packageOf(path, root),
    builtin,
    project: Boolean(root) && !builtin && root !== folders.user,
  };
}

/** The file as a skill, if it is in the caller's package, beside a lone caller, or in a package of the library. */
export function locateFor(caller: Skill, path: string, folders: LibraryFolders): SkillFile | undefined {
  const file = locate(path, folders);
  const { packageRoot } = caller;
  if (packageRoot !== null && isInside(path, packageRoot)) {
    return isReallyInside(path, packageRoot) ? { ...file, packageRoot } : undefined;
  }
  if (file.packageRoot !== null && rootOf(path, folders))
    return isReallyInside(path, file.packageRoot) ? file : undefined;
  if (packageRoot !== null) return undefined;
  const neighbour = file.packageRoot ?? path;
  const isBeside = dirname(realPathOf(neighbour) ?? '') === realPathOf(caller.folder);
  return isBeside && isReallyInside(path, neighbour) ? file : undefined;
}
