import type { Element } from '@xmldom/xmldom';
import { adopt, all, escapeXml, insert } from '../package.ts';

export const PLAIN_STYLES = `<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>`;

const HEADER_FONT = '<font><b/><sz val="11"/><name val="Calibri"/></font>';
const HEADER_FILL = '<fill><patternFill patternType="solid"><fgColor rgb="FFEDEDF7"/></patternFill></fill>';
const TEXT_FORMAT = 49;
const FIRST_CUSTOM_FORMAT = 164;

interface Look {
  format?: string;
  header?: boolean;
  right?: boolean;
  wrap?: boolean;
  /** Keeps text clear of a figure in the cell before it. */
  indent?: boolean;
}

/** A workbook's cell styles, to which it only ever adds. */
export class Styles {
  readonly #root: Element;
  readonly #derived = new Map<string, number>();
  readonly #kinds = new Map<number, 'general' | 'text' | 'date' | 'time' | 'number'>();

  constructor(root: Element) {
    this.#root = root;
  }

  /** What a style's number format is for. */
  kindOf(style: number) {
    let kind = this.#kinds.get(style);
    if (kind) return kind;
    const id = Number(this.#style(style).getAttribute('numFmtId'));
    const code = this.#formats()
      .find((format) => Number(format.getAttribute('numFmtId')) === id)
      ?.getAttribute('formatCode');
    const isBuiltInDate = (id >= 14 && id <= 17) || id === 22 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
    if (id === 0 || code?.toLowerCase() === 'general') kind = 'general';
    else if (id === TEXT_FORMAT || code === '@') kind = 'text';
    else if (code ? /[dy]/i.test(code.replace(/"[^"]*"|\[[^\]]*\]|\\./g, '')) : isBuiltInDate) kind = 'date';
    else kind = (code ? /h\]?:m/i.test(code) : (id >= 18 && id <= 21) || id === 46) ? 'time' : 'number';
    this.#kinds.set(style, kind);
    return kind;
  }

  /** The style that is `base` with these changes. */
  derive(base: number, { format, header, right, wrap, indent }: Look): number {
    if (!format && !header && !right && !wrap && !indent) return base;
    const key = `${base} ${format} ${header} ${right} ${wrap} ${indent}`;
    const known = this.#derived.get(key);
    if (known !== undefined) return known;

    const style = this.#style(base).cloneNode(true) as Element;
    const set = (name: string, flag: string, value: number) => {
      style.setAttribute(name, String(value));
      style.setAttribute(flag, '1');
    };
    if (format) set('numFmtId', 'applyNumberFormat', this.#formatId(format));
    if (header) {
      set('fontId', 'applyFont', this.#add('fonts', insert(this.#list('fonts'), HEADER_FONT)));
      set('fillId', 'applyFill', this.#add('fills', insert(this.#list('fills'), HEADER_FILL)));
    }
    if (right || wrap || indent) {
      const alignment = all(style, 'alignment')[0] ?? insert(style, '<alignment/>', style.firstChild as Element);
      if (right) alignment.setAttribute('horizontal', 'right');
      if (indent) {
        alignment.setAttribute('horizontal', 'left');
        alignment.setAttribute('indent', '1');
      }
      if (wrap) alignment.setAttribute('wrapText', '1');
      style.setAttribute('applyAlignment', '1');
    }
    const index = this.#add('cellXfs', adopt(this.#list('cellXfs'), style));
    this.#derived.set(key, index);
    return index;
  }

  #list(name: string): Element {
    return all(this.#root, name)[0] ?? insert(this.#root, `<${name}/>`, this.#root.firstChild as Element);
  }

  #style(index: number): Element {
    const styles = all(this.#list('cellXfs'), 'xf');
    return styles[index] ?? (styles[0] as Element);
  }

  #formats(): Element[] {
    return all(this.#root, 'numFmts').flatMap((list) => all(list, 'numFmt'));
  }

  /** The index of an item just put into a list, or of its earlier twin, so that many writes do not pile styles up. */
  #add(name: string, item: Element): number {
    const list = this.#list(name);
    const items = [...list.children];
    const index = items.findIndex((other) => other.toString() === item.toString());
    if (items[index] !== item) list.removeChild(item);
    list.setAttribute('count', String(list.children.length));
    return index;
  }

  #formatId(code: string): number {
    if (code === '@') return TEXT_FORMAT;
    const known = this.#formats().find((format) => format.getAttribute('formatCode') === code);
    if (known) return Number(known.getAttribute('numFmtId'));
    const ids = all(this.#root, 'numFmt').map((format) => Number(format.getAttribute('numFmtId')) + 1);
    const id = Math.max(FIRST_CUSTOM_FORMAT, ...ids);
    this.#add('numFmts', insert(this.#list('numFmts'), `<numFmt numFmtId="${id}" formatCode="${escapeXml(code)}"/>`));
    return id;
  }
}
