import { posix } from 'node:path';
import { DOMParser, type Document, type Element, onErrorStopParsing, XMLSerializer } from '@xmldom/xmldom';
import { unzipSync, zipSync } from 'fflate';
import { Problem } from '../../../base/problem.ts';

const UNPACKED_BYTES = 500 * 2 ** 20;
const TYPES = '[Content_Types].xml';
export const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
export const escapeXml = (text: string): string => text.replace(/[&<>"]/g, (mark) => ESCAPES[mark] ?? mark);

export const parseXml = (text: string): Element =>
  new DOMParser({ onError: onErrorStopParsing }).parseFromString(text.replace(/^\uFEFF/, ''), 'text/xml')
    .documentElement as Element;

export const serialize = (root: Element): string =>
  new XMLSerializer().serializeToString(root.ownerDocument as Document);

export const all = (root: Element, name: string): Element[] => [...root.getElementsByTagNameNS('*', name)];

/** Adds markup in the parent's own namespace. */
export function insert(parent: Element, markup: string, before: Element | null = null): Element {
  const wrapped = parseXml(`<x xmlns="${parent.namespaceURI}" xmlns:r="${RELATIONS}">${markup}</x>`);
  return adopt(parent, wrapped.firstChild as Element, before);
}

export const adopt = (parent: Element, foreign: Element, before: Element | null = null): Element =>
  parent.insertBefore((parent.ownerDocument as Document).importNode(foreign, true), before) as Element;

export const drop = (element: Element): void => void element.parentNode?.removeChild(element);

export interface Relation {
  id: string;
  /** The last word of its type, such as `worksheet`. */
  kind: string;
  /** A part's name, or an outside address. */
  target: string;
  element: Element;
}

const relationsPart = (part: string) => posix.join(posix.dirname(part), '_rels', `${posix.basename(part)}.rels`);

/** An Office file as its parts. Those that nobody asks for are saved byte for byte. */
export class Package {
  readonly #parts: Record<string, Uint8Array>;
  readonly #parsed = new Map<string, Element>();

  constructor(parts: Record<string, Uint8Array> = {}) {
    this.#parts = parts;
  }

  static open(bytes: Uint8Array, name: string): Package {
    let size = 0;
    let parts: Record<string, Uint8Array> = {};
    try {
      parts = unzipSync(bytes, { filter: ({ originalSize }) => (size += originalSize) <= UNPACKED_BYTES });
    } catch {
      // Explained below.
    }
    if (size > UNPACKED_BYTES)
      throw new Problem('too-large', `${name} holds over 500 MB, which is too much to change. Write a new file.`);
    if (parts[TYPES]) return new Package(parts);
    throw new Problem(
      'damaged-file',
      `${name} is damaged or locked with a password, so it was left as it is. Write to a file with another name.`,
    );
  }

  get names(): string[] {
    return Object.keys(this.#parts);
  }

  bytes(part: string): Uint8Array {
    const bytes = this.#parts[part];
    if (!bytes) throw new Problem('damaged-file', `The file is damaged (it lacks ${part}), so it was left as it is.`);
    return bytes;
  }

  text(part: string): string {
    return new TextDecoder().decode(this.bytes(part));
  }

  /** Changes to the element are saved. */
  xml(part: string): Element {
    const root = this.#parsed.get(part) ?? parseXml(this.text(part));
    this.#parsed.set(part, root);
    return root;
  }

  put(part: string, content: string | Uint8Array): void {
    this.#parsed.delete(part);
    this.#parts[part] = typeof content === 'string' ? Buffer.from(content) : content;
  }

  /** The package itself is the part with no name. */
  relations(part: string, kind?: string): Relation[] {
    if (!this.#parts[relationsPart(part)]) return [];
    const found = all(this.xml(relationsPart(part)), 'Relationship').map((element) => {
      const target = element.getAttribute('Target') ?? '';
      const isOutside = element.getAttribute('TargetMode') === 'External';
      return {
        id: element.getAttribute('Id') ?? '',
        kind: posix.basename(element.getAttribute('Type') ?? ''),
        target: isOutside ? target : posix.resolve('/', posix.dirname(part), target).slice(1),
        element,
      };
    });
    return found.filter((relation) => !kind || relation.kind === kind);
  }

  /** Returns the relation's id. */
  relate(from: string, kind: string, target: string, outside = false): string {
    const list = this.#list(relationsPart(from), 'Relationships', 'relationships');
    const taken = new Set(all(list, 'Relationship').map((element) => element.getAttribute('Id')));
    let number = taken.size + 1;
    while (taken.has(`rId${number}`)) number++;
    const place = outside ? target : posix.relative(posix.resolve('/', posix.dirname(from)), `/${target}`);
    const mode = outside ? ' TargetMode="External"' : '';
    insert(list, `<Relationship Id="rId${number}" Type="${RELATIONS}/${kind}" Target="${escapeXml(place)}"${mode}/>`);
    return `rId${number}`;
  }

  /** Adds a part. A `#` in its name becomes the first free number. */
  add(pattern: string, type: string, content: string | Uint8Array): string {
    let number = 1;
    while (pattern.includes('#') && this.#parts[pattern.replace('#', String(number))]) number++;
    const part = pattern.replace('#', String(number));
    insert(this.#list(TYPES, 'Types', 'content-types'), `<Override PartName="/${part}" ContentType="${type}"/>`);
    this.put(part, content);
    return part;
  }

  /** Removes a relation, and the part that it leads to. */
  remove({ target, element }: Relation): void {
    drop(element);
    for (const part of [target, relationsPart(target)]) {
      Reflect.deleteProperty(this.#parts, part);
      this.#parsed.delete(part);
    }
    all(this.xml(TYPES), 'Override')
      .filter((type) => type.getAttribute('PartName') === `/${target}`)
      .forEach(drop);
  }

  save(): Uint8Array {
    for (const [part, root] of this.#parsed) this.#parts[part] = Buffer.from(serialize(root));
    return zipSync({ [TYPES]: this.bytes(TYPES), ...this.#parts }, { level: 3 });
  }

  #list(part: string, root: string, namespace: string): Element {
    if (!this.#parts[part]) {
      const type = 'application/vnd.openxmlformats-package.relationships+xml';
      const first = part === TYPES ? `<Default Extension="rels" ContentType="${type}"/>` : '';
      this.put(part, `<${root} xmlns="http://schemas.openxmlformats.org/package/2006/${namespace}">${first}</${root}>`);
    }
    return this.xml(part);
  }
}
