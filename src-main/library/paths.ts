import { type Dirent, lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { isInside } from '../base/paths.ts';

/** The files that make a folder a package, strongest first. */
const ENTRY_NAMES = ['skill.md', 'entry.md', 'entry.ts', 'entry.js', 'entry.mjs'];

export const SKILL_EXTENSIONS = ['.md', '.ts', '.js', '.mjs'];
export const UNSCANNED_FOLDERS = new Set(['.git', 'node_modules', '.venv', '__pycache__', '__MACOSX']);
/** Starts the name of a copy that is not yet part of the library. */
export const STAGING_PREFIX = '.adding-';

export const FLOW_FILE = 'workflow.yaml';
/** Past this a file is not opened to see whether it is a flow. Those over 1 MB are listed as too large. */
const MAX_FLOW_BYTES = 2 ** 23;

export const isFlowFile = (path: string): boolean => /(^|[\\/])workflow\.ya?ml$/i.test(path);
export const isEntryName = (name: string): boolean => ENTRY_NAMES.includes(name.toLowerCase()) || isFlowFile(name);
export const isMarkdown = (path: string): boolean => /\.md$/i.test(path);
export const isModule = (path: string): boolean => /\.(ts|m?js)$/.test(path);
export const isCommandFile = (path: string): boolean => /(^|[\\/])cli-tools\.ya?ml$/i.test(path);

/** Undefined for whatever cannot be reached: missing, forbidden, or a link that loops. */
function ifReachable<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export const statOf = (path: string): Stats | undefined => ifReachable(() => statSync(path, { throwIfNoEntry: false }));
export const realPathOf = (path: string): string | undefined => ifReachable(() => realpathSync.native(path));
export const childrenOf = (folder: string) => ifReachable(() => readdirSync(folder, { withFileTypes: true })) ?? [];

export interface RegularFile {
  path: string;
  stats: Stats;
  /** The path is a symbolic link to it. */
  linked: boolean;
}

export function regularFile(path: string): RegularFile | undefined {
  const own = ifReachable(() => lstatSync(path, { throwIfNoEntry: false }));
  const linked = own?.isSymbolicLink() ?? false;
  const stats = linked ? statOf(path) : own;
  return stats?.isFile() ? { path, stats, linked } : undefined;
}

/**
 * Many tools have a workflow.yaml. This goes by its words, unparsed, so that a flow with a slip in it is still known
 * as one. It takes more to pass over another entry file than to stand alone.
 */
function holdsFlow({ path, stats }: RegularFile, isAlone: boolean): boolean {
  const text = stats.size > MAX_FLOW_BYTES ? '' : (ifReachable(() => readFileSync(path, 'utf8')) ?? '');
  const hasKey = (key: string, value = '') => new RegExp(`\\b${key}["']?\\s*:\\s*["']?${value}`, 'i').test(text);
  if (isAlone && (/^\ufeff?nodes\s*:/im.test(text) || text.includes('n\0o\0d\0e\0s'))) return true;
  return hasKey('nodes') && hasKey('type', '(start|end|llm|code)\\b') && (isAlone || hasKey('edges'));
}

/** The file that makes this folder a package, if it is one. */
export function entryOf(folder: string, children: Dirent[] = childrenOf(folder)): RegularFile | undefined {
  const names = children.map(({ name }) => name).filter(isEntryName);
  if (names.length === 0) return undefined;
  const firstOf = (wanted: string[]) => wanted.map((name) => regularFile(join(folder, name))).find(Boolean);
  const written =
    regularFile(`${folder}${sep}SKILL.md`) ??
    firstOf(ENTRY_NAMES.flatMap((wanted) => names.filter((name) => name.toLowerCase() === wanted)));
  const flow = firstOf(names.filter(isFlowFile));
  return flow && holdsFlow(flow, !written) ? flow : written;
}

/** Inside the folder even once symbolic links are followed. */
export function isReallyInside(path: string, folder: string): boolean {
  const [realPath, realFolder] = [realPathOf(path), realPathOf(folder)];
  return realPath !== undefined && realFolder !== undefined && isInside(realPath, realFolder);
}
