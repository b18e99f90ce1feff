import type { Element } from '@xmldom/xmldom';
import { all } from '../package.ts';
import { boundsOf, mapReferences, type Reference } from './references.ts';
import type { Sheet } from './sheet.ts';
import { isSameName, type Workbook } from './workbook.ts';

/** A table on a sheet, by its header row, its last row of data and its columns. */
export interface Block {
  header: number;
  end: number;
  first: number;
  last: number;
}

export interface Growth extends Block {
  /** Rows of data that come after `end`. */
  added: number;
  /** As many, or none where empty rows are filled. */
  inserted: number;
}

/** `covering` is for formats and rules, which reach the new rows if they reached the last; `running` is a row's own sum. */
type Use = 'place' | 'covering' | 'formula' | 'running';

function adjust(reference: Reference, use: Use, { header, end, first, last, added, inserted }: Growth): void {
  const { from, to } = reference;
  const { top, bottom, left, right } = boundsOf(reference);
  for (const corner of [from, to]) if (corner?.row !== undefined && corner.row > end) corner.row += inserted;
  if (use === 'place' || from.row === undefined || right < first || left > last) return;
  // A range over a template's empty rows still starts under the header.
  if (to && end === header && top === header + 1) from.row = top;
  if (bottom < end || (inserted ? bottom > end : bottom >= end + added) || (top > end && !inserted && end > header))
    return;
  const spansAll = to && top <= header + 1 && bottom > header && (use !== 'running' || to.fixedRow);
  if (use === 'covering' ? bottom > header && top <= bottom : spansAll)
    reference.to = { ...(to ?? from), row: end + added };
}

/** Makes room in a table, as Excel's Insert does, and stretches whatever spanned its rows over the new ones too. */
export function growTable(book: Workbook, sheet: Sheet, growth: Growth): void {
  const { header, end, first, last, added, inserted } = growth;
  const moved = (text: string, use: Use, isHere: boolean) =>
    mapReferences(text, (reference) => {
      if (reference.sheet ? isSameName(reference.sheet, sheet.name) : isHere) adjust(reference, use, growth);
      return undefined;
    });
  const inTexts = (root: Element, names: string[], use: Use, isHere: boolean) => {
    for (const element of names.flatMap((name) => all(root, name)))
      if (!element.children.length) element.textContent = moved(element.textContent ?? '', use, isHere);
  };
  const inAttributes = (elements: Element[], name: string, use: Use) => {
    for (const element of elements.filter((one) => one.hasAttribute(name)))
      element.setAttribute(name, moved(element.getAttribute(name) ?? '', use, true));
  };

  for (const other of book.sheetsWithFormulas()) {
    const isHere = other === sheet;
    other.eachCell((cell, row, column) => {
      if (!cell.formula) return;
      const isInside = isHere && row > header && row <= end && column >= first && column <= last;
      cell.formula = moved(cell.formula, isInside ? 'running' : 'formula', isHere);
      if (isHere)
        cell.formulaAttributes &&= cell.formulaAttributes.replace(/(?<=ref=")[^"]+/, (area) =>
          moved(area, 'place', true),
        );
    });
    inTexts(other.frame, ['formula', 'formula1', 'formula2', 'f'], 'running', isHere);
  }
  inTexts(book.root, ['definedName'], 'formula', false);

  const here = (...names: string[]) => names.flatMap((name) => all(sheet.frame, name));
  inAttributes(here('mergeCell', 'hyperlink'), 'ref', 'place');
  inAttributes(here('autoFilter', 'sortState', 'sortCondition'), 'ref', 'formula');
  inAttributes(here('conditionalFormatting', 'dataValidation', 'ignoredError', 'protectedRange'), 'sqref', 'covering');
  inTexts(sheet.frame, ['sqref'], 'covering', true);
  for (const size of here('dimension')) {
    const bottom = Math.max(sheet.rows.length - 1 + inserted, end + added);
    size.setAttribute('ref', (size.getAttribute('ref') ?? 'A1').replace(/(:[A-Z]+)\d+$/, `$1${bottom}`));
  }
  for (const pageBreak of here('rowBreaks').flatMap((list) => all(list, 'brk'))) {
    const row = Number(pageBreak.getAttribute('id'));
    if (row >= end) pageBreak.setAttribute('id', String(row + inserted));
  }

  const { files } = book;
  // Drawings count their rows from 0.
  const lowered = (row: string) => String(Number(row) >= end ? Number(row) + inserted : row);
  for (const { kind, target } of files.relations(sheet.part)) {
    if (kind === 'table') {
      const table = files.xml(target);
      inAttributes([table, ...all(table, 'autoFilter'), ...all(table, 'sortState')], 'ref', 'covering');
      inTexts(table, ['totalsRowFormula'], 'formula', true);
    } else if (kind === 'comments' || kind === 'threadedComment' || kind === 'pivotTable') {
      inAttributes(all(files.xml(target), '*'), 'ref', 'place');
    } else if (kind === 'drawing' && inserted) {
      for (const anchor of files.xml(target).children) {
        const rows = all(anchor, 'row');
        if (Number(rows[0]?.textContent) >= end)
          for (const row of rows) row.textContent = lowered(row.textContent ?? '');
      }
    } else if (kind === 'vmlDrawing' && inserted)
      files.put(target, files.text(target).replace(/(?<=:Row>)\d+/g, lowered));
  }
  for (const part of files.names) {
    if (/\/charts\/chart[^/]*\.xml$/.test(part)) inTexts(files.xml(part), ['f'], 'formula', false);
    if (!/\/pivotCacheDefinition[^/]*\.xml$/.test(part)) continue;
    const sources = all(files.xml(part), 'worksheetSource');
    inAttributes(
      sources.filter((source) => isSameName(source.getAttribute('sheet') ?? '', sheet.name)),
      'ref',
      'formula',
    );
    files.xml(part).setAttribute('refreshOnLoad', '1');
  }

  if (inserted) sheet.rows = sheet.rows.slice(0, end + 1).concat(new Array(inserted), sheet.rows.slice(end + 1));
}
