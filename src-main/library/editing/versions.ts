import { chmod, copyFile, mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { structuredPatch } from 'diff';
import writeAtomically from 'write-file-atomic';
import { newId } from '../../base/ids.ts';
import { Problem } from '../../base/problem.ts';
import { sha256 } from '../../base/text.ts';
import type { Hunk } from '../../workspace/change-types.ts';
import { statIfThere } from '../../workspace/paths.ts';
import type { Skill } from '../types.ts';
import { isText, MAX_EDITED_BYTES, placeOf, plain } from './text-file.ts';
import { filesOf, isLone, shelfOf, unitOf } from './unit.ts';

const MAX_VERSIONS = 30;
const MOST_CHANGED_LINES = 2000;

export interface Version {
  id: string;
  at: number;
  /** What came next. An `unsaved` one holds text that the person set aside. */
  reason: 'edit' | 'improvement' | 'restore' | 'unsaved';
}

/** A file with no hash was too large to keep, and is always left as it is. */
type Files = Record<string, { hash?: string; mode: number }>;

export interface FileDifference {
  path: string;
  kind: 'added' | 'edited' | 'deleted';
  /** Absent where it is not text, or differs too much to show. */
  hunks?: Hunk[];
}

export const hunksBetween = (before: string, after: string): Hunk[] | undefined =>
  structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MOST_CHANGED_LINES })?.hunks;

/** Earlier states of a whole skill. Each content is stored once, however many versions hold it. */
export class Versions {
  readonly #skill: Skill;
  readonly #lists: string;
  readonly #contents: string;

  constructor(home: string, skill: Skill) {
    this.#skill = skill;
    this.#lists = join(shelfOf(home, skill), 'versions');
    this.#contents = join(shelfOf(home, skill), 'contents');
  }

