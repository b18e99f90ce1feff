import { mkdir, readdir, readFile, rename } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { isInside } from '../../base/paths.ts';
import { Problem } from '../../base/problem.ts';
import { detectFormat, importFolder } from '../formats/index.ts';
import { KEPT } from '../front-matter.ts';
import { entryOf, isEntryName, isMarkdown, isReallyInside, realPathOf, statOf } from '../paths.ts';
import { isSkillFile, readSkillFile, skillsAt } from '../read.ts';
import type { Skill } from '../types.ts';
import { fold, invalid } from '../values.ts';
import { ARCHIVE, unpack } from './archive.ts';
import { fetchRepository } from './git.ts';
import { copyMentioned } from './mentions.ts';
import { download, type Web } from './network.ts';
import { GITHUB, type Source, withoutPassword } from './source.ts';
import { copyChosen, discard, inventory, type Item } from './tree.ts';
import { fetchSite, findIndex } from './well-known.ts';

export interface StagedSkill extends Skill {
  key: string;
  /** The folder or file that it cannot do without, within the source. */
  part: string;
}

/** A private copy of a source, which nothing changes between its preview and its install. */
export interface Staged {
  source: Source;
  commit?: string;
  /** The folder or file. */
  root: string;
  /** What it is called as a whole. */
  name: string;
  subfolder: string;
  items: Item[];
  skills: StagedSkill[];
  warnings: string[];
}

export interface Fetching extends Web {
  /** An empty folder. */
  folder: string;
  /** The user's skills. */
  library: string;
  github?: string;
}

type Fetched = Pick<Staged, 'root'> & Partial<Staged>;

export const noSkill = (name: string): Problem =>
  new Problem(
    'skill-not-found',
    `There is no skill in "${name}". Choose a folder with a SKILL.md, entry.md or workflow.yaml file.`,
  );

export const asFolderName = (name: string): string =>
  name
    .replace(/[^\p{L}\p{M}\p{N}_-]+/gu, '-')
    .slice(0, 80)
    .replace(/^-+|-+$/g, '') || 'skill';

/** A file saved among other downloads owns only those that it mentions. */
async function withMentioned(file: string, name: string, root: string): Promise<Fetched> {
  await copyChosen(file, join(root, name));
  const folder = dirname(file);
  const warning = `Only ${name} and the files that it mentions are taken. The rest of "${basename(folder)}" is left out. If it all belongs to the skill, install that folder instead.`;
  return { root, warnings: (await copyMentioned(folder, basename(file), root)) ? [warning] : [] };
}

/** An entry file stands for its whole folder where that is plainly the skill's own. */
async function fromFile(file: string, name: string, tree: string): Promise<Fetched> {
  const folder = dirname(file);
  if (/^\.?mcp\.json$/i.test(name)) return withMentioned(file, name, join(tree, asFolderName(basename(folder))));
  if (!isSkillFile(name)) throw noSkill(name);
  // Its steps are often not mentioned by path, and its neighbours may be anyone's files.
  if (/^entry\./i.test(name)) {
    throw new Problem(
      'skill-invalid',
      `${name} is only a part of a skill. Install its folder, "${basename(folder)}", instead.`,
    );
  }
  let from = file;
  if (isEntryName(name)) {
    const [skill] = await readSkillFile({ path: file, packageRoot: folder, builtin: false });
    const [unpackaged] = await readSkillFile({ path: file, packageRoot: null, builtin: false });
    const skillName = skill?.name ?? basename(folder);
    const isPackage = unpackaged?.name === skillName && fold(skillName) === fold(basename(folder));
    if (!isPackage || !entryOf(folder)) return withMentioned(file, name, join(tree, asFolderName(skillName)));
    from = folder;
  }
  const root = join(tree, from === file ? name : basename(folder));
  await copyChosen(from, root);
  return { root };
}

/** Most archives hold one folder, which is then the source. */
async function fromArchive(file: string, name: string, tree: string, { signal }: Web): Promise<Fetched> {
  const folder = join(tree, asFolderName(name.replace(ARCHIVE, '')));
  await unpack(file, name, folder, signal);
  const [only, other] = (await readdir(folder, { withFileTypes: true })).filter((each) => each.name !== '.DS_Store');
  return { root: only?.isDirectory() && !other && only.name !== 'skills' ? join(folder, only.name) : folder };
}

async function fromPath(path: string, tree: string, job: Fetching): Promise<Fetched> {
  const [real, library, name] = [realPathOf(path), realPathOf(job.library) ?? job.library, basename(path)];
  if (!real) throw new Problem('skill-not-found', `There is nothing at ${path}. Choose the skill again.`);
  if (statOf(real)?.isFile())
    return ARCHIVE.test(name) ? fromArchive(real, name, tree, job) : fromFile(real, name, tree);
  if (isInside(library, real) || isInside(realPathOf(job.folder) as string, real))
    throw invalid(`"${name}" holds your library itself. Choose just the skill's own folder.`);
  await copyChosen(real, join(tree, name));
  return { root: join(tree, name) };
}

