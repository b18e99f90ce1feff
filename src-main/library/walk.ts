import type { Dirent, Stats } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { isInside } from '../base/paths.ts';
import { projectMark } from './ids.ts';
import {
  childrenOf,
  entryOf,
  isCommandFile,
  isFlowFile,
  isMarkdown,
  isModule,
  realPathOf,
  type RegularFile,
  regularFile,
  STAGING_PREFIX,
  statOf,
  UNSCANNED_FOLDERS,
} from './paths.ts';

/** How many folders below a skills folder a package may lie. */
const MAX_DEPTH = 8;
/** How many folders below a SKILL.md another may lie. */
const MAX_INNER_DEPTH = 4;
/** A SKILL.md in one of these is a package's own material. */
const MATERIAL = /^(\..*|assets|templates?|examples?|tests?|fixtures|scripts|references?|evals)$/i;
const isSkillMd = (path: string): boolean => basename(path).toLowerCase() === 'skill.md';

const PROJECT_DOCUMENT =
  /^(readme|licen[cs]e|changelog|copying|contributing|code[-_]of[-_]conduct)(\.[\w-]+|[-_](zh|cn|en|ja|ko|mit|apache)([-_]\w+)?)?\.md$/i;
// Spelled in lower case, these are believable names for a skill.
const CAPITALISED_DOCUMENT =
  /^(AGENTS|AUTHORS|CHANGES|CLAUDE|CONNECTORS|GEMINI|HISTORY|INSTALL|NOTICES?|SECURITY|SUPPORT|THIRD_PARTY_NOTICES|TODO)\.md$/;

/** A file that holds a skill, or several commands. */
export interface SkillFile {
  path: string;
  packageRoot: string | null;
  builtin: boolean;
  /** It lies in a skills folder of the working folder. */
  project?: boolean;
}

export interface Found extends SkillFile {
  /** Where it lies within its skills folder: the start of its id. */
  place: string;
  size: number;
  stamp: string;
}

/** A file that was found, or the path of a folder that was looked at. */
export type Sighting = Found | string;

export interface LibraryFolders {
  home: string;
  user: string;
  builtin: string;
  /** Those of the working folder, strongest first. */
  project: string[];
}

export const stampOf = (stats: Stats | undefined): string =>
  stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';

function isLoneSkill(name: string): boolean {
  if (name.startsWith('.')) return false;
  if (isMarkdown(name)) return !PROJECT_DOCUMENT.test(name) && !CAPITALISED_DOCUMENT.test(name);
  return isModule(name) && !/^_|\.(d|test|spec)\.\w+$/.test(name);
}

function sight(file: RegularFile | undefined, place: string, packageRoot: string | null, builtin: boolean): Sighting[] {
  if (!file) return [];
  const { path, stats, linked } = file;
  const found = { path, packageRoot, builtin, place, size: stats.size, stamp: stampOf(stats) };
  return linked ? [dirname(realPathOf(path) ?? path), found] : [found];
}

/** The SKILL.md files and flows within a SKILL.md package are skills too, where other packages' steps are private. */
function* innerSkills(
  folder: string,
  listed: Dirent[],
  place: string,
  top: string,
  builtin: boolean,
  depth = 1,
): Generator<Sighting> {
  const children = depth > MAX_INNER_DEPTH ? [] : listed.filter((child) => child.isDirectory());
  for (const name of children.map((child) => child.name).sort()) {
    if (MATERIAL.test(name) || UNSCANNED_FOLDERS.has(name)) continue;
    const path = `${folder}${sep}${name}`;
    yield path;
    const within = childrenOf(path);
    const entry = entryOf(path, within);
    const isFlow = entry && isFlowFile(entry.path);
    if (entry && !isFlow && !isSkillMd(entry.path)) continue;
    if (!entry?.linked) yield* sight(entry, `${place}/${name}`, top, builtin);
    if (!isFlow) yield* innerSkills(path, within, `${place}/${name}`, top, builtin, depth + 1);
  }
}

/** Walks a skills folder, or `only` one thing in it, a step at a time, so that the caller can pause or give up. */
export function* walk(root: string, builtin = false, only?: string): Generator<Sighting> {
  const realRoot = realPathOf(root);
  if (!realRoot) return;
  const visited = new Set([realRoot]);

  function* collection(folder: string, real: string, prefix: string, depth: number): Generator<Sighting> {
    // Links go last, so that a folder is known by its own path rather than by a link beside it.
    const children = childrenOf(folder).sort(
      (a, b) => Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()) || (a.name < b.name ? -1 : 1),
    );
    for (const child of children) {
      const { name } = child;
      if (depth === 1 && only !== undefined && name !== only) continue;
      const path = `${folder}${sep}${name}`;
      const linked = child.isSymbolicLink();
      if (!(linked ? statOf(path) : child)?.isDirectory()) {
        const place = isCommandFile(name) ? prefix : prefix + name.replace(/\.\w+$/, '');
        if (isLoneSkill(name) || isCommandFile(name)) yield* sight(regularFile(path), place, null, builtin);
        continue;
      }
      if (depth > MAX_DEPTH || UNSCANNED_FOLDERS.has(name) || name.startsWith(STAGING_PREFIX)) continue;
      const realChild = linked ? realPathOf(path) : `${real}${sep}${name}`;
      if (!realChild || visited.has(realChild) || (linked && isInside(real, realChild))) continue;
      visited.add(realChild);
      yield path;
      const within = childrenOf(path);
      const entry = entryOf(path, within);
      if (entry) {
        yield* sight(entry, prefix + name, path, builtin);
        if (isSkillMd(entry.path)) yield* innerSkills(path, within, prefix + name, path, builtin);
      } else {
        const inner = collection(path, realChild, `${prefix}${name}/`, depth + 1);
        yield* depth === 1 ? withoutLooseFiles(inner) : inner;
      }
    }
  }

  yield root;
  yield* collection(root, realRoot, '', 1);
}

/** A collection of SKILL.md packages is usually a whole repository, whose other files are its docs and tooling. */
function* withoutLooseFiles(sightings: Iterable<Sighting>): Generator<Sighting> {
  const loose: Found[] = [];
  let hasPackages = false;
  for (const sighting of sightings) {
    if (typeof sighting === 'string' || isCommandFile(sighting.path)) {
      yield sighting;
    } else if (sighting.packageRoot === null) {
      loose.push(sighting);
    } else {
      hasPackages ||= isSkillMd(sighting.path);
      yield sighting;
    }
  }
  if (!hasPackages) yield* loose;
}

export function* walkLibrary({ home, user, builtin, project }: LibraryFolders): Generator<Sighting> {
  yield* walk(builtin, true);
  yield* walk(user);
  for (const [index, root] of project.entries()) {
    // In the home folder, the project's skills folder is the user's.
    if (realPathOf(root) === realPathOf(user)) continue;
    const mark = projectMark(project.length - index);
    for (const sighting of walk(root))
      yield isFound(sighting) ? { ...sighting, project: true, place: mark + sighting.place } : sighting;
  }
  for (const { name } of childrenOf(home)) {
    if (isCommandFile(name)) yield* sight(regularFile(join(home, name)), '', null, false);
  }
}

export const isFound = (sighting: Sighting): sighting is Found => typeof sighting !== 'string';
