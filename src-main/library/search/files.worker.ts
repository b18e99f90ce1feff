import Database from 'better-sqlite3';
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import writeFileAtomic from 'write-file-atomic';
import { isBinaryName, isTableName, isCsvName, isWebPageName } from '../../workspace/documents/read/files.ts';
import { serve } from '../../workspace/documents/worker-pool.ts';
import { indexable, inEnglish, isUnspaced } from '../keywords.ts';
import type { Encoder } from './encoder.ts';
import { type Passage, passagesIn } from './file-passages.ts';
import { DIMENSIONS } from './model.ts';
import { readable, wordsIn } from './passages.ts';
import { rank } from './ranking.ts';
import { ADD_WORDS, WordIndex, WORDS_SCHEMA } from './word-index.ts';

// What is known of each file is kept beside the model, under the hash of its bytes. Losing it costs only time.

const KEPT_MS = 30 * 86_400_000;
/** The model meets Chinese only through the glossary, so there the words themselves must count for more. */
const UNSPACED_WEIGHT = 4;

interface Entry {
  passages: Passage[];
  /** Each passage's vector, one after another. */
  vectors?: Float32Array;
}

export interface Known {
  key: string;
  /** Undefined where the file has yet to be read. */
  passages?: number;
  isEmbedded: boolean;
}

export interface Hit extends Passage {
  file: string;
}

let encoder: Encoder | undefined;
const encoderIn = async (folder: string) => (encoder ??= await (await import('./encoder.ts')).loadEncoder(folder));

const placeOf = (folder: string, key = '') => join(folder, 'files', key);
const load = async (folder: string, key: string): Promise<Entry> => deserialize(await readFile(placeOf(folder, key)));

async function save(folder: string, key: string, entry: Entry): Promise<void> {
  await mkdir(placeOf(folder), { recursive: true });
  await writeFileAtomic(placeOf(folder, key), serialize(entry), { fsync: false, mode: 0o600 });
}

function byWords(hits: Hit[], query: string): Map<number, number> {
  const db = new Database(':memory:');
  db.exec(`${WORDS_SCHEMA} CREATE VIEW skills AS SELECT rowid AS skill FROM words`);
  const add = db.prepare(ADD_WORDS);
  db.transaction(() => {
    for (const [row, { file, heading = '', text }] of hits.entries())
      add.run(row, '', '', '', indexable(text), indexable(`${file} ${heading}`));
  })();
  // The space says that the last word is finished.
  const scores = new WordIndex(db).score(`${query} `);
  db.close();
  const weight = isUnspaced(query) ? UNSPACED_WEIGHT : 1;
  const matched = [...scores.entries()].filter(([, score]) => score > 0).sort((a, b) => b[1] - a[1]);
  return new Map(matched.map(([row, score]) => [row, score * weight]));
}

async function byMeaning(folder: string, entries: Entry[], query: string): Promise<Float32Array> {
  const model = await encoderIn(folder);
  const texts = entries.flatMap(({ passages }) => passages.map(({ text }) => text));
  const similarities = new Float32Array(texts.length);
  const text = readable(query, model, wordsIn(texts));
  if (!/[a-z]/.test(text)) return similarities;
  const wanted = await model.encode(text);
  let position = 0;
  for (const { passages, vectors } of entries) {
    for (let at = 0; at < passages.length * DIMENSIONS; at += DIMENSIONS)
      similarities[position++] = wanted.reduce((sum, part, index) => sum + part * (vectors?.[at + index] ?? NaN), 0);
  }
  return similarities;
}

const jobs = {
  async recall(folder: string, file: string): Promise<Known> {
    // The same bytes are read differently under another extension.
    const hash = createHash('sha256').update(`${extname(file).toLowerCase()}\n`);
    for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
    const key = hash.digest('hex');
    const entry = await load(folder, key).catch(() => undefined);
    if (entry) await utimes(placeOf(folder, key), new Date(), new Date());
    return { key, passages: entry?.passages.length, isEmbedded: Boolean(entry?.vectors) };
  },

  /** Resolves with the number of passages. */
  async keep(folder: string, key: string, file: string, text: string): Promise<number> {
    const hasLines = !isBinaryName(file) && !isWebPageName(file) && (isCsvName(file) || !isTableName(file));
    const passages = passagesIn(text, { hasLines, hasHeadings: !hasLines || /\.(md|markdown)$/i.test(file) });
    await save(folder, key, { passages });
    return passages.length;
  },

  async embed(folder: string, key: string): Promise<void> {
    const [model, { passages }] = await Promise.all([encoderIn(folder), load(folder, key)]);
    const vectors = new Float32Array(passages.length * DIMENSIONS);
    for (const [index, { heading, text }] of passages.entries()) {
      const english = inEnglish(heading && !text.startsWith(heading) ? `${heading}: ${text}` : text);
      if (english) vectors.set(await model.encode(english), index * DIMENSIONS);
    }
    await save(folder, key, { passages, vectors });
  },

  /** Best first. */
  async find(folder: string, files: [file: string, key: string][], query: string, meaning: boolean, limit: number) {
    const entries: Entry[] = [];
    for (const [, key] of files) entries.push(await load(folder, key));
    const hits = files.flatMap(([file], index) => entries[index]?.passages.map((each) => ({ file, ...each })) ?? []);
    const words = byWords(hits, query);
    const order = meaning ? rank(query, words, await byMeaning(folder, entries, query)) : [...words.keys()];
    return order.slice(0, limit).map((position) => hits[position] as Hit);
  },

  async forgetUnused(folder: string): Promise<void> {
    for (const key of await readdir(placeOf(folder)).catch(() => [])) {
      const stats = await stat(placeOf(folder, key)).catch(() => undefined);
      if (stats && stats.mtimeMs < Date.now() - KEPT_MS) await rm(placeOf(folder, key), { force: true });
    }
  },
};

export type Jobs = typeof jobs;

serve(jobs);