  /** Newest first. */
  async list(): Promise<Version[]> {
    const names = (await statIfThere(this.#lists)) ? await readdir(this.#lists) : [];
    return names
      .sort()
      .reverse()
      .flatMap((name) => {
        const [, id, at, reason] = /^((\d+)-(\w+)-\w+)\.json$/.exec(name) ?? [];
        return id ? { id, at: Number(at), reason: reason as Version['reason'] } : [];
      });
  }

  /** Keeps the skill as it is now, with `texts` in place of those files, unless the newest version is just that. */
  async keep(reason: Version['reason'], texts: Record<string, string> = {}): Promise<Version> {
    await Promise.all([this.#lists, this.#contents].map((folder) => mkdir(folder, { recursive: true })));
    const store = async (bytes: Buffer) => {
      const hash = sha256(bytes);
      if (!(await statIfThere(join(this.#contents, hash)))) await writeAtomically(join(this.#contents, hash), bytes);
      return hash;
    };
    const files = await this.#current(store);
    for (const [path, text] of Object.entries(texts)) {
      files[path] = { hash: await store(Buffer.from(text)), mode: files[path]?.mode ?? 0o644 };
    }
    const earlier = await this.list();
    const [newest] = earlier;
    if (newest && isDeepStrictEqual(await this.#filesIn(newest.id), files)) return newest;
    const at = Math.max(Date.now(), (newest?.at ?? 0) + 1);
    const version = { id: `${at}-${reason}-${newId()}`, at, reason };
    await writeAtomically(join(this.#lists, `${version.id}.json`), JSON.stringify(files));
    await this.#drop(earlier.slice(MAX_VERSIONS - 1));
    return version;
  }

  /** What restoring the version would change. */
  async compare(id: string): Promise<FileDifference[]> {
    const [now, then] = [await this.#current(), await this.#filesIn(id)];
    const differences: FileDifference[] = [];
    for (const path of differing(now, then)) {
      const before = now[path] ? await readFile(this.#place(path)) : Buffer.alloc(0);
      const after = then[path] ? await this.#content(then[path].hash) : Buffer.alloc(0);
      const hunks = isText(before) && isText(after) ? hunksBetween(plain(`${before}`), plain(`${after}`)) : undefined;
      differences.push({ path, kind: !now[path] ? 'added' : then[path] ? 'edited' : 'deleted', hunks });
    }
    return differences;
  }

  /** The version's text of each file that differs now. */
  async changedTexts(id: string): Promise<Record<string, string>> {
    const then = await this.#filesIn(id);
    const paths = differing(await this.#current(), then).filter((path) => then[path]);
    const read = async (path: string) => [path, plain(`${await this.#content(then[path]?.hash)}`)] as const;
    return Object.fromEntries(await Promise.all(paths.map(read)));
  }

  /** What it replaces becomes a version too. */
  async restore(id: string): Promise<void> {
    const [now, then] = [await this.#current(), await this.#filesIn(id)];
    // Read first: keeping one more version may drop this one.
    const changes = [];
    for (const path of differing(now, then)) {
      const file = then[path];
      changes.push({
        place: await placeOf(this.#skill, path),
        mode: file?.mode,
        bytes: file && (await this.#content(file.hash)),
      });
    }
    await this.keep('restore');
    for (const { place, bytes } of changes) if (!bytes) await rm(place);
    for (const { place, mode, bytes } of changes) {
      if (!bytes) continue;
      await mkdir(dirname(place), { recursive: true });
      await writeAtomically(place, bytes, { mode });
    }
  }

  /** Writes the version under the skill's own name into a folder, and resolves with the path to run it by. */
  async layOut(id: string, folder: string): Promise<string> {
    const target = join(folder, basename(unitOf(this.#skill)));
    for (const [path, { hash, mode }] of Object.entries(await this.#filesIn(id))) {
      const [from, to] = [
        hash ? join(this.#contents, hash) : this.#place(path),
        isLone(this.#skill) ? target : join(target, path),
      ];
      if (!hash && !(await statIfThere(from))) continue;
      await mkdir(dirname(to), { recursive: true });
      await copyFile(from, to);
      await chmod(to, mode);
    }
    return target;
  }

  #place(path: string): string {
    return join(dirname(this.#skill.path), path);
  }

  #content(hash = ''): Promise<Buffer> {
    return readFile(join(this.#contents, hash));
  }

  async #current(hashOf: (bytes: Buffer) => Promise<string> | string = sha256): Promise<Files> {
    const files: Files = {};
    for (const { path, size } of await filesOf(this.#skill)) {
      const place = this.#place(path);
      const mode = (await stat(place)).mode & 0o777;
      files[path] = size > MAX_EDITED_BYTES ? { mode } : { hash: await hashOf(await readFile(place)), mode };
    }
    return files;
  }

  async #filesIn(id: string): Promise<Files> {
    const list = join(this.#lists, `${id}.json`);
    if (/^[\w-]+$/.test(id) && (await statIfThere(list))) return JSON.parse(await readFile(list, 'utf8')) as Files;
    throw new Problem('version-not-found', `That version is no longer kept. Only the last ${MAX_VERSIONS} are.`);
  }

  async #drop(versions: Version[]): Promise<void> {
    if (versions.length === 0) return;
    const hashesIn = async ({ id }: Version) =>
      Object.values(await this.#filesIn(id)).flatMap(({ hash }) => hash ?? []);
    const unused = new Set((await Promise.all(versions.map(hashesIn))).flat());
    for (const { id } of versions) await rm(join(this.#lists, `${id}.json`), { force: true });
    for (const version of await this.list()) for (const hash of await hashesIn(version)) unused.delete(hash);
    for (const hash of unused) await rm(join(this.#contents, hash), { force: true });
  }
}

function differing(now: Files, then: Files): string[] {
  return Object.keys({ ...now, ...then })
    .filter(
      (path) => [now[path], then[path]].every((file) => !file || file.hash) && now[path]?.hash !== then[path]?.hash,
    )
    .sort();
}
