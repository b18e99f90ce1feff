import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { packageRoot } from '../base/locations.ts';
import { indexable, phrasesOf, relatedTo, searchWords } from './keywords.ts';

const FOLDER = join(packageRoot, 'docs');
const PASSAGES = 4;
const PASSAGE_LENGTH = 2400;
/** They are about Skillbook's code, and would crowd out what a person can do. */
const FOR_DEVELOPERS = ['architecture.md', 'development.md'];

export interface Passage {
  page: string;
  heading: string;
  text: string;
}

/** A page's sections, the long ones cut between lines, and without the padding of tables. */
function passagesOf(markdown: string): Passage[] {
  const passages: Passage[] = [];
  let [page, heading, inCode] = ['', '', false];
  for (const line of markdown.replace(/([ -])\1{3,}/g, '$1$1$1').split(/\r?\n/)) {
    if (line.startsWith('```')) inCode = !inCode;
    const title = inCode ? undefined : /^#{1,3} (.*)/.exec(line)?.[1];
    if (title) [page, heading] = [page || title, title];
    const last = passages.at(-1);
    if (last && !title && last.text.length + line.length <= PASSAGE_LENGTH) last.text += `\n${line}`;
    else passages.push({ page, heading, text: title ? '' : line });
  }
  return passages.map((passage) => ({ ...passage, text: passage.text.trim() })).filter(({ text }) => text);
}

/** The parts of Skillbook's own manual that best fit a question, best first. */
export async function searchManual(question: string): Promise<Passage[]> {
  const words = searchWords(question).filter((word, _, all) => word !== 'skillbook' || all.length === 1);
  const phrases = new Set(words.flatMap((word) => [word, ...relatedTo(word)]).flatMap((word) => phrasesOf(word)));
  if (phrases.size === 0) return [];
  const pages = (await readdir(FOLDER)).filter((name) => name.endsWith('.md') && !FOR_DEVELOPERS.includes(name));
  const passages = (await Promise.all(pages.map((name) => readFile(join(FOLDER, name), 'utf8')))).flatMap(passagesOf);

  const db = new Database(':memory:');
  try {
    db.exec(`CREATE VIRTUAL TABLE manual USING fts5(page, heading, text, content = '')`);
    const add = db.prepare('INSERT INTO manual (rowid, page, heading, text) VALUES (?, ?, ?, ?)');
    db.transaction(() =>
      passages.forEach(({ page, heading, text }, row) => add.run(row, page, heading, indexable(text))),
    )();
    const best = db.prepare('SELECT rowid FROM manual WHERE manual MATCH ? ORDER BY bm25(manual, 2, 5, 1) LIMIT ?');
    return (best.pluck().all([...phrases].join(' OR '), PASSAGES) as number[]).map((row) => passages[row] as Passage);
  } finally {
    db.close();
  }
}
