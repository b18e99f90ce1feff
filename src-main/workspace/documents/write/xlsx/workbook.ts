import type { Element } from '@xmldom/xmldom';
import { Problem } from '../../../../base/problem.ts';
import { all, escapeXml, insert, Package, RELATIONS } from '../package.ts';
import { type Cell, MAIN, Sheet, textIn } from './sheet.ts';
import { PLAIN_STYLES, Styles } from './styles.ts';

const TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
const BEFORE_CALCULATION = ['sheets', 'functionGroups', 'externalReferences', 'definedNames'];

export const isSameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

function emptyPackage(): Package {
  const files = new Package();
  const markup = `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets/></workbook>`;
  files.relate('', 'officeDocument', files.add('xl/workbook.xml', `${TYPE}.sheet.main+xml`, markup));
  return files;
}

/** A workbook that is changed where it lies, so that all it holds and this code does not know of stays. */
export class Workbook {
  readonly files: Package;
  readonly part: string;
  readonly root: Element;
  readonly styles: Styles;
  readonly #sheets = new Map<string, Sheet>();
  #strings: string[] | undefined;

  constructor(name: string, bytes?: Uint8Array) {
    const files = (this.files = bytes ? Package.open(bytes, name) : emptyPackage());
    this.part = files.relations('', 'officeDocument')[0]?.target ?? 'xl/workbook.xml';
    this.root = files.xml(this.part);
    if (this.root.namespaceURI !== MAIN)
      throw new Problem('damaged-file', `${name} is not an ordinary Excel workbook. Save it again as .xlsx in Excel.`);
    let styles = files.relations(this.part, 'styles')[0]?.target;
    if (!styles) {
      styles = files.add(
        'xl/styles.xml',
        `${TYPE}.styles+xml`,
        `<styleSheet xmlns="${MAIN}">${PLAIN_STYLES}</styleSheet>`,
      );
      files.relate(this.part, 'styles', styles);
    }
    this.styles = new Styles(files.xml(styles));
  }

  /** Days to take from a date, in a workbook that counts from 1904. */
  get dateOffset(): number {
    return /^(1|true)$/.test(all(this.root, 'workbookPr')[0]?.getAttribute('date1904') ?? '') ? 1462 : 0;
  }

  get worksheets(): { name: string; part: string; hidden: boolean }[] {
    const relations = this.files.relations(this.part, 'worksheet');
    return all(this.root, 'sheet').flatMap((sheet) => {
      const part = relations.find(({ id }) => id === sheet.getAttributeNS(RELATIONS, 'id'))?.target;
      const hidden = /hidden/i.test(sheet.getAttribute('state') ?? '');
      return part ? [{ name: sheet.getAttribute('name') ?? '', part, hidden }] : [];
    });
  }

  sheet(name: string): Sheet | undefined {
    const key = name.toLowerCase();
    const found = this.#sheets.has(key) ? undefined : this.worksheets.find((sheet) => isSameName(sheet.name, name));
    if (found) this.#sheets.set(key, new Sheet(found.name, found.part, this.files.text(found.part)));
    return this.#sheets.get(key);
  }

  /** The sheets that are being changed, and the others that may refer to them. */
  sheetsWithFormulas(): Sheet[] {
    for (const { name, part } of this.worksheets) {
      if (!this.#sheets.has(name.toLowerCase()) && /<(\w+:)?f(ormula\d?)?[\s>]/.test(this.files.text(part)))
        this.sheet(name);
    }
    return [...this.#sheets.values()];
  }

  /** Puts a sheet with no cells in place of the one of that name, or after the others. */
  putSheet(name: string, inside: string): Sheet {
    const known = this.worksheets.find((sheet) => isSameName(sheet.name, name));
    const part = known?.part ?? this.files.add('xl/worksheets/sheet#.xml', `${TYPE}.worksheet+xml`, '');
    if (!known) {
      const number = Math.max(0, ...all(this.root, 'sheet').map((sheet) => Number(sheet.getAttribute('sheetId')))) + 1;
      const id = this.files.relate(this.part, 'worksheet', part);
      insert(
        all(this.root, 'sheets')[0] as Element,
        `<sheet name="${escapeXml(name)}" sheetId="${number}" r:id="${id}"/>`,
      );
    }
    const markup = `<worksheet xmlns="${MAIN}" xmlns:r="${RELATIONS}">${inside}</worksheet>`;
    const sheet = new Sheet(known?.name ?? name, part, markup);
    this.#sheets.set(name.toLowerCase(), sheet);
    return sheet;
  }

  textOf(cell: Cell | undefined): string {
    const text = textIn(cell?.value ?? '');
    if (cell?.type !== 's') return text;
    this.#strings ??= this.files
      .relations(this.part, 'sharedStrings')
      .flatMap(({ target }) => this.files.text(target).match(/<(?:\w+:)?si\b(?:\s*\/>|.*?<\/(?:\w+:)?si>)/gs) ?? []);
    return textIn(this.#strings[Number(text)] ?? '');
  }

  save(): Uint8Array {
    for (const sheet of this.#sheets.values()) this.files.put(sheet.part, sheet.markup());
    // Excel builds this list of formula cells again, and calls a file damaged if it is out of date.
    for (const chain of this.files.relations(this.part, 'calcChain')) this.files.remove(chain);
    const before = [...this.root.children].findLast(({ localName }) => BEFORE_CALCULATION.includes(localName ?? ''));
    const calculation = all(this.root, 'calcPr')[0] ?? insert(this.root, '<calcPr/>', before?.nextSibling as Element);
    calculation.setAttribute('fullCalcOnLoad', '1');
    return this.files.save();
  }
}
