import { posix } from 'node:path';
import { putTogether } from './_passages.js';

export const title = 'Write the documents';
export const description = 'Put each translation together, and list the passages that need a look.';
export const input = 'documents: their layouts. translated: the pieces that were done. language: its name.';
export const output = 'A tally for each file, and the translations.';
export const repeatable = true;

const STAYS_TEXT = /\.(txt|md|markdown|srt|vtt)$/i;
/** Shorter passages, such as names, are often the same in both languages. */
const SENTENCE_LENGTH = 40;

const ENGLISH = {
  ...{ folder: 'Translations', file: 'To check.xlsx', columns: ['File', 'Passages translated', 'Note'] },
  checkColumns: ['File', 'Why', 'Original', 'Translation'],
  ...{ missing: 'Not translated', same: 'Left as it was', figures: 'A figure differs' },
  tally: (done, all) => `Translated **${done} of ${all}** ${all === 1 ? 'file' : 'files'} in full.`,
  toCheck: (count) => `${count} to check.`,
};
const CHINESE = {
  ...{ folder: '译文', file: '待核对.xlsx', columns: ['文件', '已译段落', '备注'] },
  checkColumns: ['文件', '原因', '原文', '译文'],
  ...{ missing: '未翻译', same: '与原文相同', figures: '数字不一致' },
  tally: (done, all) => `共 ${all} 个文件，已完整翻译 **${done}** 个。`,
  toCheck: (count) => `${count} 处待核对。`,
};

const literal = (text) => text.replace(/[\\`*_[\]<>|~]/g, '\\$&').replace(/\s+/g, ' ');
/** Without the marks that group digits, which differ by language. */
const figuresIn = (text) =>
  text
    .normalize('NFKC')
    .replace(/(?<=\d)[.,'’ ](?=\d{3}\b)/g, '')
    .match(/\d+/g)
    ?.map(Number) ?? [];

function doubtOf(original, translation) {
  if (translation === undefined) return 'missing';
  if (translation === original && original.length > SENTENCE_LENGTH) return 'same';
  const kept = figuresIn(translation);
  return figuresIn(original).every((figure) => kept.includes(figure)) ? undefined : 'figures';
}

function contentOf({ path, layout, isWrapped }, passages) {
  const lines = putTogether(layout, passages);
  if (STAYS_TEXT.test(path)) return lines.join('\n');
  // The text of a PDF or a scan is not Markdown, and no text may name a picture to be placed.
  const plain = (line) =>
    line
      .replace(/[\\`*_[\]<>|~#]/g, '\\$&')
      .trim()
      .replace(/^•\s*/, '- ');
  return isWrapped ? lines.map(plain).join('\n\n') : lines.join('\n').replaceAll('![', '!\\[');
}

export default async function join({ args: { documents, translated, language } }, tools) {
  const words = /\p{Script=Han}/u.test(language) ? CHINESE : ENGLISH;
  const byFile = Map.groupBy(translated, ({ file }) => file);
  const [artifacts, rows, toCheck] = [[], [], []];
  let complete = 0;
  for (const [file, document] of documents.entries()) {
    const { path, passages, notes, error } = document;
    if (error) {
      rows.push([path, '0', error]);
      continue;
    }
    const done = new Map(
      (byFile.get(file) ?? []).flatMap(({ first, translations }) =>
        translations.map(({ number, translation }) => [
          first + number - 1,
          translation
            .replace(/^\[\d+\] /, '')
            .replace(/\s*\n\s*/g, ' ')
            .trim(),
        ]),
      ),
    );
    const doubts = passages.flatMap((original, index) => {
      const doubt = doubtOf(original, done.get(index));
      return doubt ? [[path, words[doubt], original, done.get(index)]] : [];
    });
    toCheck.push(doubts);

    const { dir, name, base, ext } = posix.parse(path);
    const tag = language
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
      .trim()
      .slice(0, 30);
    const named = (stem) => posix.join(words.folder, dir, `${stem} (${tag})${STAYS_TEXT.test(path) ? ext : '.docx'}`);
    const saved = artifacts.some((each) => each.toLowerCase() === named(name).toLowerCase())
      ? named(base)
      : named(name);
    const texts = passages.map((original, index) => done.get(index) ?? `[${words.missing}] ${original}`);
    await tools.write_file({ path: saved, content: contentOf(document, texts) });
    artifacts.push(saved);
    if (done.size === passages.length && !notes.some((note) => note.includes('found no'))) complete++;
    rows.push([
      path,
      `${done.size} / ${passages.length}`,
      [doubts.length > 0 ? words.toCheck(doubts.length) : '', ...notes].join(' '),
    ]);
  }
  if (toCheck.flat().length > 0) {
    await tools.write_file({ path: words.file, content: JSON.stringify([words.checkColumns, ...toCheck.flat()]) });
    artifacts.push(words.file);
  }
  const table = [words.columns, ['-', '-:', '-'], ...rows.map((cells) => cells.map(literal))];
  const lines = table.map((cells) => `| ${cells.join(' | ')} |`);
  return { summary: `${words.tally(complete, documents.length)}\n\n${lines.join('\n')}`, artifacts };
}
