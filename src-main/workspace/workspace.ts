import { appendFile, chmod, lstat, mkdir, readFile, readlink, realpath, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, matchesGlob, relative, resolve } from 'node:path';
import { isInside } from '../base/paths.ts';
import { newId } from '../base/ids.ts';
import { Problem } from '../base/problem.ts';
import type { Attachment } from './attachments.ts';
import type { AttachReport } from './change-types.ts';
import { WorkspaceChanges } from './changes.ts';
import { inWorker } from './in-worker.ts';
import { type FileEntry, listTree } from './listing.ts';
import { identityOf, realLocation, statIfThere, toPortable } from './paths.ts';
import { attachedList, partOf, type Site, sizeAndTime } from './site.ts';
import { StandInLinks } from './stand-in-links.ts';

export interface Artifact {
  name: string;
  path: string;
  /** A media type. */
  type: string;
}

export async function describeFile(path: string, given: Partial<Artifact> = {}): Promise<Artifact> {
  const { default: mime } = await import('mime');
  return {
    name: given.name || basename(path),
    path,
    type: given.type || (mime.getType(path) ?? 'application/octet-stream'),
  };
}

/** Whole or not at all, and on the disk before the journal says that it is. */
export async function saveFile(file: string, content: string | Uint8Array): Promise<void> {
  const { default: writeAtomically } = await import('write-file-atomic');
  await mkdir(dirname(file), { recursive: true });
  await writeAtomically(file, typeof content === 'string' ? content : Buffer.from(content));
}

const MOST_LINKS_IN_A_ROW = 40;

const stamp = ({ size, modifiedMs }: FileEntry) => sizeAndTime(size, modifiedMs);

const outside = (path: string) =>
  new Problem('outside-workspace', `${path} is outside the workspace. Use a path inside it, such as result.md.`);

/** A run's files. Every path that a model gives passes through here, and none leads out. */
export class Workspace {
  /** A real path. */
  readonly root: string;
  readonly changes: WorkspaceChanges;
  readonly #site: Site;
  readonly #links: StandInLinks;