async function fromRepository(source: Source, tree: string, job: Fetching): Promise<Fetched> {
  const steps = source.address.replace(/[\\/]?\.git$/, '').split(/[\\/:]/);
  const root = join(tree, asFolderName(steps.at(-1) ?? ''));
  const address = source.address.startsWith(`${GITHUB}/`)
    ? (job.github ?? GITHUB) + source.address.slice(GITHUB.length)
    : source.address;
  const { leftOut, commit, subfolder, version } = await fetchRepository(
    { source: { ...source, address }, scratch: job.folder, target: root },
    job,
  );
  await discard(join(job.folder, 'objects.git'));
  // Many people's repositories are called "skills".
  const name = /^(skills|cli)$/i.test(basename(root)) ? asFolderName(steps.slice(-2).join('-')) : undefined;
  const warnings = leftOut.map((path) => `"${path}" leads outside the repository, and is left out.`);
  return {
    root,
    name,
    commit,
    subfolder,
    warnings,
    source: { kind: 'git', address: source.address, subfolder, version, skill: source.skill },
  };
}

async function fetchSource(source: Source, tree: string, job: Fetching): Promise<Fetched> {
  if (source.kind === 'path') return fromPath(source.address, tree, job);
  if (source.kind === 'git') return fromRepository(source, tree, job);
  const { host, pathname } = new URL(source.address);
  if (source.kind === 'file') {
    const [folder = '', name = ''] = pathname.split('/').slice(-2);
    const file = join(job.folder, 'downloads', asFolderName(folder), name);
    await mkdir(dirname(file), { recursive: true });
    await download(source.address, file, job);
    return fromPath(file, tree, job);
  }
  const index = await findIndex(source.address, job);
  if (!index) return fromRepository(source, tree, job);
  const root = join(tree, asFolderName(host));
  return { root, warnings: await fetchSite(index, root, job.folder, job) };
}

async function importInPlace(folder: string, scratch: string): Promise<void> {
  const target = join(scratch, 'imported');
  await importFolder(folder, target);
  await discard(folder);
  await rename(target, folder);
}

/** Brings other programs' formats to the library's own layout. */
async function convert(top: string, scratch: string): Promise<void> {
  if (!statOf(top)?.isDirectory()) return;
  const skills = await skillsAt(top);
  const loose = skills.filter(({ packageRoot, path }) => packageRoot === null && isMarkdown(path));
  const packages = new Set<string>();
  // A package is read as it is, unless an export set some of its settings aside.
  for (const { packageRoot, folder, path, problem } of skills)
    if (packageRoot === folder && !problem && (await readFile(path, 'utf8')).includes(KEPT)) packages.add(folder);
  const hasPackages = skills.some(({ packageRoot }) => packageRoot);
  for (const folder of hasPackages ? [] : new Set([top, ...loose.map((skill) => skill.folder)])) {
    if ([...packages].some((done) => isInside(folder, done))) continue;
    const format = await detectFormat(folder);
    // A folder of plain Markdown skills needs no help.
    if (format && format !== 'claude' && (format !== 'skillhub' || skills.length === 0)) packages.add(folder);
  }
  for (const folder of packages) {
    // Moved by itself, a package would lose its links to the rest of its collection.
    const hasLinks = folder !== top && (await inventory(folder)).some(({ kind }) => kind === 'link');
    if (!hasLinks) await importInPlace(folder, scratch);
  }
}

export async function stage(source: Source, job: Fetching, onFetched: () => void): Promise<Staged> {
  const tree = join(job.folder, 'tree');
  const { root, name = basename(root), warnings = [], ...fetched } = await fetchSource(source, tree, job);
  job.signal.throwIfAborted();
  onFetched();
  const within = (path: string) => relative(root, path).replaceAll(sep, '/');
  const named = join(root, fetched.subfolder ?? '');
  if (!isReallyInside(named, root))
    throw new Problem('source-not-found', `"${name}" has no folder "${fetched.subfolder}". Check the address.`);
  const top = named !== root && isEntryName(basename(named)) ? dirname(named) : named;
  await convert(top, job.folder);

  // The rest of a repository may hold what the chosen part links to, or depends on.
  const found = [...(top === root ? [] : await skillsAt(root)), ...(await skillsAt(top))];
  const byKey = new Map<string, StagedSkill>();
  for (const skill of found) {
    const own = within(skill.packageRoot ? skill.folder : skill.path);
    const key = skill.kind === 'command' ? `${own}#${skill.name}` : own;
    byKey.set(key, { ...skill, key, part: own });
  }
  const address = withoutPassword(source.address);
  if (/^http:\/\/(?!localhost[:/]|127\.)/i.test(address))
    warnings.push('This address is not encrypted, so the files could have been changed on their way.');
  return {
    source: { ...(fetched.source ?? source), address },
    commit: fetched.commit,
    root,
    name,
    subfolder: within(top),
    items: await inventory(root),
    skills: [...byKey.values()],
    warnings,
  };
}
