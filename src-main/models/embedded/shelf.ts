import { mkdir, open, readdir, readFile, rm } from 'node:fs/promises';
import { basename, isAbsolute, join } from 'node:path';
import { errorCode } from '../../base/problem.ts';
import { sha256 } from '../../base/text.ts';
import { partOf, sizeOf } from '../hub/download.ts';
import { positive } from '../json.ts';
import { ModelError } from '../types.ts';
import { OFFERS } from './offers.ts';

const NOTE = '.path';

export interface Shelved {
  id: string;
  name: string;
  path: string;
  /** The person's own file, which is used where it lies and never deleted. */
  own: boolean;
}

/** Only its first bytes are read. Loading it is the real test. */
export async function checkModelFile(path: string): Promise<void> {
  const name = basename(path);
  const start = Buffer.alloc(4);
  try {
    const file = await open(path);
    await file.read(start).finally(() => file.close());
  } catch (error) {
    if (errorCode(error) !== 'EISDIR') {
      const message = `The model file ${name} cannot be opened. If it has moved or its drive is unplugged, put it back or choose it again in Settings.`;
      throw new ModelError('no-model', message, { cause: error });
    }
  }
  if (start.toString() === 'GGUF') return;
  throw new ModelError(
    'cannot-run',
    `${name} is not a model in the GGUF format. Choose a file whose name ends in .gguf.`,
  );
}

/** The models in the data folder: downloaded ones, and notes of where the person's own files are. */
export class Shelf {
  readonly folder: string;

  constructor(home: string) {
    this.folder = join(home, 'models');
  }

  placeOf(id: string): string {
    return join(this.folder, `${id}.gguf`);
  }

  async list(): Promise<Shelved[]> {
    const files = await readdir(this.folder).catch((): string[] => []);
    const downloaded = OFFERS.filter(({ id }) => files.includes(`${id}.gguf`));
    const own = files
      .filter((file) => file.endsWith(NOTE))
      .map(async (file) => {
        const id = basename(file, NOTE);
        return { id, name: id, path: await readFile(join(this.folder, file), 'utf8'), own: true };
      });
    return [
      ...downloaded.map(({ id, name }) => ({ id, name, path: this.placeOf(id), own: false })),
      ...(await Promise.all(own)),
    ];
  }

  /** The full path of a file is an id too. */
  async pathOf(id: string): Promise<string> {
    const path = isAbsolute(id) ? id : (await this.list()).find((each) => each.id === id)?.path;
    if (path) return path;
    throw new ModelError('no-model', `The model ${id} is not on this computer. Download or choose one in Settings.`);
  }

  /** Resolves with its id, which it keeps if it is added again. */
  async add(path: string): Promise<string> {
    await checkModelFile(path);
    const shelved = await this.list();
    const known = shelved.find((each) => each.path === path);
    if (known) return known.id;
    const stem =
      basename(path)
        .replace(/\.gguf$/i, '')
        .replace(/[^\p{L}\p{N}._-]+/gu, '-')
        .slice(0, 60) || 'model';
    const gone = shelved.find(({ id, own }) => own && id === stem);
    const taken = [...OFFERS, ...shelved].map(({ id }) => id.toLowerCase());
    let id = stem;
    // A file that has moved takes its old place.
    if (!gone || (await sizeOf(gone.path)) > 0) {
      for (let number = 2; taken.includes(id.toLowerCase()); number++) id = `${stem}-${number}`;
    }
    await this.#write(id + NOTE, path);
    return id;
  }

  /** `id` is an offer's or a listed one's. */
  async remove(id: string): Promise<void> {
    const files = OFFERS.some((offer) => offer.id === id)
      ? [this.placeOf(id), partOf(this.placeOf(id))]
      : [join(this.folder, id + NOTE)];
    await Promise.all(files.map((file) => rm(file, { force: true, maxRetries: 5 })));
  }

  /** What the model got when it was last loaded, so that a run can be sized without loading it. */
  async contextTokens(path: string): Promise<number | undefined> {
    return positive(Number(await readFile(join(this.folder, sizeNote(path)), 'utf8').catch(() => '')));
  }

  noteContextTokens(path: string, tokens: number): Promise<void> {
    return this.#write(sizeNote(path), String(tokens));
  }

  async #write(name: string, text: string): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const { default: writeFileAtomic } = await import('write-file-atomic');
    await writeFileAtomic(join(this.folder, name), text);
  }
}

const sizeNote = (path: string) => `${sha256(path).slice(0, 16)}.context`;
