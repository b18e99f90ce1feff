import { strToU8, zipSync } from 'fflate';
import { DomUtils } from 'htmlparser2';
import mammoth from 'mammoth';
import { htmlToMarkdown } from './html.ts';
import { numberer } from './numbering.ts';
import { all, OfficePackage, textOf } from './package.ts';

const NUMBERING = 'word/numbering.xml';

/** The document with its paragraphs' numbers typed in. Mammoth would drop those of headings, and count lists afresh. */
function withNumbers(word: OfficePackage): Buffer {
  const body = word.names.find((name) => /^word\/document\d*\.xml$/.test(name)) ?? '';
  const labelOf = numberer(word.xml(NUMBERING), word.xml('word/styles.xml'));
  const source = word.text(body);
  let [numbered, copied] = ['', 0];
  for (const properties of word.parts[NUMBERING] ? all(word.xml(body), 'w:pPr') : []) {
    // Tracked changes keep former properties, and deleted paragraphs, in the file.
    const isCurrent = (properties.parent as { name?: string } | null)?.name === 'w:p' && !all(properties, 'w:del')[0];
    all(properties, 'w:pPrChange').forEach(DomUtils.removeElement);
    const label = isCurrent && labelOf(properties).replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`);
    if (!label) continue;
    const end = Number(properties.endIndex) + 1;
    numbered += `${source.slice(copied, end)}<w:r><w:t xml:space="preserve">${label} </w:t></w:r>`;
    copied = end;
  }
  const { [NUMBERING]: dropped, ...parts } = word.parts;
  return Buffer.from(zipSync({ ...parts, [body]: strToU8(numbered + source.slice(copied)) }, { level: 0 }));
}

export async function readWord(bytes: Buffer): Promise<string[]> {
  const word = new OfficePackage(bytes);
  const { value } = await mammoth.convertToHtml(
    { buffer: withNumbers(word) },
    {
      styleMap: ['comment-reference => sup', "p[style-name='Title'] => h1:fresh"],
      convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
    },
  );
  const margins = word.names
    .filter((name) => /^word\/(header|footer)\d*\.xml$/.test(name))
    .flatMap((name) => all(word.xml(name), 'w:p').map((line) => all(line, 'w:t').map(textOf).join('').trim()))
    .filter((line) => /\p{L}/u.test(line));
  return [
    htmlToMarkdown(value),
    ...(margins.length > 0 ? [`[Headers and footers]\n${[...new Set(margins)].join('\n')}`] : []),
  ];
}
