import { posix } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { DomUtils, parseDocument } from 'htmlparser2';

export type XmlElement = ReturnType<typeof DomUtils.getElementsByTagName>[number];
export type XmlParent = Pick<XmlElement, 'children'>;

export const all = (parent: XmlParent | undefined, tag: string): XmlElement[] =>
  DomUtils.getElementsByTagName(tag, parent?.children ?? []);

export const textOf = (element: XmlElement): string => DomUtils.textContent(element);

/** The XML parts of a Word or PowerPoint file. */
export class OfficePackage {
  readonly parts: Record<string, Uint8Array>;

  constructor(bytes: Uint8Array) {
    this.parts = unzipSync(bytes, { filter: ({ name }) => /\.(xml|rels)$/.test(name) });
  }

  get names(): string[] {
    return Object.keys(this.parts);
  }

  text(name: string): string {
    return strFromU8(this.parts[name] ?? new Uint8Array());
  }

  xml(name: string): XmlParent {
    return parseDocument(this.text(name), { xmlMode: true, withEndIndices: true });
  }

  /** The parts that one part refers to, by the ids that it uses. */
  links(name: string): Map<string | undefined, string> {
    const { dir, base } = posix.parse(name);
    const links = all(this.xml(`${dir}/_rels/${base}.rels`), 'Relationship');
    return new Map(links.map(({ attribs }) => [attribs.Id, posix.resolve('/', dir, attribs.Target ?? '').slice(1)]));
  }
}