  constructor(root: string, runFolder: string) {
    this.root = root;
    this.#site = { root, runFolder };
    this.#links = new StandInLinks(this.#site);
    this.changes = new WorkspaceChanges(this.#site);
  }

  /** Puts a stand-in for each attachment into the empty workspace, so that a run never touches the originals. */
  async attach(attachments: Attachment[]): Promise<AttachReport> {
    if (attachments.length === 0) return { copiedBytes: 0, linked: 0, leftAlone: [] };
    return inWorker('attach', this.#site, attachments);
  }

  /** The files that commands must be able to read, and must not be able to write. */
  async linkedOriginals(): Promise<string[]> {
    return [...(await this.#links.list()).originals];
  }

  /** Turns the stand-in links at or under a path into real copies, which can be edited in place. */
  async materialize(path: string): Promise<void> {
    const file = await this.find(path);
    const mayHoldLinks = (await lstat(file)).isDirectory() && (await this.#links.list()).originals.size > 0;
    if (mayHoldLinks || (await this.#links.originalOf(file))) {
      await inWorker('materialize', this.#site, this.nameOf(file));
    }
  }

  /** The real place of a path that may be changed. Links are followed as far as a stand-in link. */
  async locate(path: string): Promise<string> {
    const real = await this.#follow(resolve(this.root, path));
    if (real && isInside(real, this.root)) return real;
    throw outside(path);
  }

  /** As `locate`, but a link at the end of the path is meant itself. */
  async locateItself(path: string): Promise<string> {
    const full = resolve(this.root, path);
    const parent = await realLocation(dirname(full));
    if (parent && isInside(join(parent, basename(full)), this.root)) return join(parent, basename(full));
    throw outside(path);
  }

  /** The real place of an existing path: in the workspace, or else in one of the read-only folders. */
  async find(path: string, readOnlyFolders: string[] = []): Promise<string> {
    let inReach = false;
    for (const base of [this.root, ...readOnlyFolders]) {
      const real = await this.#follow(resolve(base, path));
      if (!real || !(await this.#reaches(real, readOnlyFolders))) continue;
      if (await statIfThere(real)) return real;
      inReach ||= base === this.root;
    }
    if (inReach) throw new Problem('file-not-found', `There is no file ${path}.`);
    throw new Problem('outside-workspace', `${path} is outside the workspace. Only attached files can be read.`);
  }

  /** Where to read what `find` found: for a stand-in link, its original. */
  async contentOf(real: string): Promise<string> {
    const original = await this.#links.originalOf(real);
    if (!original) return real;
    if ((await realpath(original).catch(() => undefined)) === original) return original;
    throw new Problem('file-not-found', `${this.nameOf(real)} has been moved or deleted since it was attached.`);
  }

  /** Writes a located file. A stand-in link is replaced, never written through. */
  async write(real: string, content: string | Uint8Array): Promise<void> {
    if (!(await this.#links.originalOf(real))) return this.#rewrite(real, () => saveFile(real, content));
    const fresh = join(dirname(real), `.${newId()}`);
    await saveFile(fresh, content);
    await this.replace(real, fresh);
  }

  /** Moves a finished file from beside a located one into its place, in one step. */
  replace(real: string, fresh: string): Promise<void> {
    return this.#rewrite(real, async () => {
      const original = await this.#links.originalOf(real);
      const stats = await stat(original ?? real).catch(() => undefined);
      if (stats) await chmod(fresh, stats.mode & 0o777);
      // Windows replaces no read-only file.
      if ((await statIfThere(real))?.isFile()) await chmod(real, 0o600);
      await rename(fresh, real);
    });
  }

  async #rewrite(real: string, change: () => Promise<void>): Promise<void> {
    const identity = () => lstat(real, { bigint: true }).then(identityOf, () => undefined);
    const before = await identity();
    await change();
    // An atomic write makes a new file. This keeps it known as the user's, wherever it is moved next.
    if (before && (await statIfThere(partOf(this.#site, 'ledger')))) {
      await appendFile(partOf(this.#site, 'rewrites'), `${before} ${await identity()}\n`);
    }
  }

  nameOf(real: string): string {
    return toPortable(relative(this.root, real));
  }

  /** Without a slash, the pattern matches file names at any depth; a folder's name matches all that is in it. */
  list(pattern: string | undefined, limit: number): Promise<FileEntry[]> {
    const glob = pattern?.replace(/^\.(\/|$)/, '').replace(/\/$/, '');
    if (!glob) return listTree(this.root, limit);
    const matches = (path: string) =>
      path.startsWith(`${glob}/`) || matchesGlob(glob.includes('/') ? path : basename(path), glob);
    return listTree(this.root, limit, matches);
  }

  /** Does nothing once the source is gone, so that a move cut short by a crash can be repeated. */
  async move(source: string, target: string): Promise<void> {
    if (!(await statIfThere(source))) return;
    await mkdir(dirname(target), { recursive: true });
    await rename(source, target);
  }

  async remove(real: string): Promise<void> {
    if (real === this.root) throw new Problem('outside-workspace', 'The workspace itself cannot be deleted.');
    await rm(real, { recursive: true, force: true });
  }

  /** The other run gets these files and what is known of their originals, but not the Undo. */
  cloneTo(other: Workspace): Promise<void> {
    return inWorker('clone', this.#site, other.#site);
  }

  /** The files that the run has made or changed. */
  async produced(limit: number): Promise<FileEntry[]> {
    if (!(await statIfThere(this.root))) return [];
    const list = attachedList(this.#site);
    const saved = (await statIfThere(list)) ? await readFile(list, 'utf8') : '[]';
    const baseline = new Map(JSON.parse(saved) as [string, string][]);
    const visible = (path: string) => !/(^|\/)(\.|node_modules\/|__pycache__\/)/.test(path);
    const produced: FileEntry[] = [];
    for (const file of await listTree(this.root, baseline.size + limit, visible)) {
      if (produced.length === limit) break;
      const isNew = baseline.get(file.path) !== stamp(file);
      if (isNew && !(await this.#links.originalOf(join(this.root, file.path)))) produced.push(file);
    }
    return produced;
  }

  async #follow(path: string): Promise<string | undefined> {
    for (let hops = 0; hops < MOST_LINKS_IN_A_ROW; hops++) {
      const parent = await realLocation(dirname(path));
      if (!parent) return undefined;
      const place = join(parent, basename(path));
      const stats = await statIfThere(place);
      if (!stats) return hops === 0 ? place : undefined;
      if (!stats.isSymbolicLink()) return realpath(place);
      if (isInside(place, this.root) && (await this.#links.originalOf(place))) return place;
      path = resolve(parent, await readlink(place));
    }
    return undefined;
  }

  async #reaches(real: string, readOnlyFolders: string[]): Promise<boolean> {
    if (isInside(real, this.root)) return true;
    const folders = await Promise.all(readOnlyFolders.map((folder) => realpath(folder).catch(() => undefined)));
    return folders.some((folder) => folder && isInside(real, folder));
  }
}
