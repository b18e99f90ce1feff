import { posix } from 'node:path';
import type { Element } from '@xmldom/xmldom';
import { Problem } from '../../../base/problem.ts';
import type { Outline } from './blocks.ts';
import { writeDocx } from './docx.ts';
import type { Picture, Room } from './look.ts';
import { adopt, all, drop, Package, RELATIONS } from './package.ts';

const WORD = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
const TYPE = 'application/vnd.openxmlformats-officedocument.wordprocessingml';

const get = (element: Element | undefined, name: string) => element?.getAttributeNS(WORD, name) ?? '';
const set = (element: Element, name: string, value: string | number) =>
  element.setAttributeNS(WORD, `w:${name}`, String(value));
const highest = (values: (string | null)[]) => values.reduce((most, value) => Math.max(most, Number(value) || 0), 0);

class WordFile {
  readonly files: Package;
  readonly part: string;
  readonly body: Element;

  constructor(bytes: Uint8Array, name: string) {
    this.files = Package.open(bytes, name);
    this.part = this.files.relations('', 'officeDocument')[0]?.target ?? 'word/document.xml';
    const [body] = this.files.xml(this.part).getElementsByTagNameNS(WORD, 'body');
    if (!body) throw new Problem('damaged-file', `${name} is not an ordinary Word document. Save it again as .docx.`);
    this.body = body;
  }

  /** The last section's page set-up, which has to stay last. */
  get section(): Element | undefined {
    return [...this.body.children].findLast(({ localName }) => localName === 'sectPr');
  }

  get room(): Room | undefined {
    const [size, margin] = ['pgSz', 'pgMar'].map((name) => this.section && all(this.section, name)[0]);
    const inside = (side: string, ...margins: string[]) =>
      margins.reduce((length, name) => length - Number(get(margin, name)), Number(get(size, side))) / 20;
    const room = { width: inside('w', 'left', 'right'), height: inside('h', 'top', 'bottom') };
    return room.width > 0 && room.height > 0 ? room : undefined;
  }

  /** Made if the document has none. */
  list(kind: 'styles' | 'numbering'): Element {
    let part = this.files.relations(this.part, kind)[0]?.target;
    if (!part) {
      part = this.files.add(`word/${kind}.xml`, `${TYPE}.${kind}+xml`, `<w:${kind} xmlns:w="${WORD}"/>`);
      this.files.relate(this.part, kind, part);
    }
    return this.files.xml(part);
  }
}

/** The document's own styles win. They are matched by name, since Word translates their ids. */
function mergeStyles(into: WordFile, from: WordFile): void {
  const nameOf = (style: Element) => get(all(style, 'name')[0], 'val').toLowerCase();
  const list = into.list('styles');
  const own = new Map(all(list, 'style').map((style) => [nameOf(style), get(style, 'styleId')]));
  const offered = new Map(all(from.list('styles'), 'style').map((style) => [get(style, 'styleId'), style]));
  const translate = (use: Element) => {
    const style = offered.get(get(use, 'val'));
    if (!style) return;
    if (!own.has(nameOf(style))) {
      const id = get(style, 'styleId');
      own.set(nameOf(style), [...own.values()].includes(id) ? `${id}Added` : id);
      const copy = adopt(list, style);
      set(copy, 'styleId', own.get(nameOf(style)) as string);
      [...all(copy, 'basedOn'), ...all(copy, 'next')].forEach(translate);
    }
    set(use, 'val', own.get(nameOf(style)) as string);
  };
  [...all(from.body, 'pStyle'), ...all(from.body, 'rStyle')].forEach(translate);
}

function mergeNumbering(into: WordFile, from: WordFile): void {
  const uses = all(from.body, 'numId');
  if (uses.length === 0) return;
  const [list, offered] = [into.list('numbering'), from.list('numbering')];
  const offset =
    1 + highest(['abstractNum', 'num'].flatMap((name) => all(list, name).map((one) => get(one, `${name}Id`))));
  const raise = (element: Element, name: string) => set(element, name, Number(get(element, name)) + offset);
  // All definitions come before all lists.
  const [end = null] = all(list, 'numIdMacAtCleanup');
  const [firstList = end] = all(list, 'num');
  for (const definition of all(offered, 'abstractNum')) {
    // Word's newer attributes belong to namespaces that this document may not declare.
    for (const attribute of [...definition.attributes].filter(({ namespaceURI }) => namespaceURI !== WORD))
      definition.removeAttributeNode(attribute);
    raise(adopt(list, definition, firstList), 'abstractNumId');
  }
  for (const numbered of all(offered, 'num')) {
    const copy = adopt(list, numbered, end);
    raise(copy, 'numId');
    for (const definition of all(copy, 'abstractNumId')) raise(definition, 'val');
  }
  for (const use of uses) raise(use, 'val');
}

function mergeLinksAndPictures(into: WordFile, from: WordFile): void {
  const relations = new Map(from.files.relations(from.part).map((relation) => [relation.id, relation.target]));
  const relink = (element: Element, name: string, relate: (target: string) => string) =>
    element.setAttributeNS(
      RELATIONS,
      `r:${name}`,
      relate(relations.get(element.getAttributeNS(RELATIONS, name) ?? '') ?? ''),
    );
  for (const link of all(from.body, 'hyperlink'))
    relink(link, 'id', (address) => into.files.relate(into.part, 'hyperlink', address, true));
  for (const picture of all(from.body, 'blip')) {
    relink(picture, 'embed', (part) => {
      const extension = posix.extname(part);
      const type = extension === '.png' ? 'image/png' : 'image/jpeg';
      return into.files.relate(
        into.part,
        'image',
        into.files.add(`word/media/image#${extension}`, type, from.files.bytes(part)),
      );
    });
  }
  let id = highest(all(into.body, 'docPr').map((drawing) => drawing.getAttribute('id')));
  for (const drawing of all(from.body, 'docPr')) drawing.setAttribute('id', String(++id));
}

/** Adds to the end of a Word document, in its own styles. Nothing that it holds is rewritten. */
export async function appendDocx(
  old: Uint8Array,
  name: string,
  outline: Outline,
  pictures: Map<string, Picture>,
): Promise<Uint8Array> {
  const into = new WordFile(old, name);
  const from = new WordFile(await writeDocx(outline, pictures, into.room), name);
  if (from.section) drop(from.section);
  mergeStyles(into, from);
  mergeNumbering(into, from);
  mergeLinksAndPictures(into, from);
  const { section } = into;
  for (const block of [...from.body.children]) adopt(into.body, block, section);
  return into.files.save();
}
