import { basename, matchesGlob } from 'node:path';
import { fold } from '../../library/values.ts';

const NUMBER = /(?<![\d.,])(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?(?![.,]?\d)/g;
/** Scripts that put spaces between words. */
const LETTER = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]`;

/** Without case, Markdown's marks or spacing, and with each number written one way. */
export const plainly = (text: string): string =>
  fold(text)
    .replace(/[*`]|\\(?=\p{P})/gu, '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replaceAll('−', '-')
    .replace(NUMBER, (_, whole: string, decimals: string = '') =>
      [whole.replaceAll(',', ''), decimals.replace(/(?<!0)0+$/, '')].filter(Boolean).join('.'),
    )
    .replace(/\s+/g, ' ')
    .trim();

/** Whole words and whole numbers only: 42 is not in 142, 42.5 or -42, and 1234.5 is in $1,234.50. */
export function says(text: string, wanted: string): boolean {
  const plain = plainly(wanted);
  if (!plain) return text.includes(wanted);
  const edge = (letter: string, ofNumber: string, ofWord: string) =>
    /\d/.test(letter) ? ofNumber : new RegExp(LETTER, 'u').test(letter) ? ofWord : '';
  const before = edge(plain.at(0) ?? '', String.raw`(?<!\d[.,]?|(?<![\p{L}\d])-\p{Sc}?)`, `(?<!${LETTER})`);
  const after = edge(plain.at(-1) ?? '', String.raw`(?![.,]?\d)`, `(?!${LETTER})`);
  return new RegExp(before + plain.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&') + after, 'u').test(plainly(text));
}

/** Without a slash, a name fits in any folder. A folder's name fits all that is in it, and `*` any letters. */
export function isNamed(path: string, wanted: string): boolean {
  const [file, pattern] = [fold(path), fold(wanted.replaceAll('\\', '/').replace(/^\.\/|\/$/g, ''))];
  const name = pattern.includes('/') ? file : basename(file);
  return name === pattern || file.startsWith(`${pattern}/`) || (pattern.includes('*') && matchesGlob(name, pattern));
}

/** What a skill is called, whichever folder this version of it lies in. */
export const shortName = (ref: string): string =>
  ref
    .replace(/([\\/](entry|skill|workflow))?\.(md|ts|m?js|ya?ml)$/i, '')
    .split(/[\\/#]/)
    .at(-1) ?? ref;
