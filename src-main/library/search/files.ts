import { stat } from 'node:fs/promises';
import { Problem, toFailure } from '../../base/problem.ts';
import { readDocumentText } from '../../workspace/documents/read/index.ts';
import { WorkerPool } from '../../workspace/documents/worker-pool.ts';
import type { Hit, Jobs, Known } from './files.worker.ts';
import { modelFolder } from './model.ts';

const MOST_PASSAGES = 50_000;
const MOST_BYTES = 200 * 2 ** 20;
/** Each takes seconds of OCR, and a folder with more is one of photographs. */
const MOST_PICTURES = 100;
const EMBEDDING_MS = 3_600_000;
const PICTURE = /\.(png|jpe?g|gif|webp|bmp|hei[cf]|avif)$/i;

const pool = new WorkerPool<Jobs>('library/search/files.worker', { size: 2 });

/** One search of a person's files. Reading and embedding happen in other processes, once for the same bytes. */
export class FileSearch {
  readonly unread: { file: string; reason: string }[] = [];
  readonly read = new Map<string, Required<Known>>();
  readonly #folder: string;
  readonly #job: { signal: AbortSignal; doing: string };

  constructor(home: string, signal: AbortSignal) {
    this.#folder = modelFolder(home);
    this.#job = { signal, doing: 'The search' };
  }

  /** The passages that the model has not met. */
  get unembedded(): number {
    return [...this.read.values()].reduce((sum, { passages, isEmbedded }) => sum + (isEmbedded ? 0 : passages), 0);
  }

  /** `locate` gives the place on disk of a file's name. */
  async add(files: string[], locate: (file: string) => Promise<string>): Promise<void> {
    const skipsPictures = files.filter((file) => PICTURE.test(file)).length > MOST_PICTURES;
    let total = 0;
    for (const file of files) {
      try {
        if (skipsPictures && PICTURE.test(file))
          throw new Problem('too-large', `Pictures are read only in a folder that has at most ${MOST_PICTURES}.`);
        total += await this.#read(file, await locate(file));
      } catch (error) {
        this.#job.signal.throwIfAborted();
        const { code, message } = toFailure(error);
        if (code === 'disk-full') throw error;
        this.unread.push({ file, reason: message });
      }
      if (total > MOST_PASSAGES)
        throw new Problem(
          'too-large',
          'This folder holds over 50,000 passages, too many to search. Choose a part of it.',
        );
    }
  }

  async embed(): Promise<void> {
    const keys = new Set([...this.read.values()].flatMap(({ key, isEmbedded }) => (isEmbedded ? [] : key)));
    for (const key of keys) await pool.run('embed', [this.#folder, key], { ...this.#job, timeoutMs: EMBEDDING_MS });
  }

  async find(query: string, byMeaning: boolean, limit: number): Promise<Hit[]> {
    const files = Array.from(this.read, ([file, { key }]): [string, string] => [file, key]);
    await pool.run('forgetUnused', [this.#folder], this.#job);
    return pool.run('find', [this.#folder, files, query, byMeaning, limit], this.#job);
  }

  async #read(name: string, file: string): Promise<number> {
    if ((await stat(file)).size > MOST_BYTES) throw new Problem('too-large', 'It is over 200 MB.');
    const known = await pool.run('recall', [this.#folder, file], this.#job);
    const passages =
      known.passages ??
      (await pool.run('keep', [this.#folder, known.key, file, await readDocumentText(file, this.#job)], this.#job));
    if (passages === 0) throw new Problem('empty', 'It holds no text.');
    this.read.set(name, { ...known, passages });
    return passages;
  }
}
