import { type FSWatcher, watch } from 'chokidar';
import { opendir, realpath, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Problem } from '../../base/problem.ts';
import { stampOf } from '../../workspace/disk.ts';
import { identityOf, isMissing } from '../../workspace/paths.ts';
import { beingWritten } from './being-written.ts';
import { findFile, findFiles, type Found } from './marks.ts';
import type { Trouble } from './types.ts';

const UNFINISHED = [
  'crdownload',
  'part',
  'partial',
  'download',
  'opdownload',
  'filepart',
  'aria2',
  '!qb',
  'tmp',
  'temp',
];
const LITTER = /^[.~]|~$|^(thumbs\.db|desktop\.ini|icon\r)$/i;
const LONGEST_RETRY_MS = 60_000;
const FILES_AT_ONCE = 500;

/** Hidden files, Office's lock files, and downloads under way. */
function isPassing(path: string): boolean {
  const name = basename(path).toLowerCase();
  return LITTER.test(name) || UNFINISHED.some((ending) => name.endsWith(`.${ending}`));
}

const stateOf = ({ stats }: Found) => `${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}`;

export interface Receiver {
  isKnown(file: Found): boolean;
  /** Resolves with the paths that must be offered again. */
  take(files: Found[]): Promise<string[]>;
  troubleChanged(): void;
}

/** Hands over each new file of one folder once it is whole. It keeps no timer unless a file or the folder is awaited. */
export class FolderWatch {
  readonly folder: string;
  trouble: Trouble | undefined;
  hasLooked = false;
  readonly #receiver: Receiver;
  readonly #settleMs: number;
  /** Each with how it was at the last look, if it has not stirred since. */
  readonly #awaited = new Map<string, string | undefined>();
  readonly #inCloud = new Set<string>();
  #opened: { watcher: FSWatcher; identity: string; modified: bigint } | undefined;
  #mustList = false;
  /** Something has happened since the last look began. */
  #isStale = false;
  #retries = 0;
  #timer: NodeJS.Timeout | undefined;
  #work: Promise<void> = Promise.resolve();
  #closed = false;

  constructor(folder: string, receiver: Receiver, settleMs: number) {
    this.folder = folder;
    this.#receiver = receiver;
    this.#settleMs = settleMs;
    this.#lookIn(0);
  }

  /** Goes through the whole folder again if it has changed, for what the system did not report. */
  recheck({ always = false } = {}): void {
    this.#mustList = true;
    if (always && this.#opened) this.#opened.modified = -1n;
    for (const path of this.#inCloud) this.#awaited.set(path, undefined);
    this.#lookIn(this.#settleMs);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#work;
    await this.#opened?.watcher.close();
  }

  #lookIn(ms: number): void {
    if (this.#closed) return;
    this.#isStale = true;
    this.#timer ??= setTimeout(() => void (this.#work = this.#look()), ms);
  }

  /** The timer stays set throughout, so that two looks never overlap or follow closely. */
  async #look(): Promise<void> {
    let trouble: Trouble | undefined;
    this.#isStale = false;
    try {
      await this.#open();
      await this.#sift();
      this.#retries = 0;
      const [first] = this.#inCloud;
      const others = this.#inCloud.size > 1 ? `, like ${this.#inCloud.size - 1} more` : '';
      const message = `${basename(first ?? '')} is only in the cloud${others}. It is run once it has been downloaded.`;
      if (first) trouble = { code: 'cloud', message };
    } catch (error) {
      await this.#opened?.watcher.close();
      this.#opened = undefined;
      const what = isMissing(error) ? 'has been moved, deleted or unplugged' : 'cannot be read';
      const message = `The folder ${this.folder} ${what}. Bring it back, or choose another.`;
      trouble = { code: 'folder', message: error instanceof Problem ? error.message : message };
    }
    this.#timer = undefined;
    if (!this.#opened) this.#lookIn(Math.min(this.#settleMs * 2 ** this.#retries++, LONGEST_RETRY_MS));
    else if (this.#awaited.size > 0 || this.#isStale) this.#lookIn(this.#settleMs);
    if (this.hasLooked && trouble?.message === this.trouble?.message) return;
    this.hasLooked = true;
    this.trouble = trouble;
    this.#receiver.troubleChanged();
  }

  async #open(): Promise<void> {
    const mustList = this.#mustList;
    this.#mustList = false;
    const real = await realpath(this.folder);
    const stats = await stat(real, { bigint: true });
    const now = { identity: identityOf(stats), modified: stats.mtimeNs };
    const old = this.#opened;
    if (old?.identity === now.identity && (!mustList || old.modified === now.modified)) return;
    await old?.watcher.close();
    await (await opendir(real)).close();
    const stirred = (path: string) => {
      this.#awaited.set(path, undefined);
      this.#lookIn(this.#settleMs);
    };
    const ignored = (path: string) => path !== real && isPassing(path);
    const watcher = watch(real, { depth: 0, followSymlinks: false, ignored, ignorePermissionErrors: true })
      .on('add', stirred)
      .on('change', stirred)
      .on('unlink', stirred)
      // The folder itself may have been moved.
      .on('raw', () => this.#lookIn(this.#settleMs))
      .on('unlinkDir', () => this.recheck())
      .on('error', () => this.recheck({ always: true }));
    this.#opened = { watcher, ...now };
  }

  async #sift(): Promise<void> {
    const still: Found[] = [];
    const before = new Map(this.#awaited);
    this.#awaited.clear();
    for (const path of before.keys()) this.#inCloud.delete(path);
    for await (const file of findFiles([...before.keys()])) {
      if (this.#closed) return;
      const { path } = file;
      // An empty file may be a browser's way of keeping the name. Filling it stirs it again.
      if (file.stats.size === 0n || this.#receiver.isKnown(file)) continue;
      if (stateOf(file) !== before.get(path)) this.#awaited.set(path, stateOf(file));
      else if (stampOf(path, file.stats).inCloud) this.#inCloud.add(path);
      else still.push(file);
    }
    still.sort((a, b) => Number(a.stats.mtimeNs - b.stats.mtimeNs));
    while (still.length > 0 && !this.#closed) await this.#handOver(still.splice(0, FILES_AT_ONCE));
  }

  async #handOver(files: Found[]): Promise<void> {
    const later = new Set(await beingWritten(files.map(({ path }) => path)));
    for (const file of files) {
      // Some downloaders write under the final name, and keep their notes beside it.
      const [now, ...notes] = await Promise.all(
        ['', '.part', '.aria2'].map((ending) => findFile(`${file.path}${ending}`)),
      );
      if (!now || stateOf(now) !== stateOf(file) || notes.some(Boolean)) later.add(file.path);
    }
    const refused = await this.#receiver.take(files.filter(({ path }) => !later.has(path)));
    for (const path of [...later, ...refused]) this.#awaited.set(path, undefined);
  }
}
