import { readFileSync } from 'node:fs';
import { create, type Font } from 'fontkit';
import { Problem } from '../../../base/problem.ts';
import type { Span } from './blocks.ts';
import { fontFile } from './fonts.ts';

const only = (name: string) => Object.fromEntries(FACES.map((face) => [face, fontFile(name)]));
const FACES = ['normal', 'bold', 'italics', 'bolditalics'];

export const FAMILIES = {
  latin: {
    normal: fontFile('NotoSans-Regular'),
    bold: fontFile('NotoSans-Bold'),
    italics: fontFile('NotoSans-Italic'),
    bolditalics: fontFile('NotoSans-BoldItalic'),
  },
  mono: only('NotoSansMono-Regular'),
  chinese: only('NotoSansSC-Regular'),
  chineseBold: only('NotoSansSC-Bold'),
};
type Family = keyof typeof FAMILIES;

/** Emoji that carry meaning in a table, as the signs that the fonts have. */
const STAND_INS: [RegExp, string][] = [
  [/[✅✔☑]/gu, '✓'],
  [/[❌✖✗✘☒]/gu, '×'],
  [/☐/gu, '□'],
  [/⭐/gu, '★'],
  [/\p{Default_Ignorable_Code_Point}/gu, ''],
];
/** Chinese sets these full width. */
const SHARED_MARKS = /[“”‘’…—]/;

const opened = new Map<Family, Font>();

function covers(family: Family, character: string): boolean {
  const font = opened.get(family) ?? (create(readFileSync(FAMILIES[family].normal as string)) as Font);
  opened.set(family, font);
  return font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0);
}

/** Parts a span where its font must change. What no font has is collected in `missing`. */
export function byFont({ text, code, bold }: Span, missing: Set<string>): { text: string; font: Family }[] {
  const own = code ? 'mono' : 'latin';
  if (/^[\n -~]*$/.test(text)) return [{ text, font: own }];
  const chinese: Family[] = bold ? ['chineseBold', 'chinese'] : ['chinese'];
  const isChinese = /\p{Script=Han}/u.test(text);
  const runs: { text: string; font: Family }[] = [];
  for (const character of STAND_INS.reduce((all, [emoji, sign]) => all.replace(emoji, sign), text.normalize())) {
    const order: Family[] = isChinese && SHARED_MARKS.test(character) ? chinese : [own, 'latin', ...chinese];
    const font = /[\t\n]/.test(character) ? own : order.find((family) => covers(family, character));
    const last = runs.at(-1);
    if (!font) missing.add(character);
    else if (last?.font === font) last.text += character;
    else runs.push({ text: character, font });
  }
  return runs;
}

/** Letters that are lost change what a document says, so only signs may be left out. */
export function noteMissing(missing: Set<string>): string[] {
  const letters = [...missing].filter((character) => /[\p{L}\p{N}]/u.test(character));
  if (letters.length) {
    const cause = `A PDF is written in Latin, Greek, Cyrillic and Chinese letters, and cannot show ${letters.slice(0, 8).join(' ')}.`;
    throw new Problem('no-font', `${cause} Write a .docx file instead.`);
  }
  return missing.size ? [`These signs have no font, and were left out: ${[...missing].slice(0, 20).join(' ')}`] : [];
}
