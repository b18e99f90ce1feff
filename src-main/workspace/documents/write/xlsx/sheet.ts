import type { Element } from '@xmldom/xmldom';
import { Problem } from '../../../../base/problem.ts';
import { escapeXml, parseXml, serialize } from '../package.ts';
import type { Typed } from '../values.ts';
import { columnIndex, columnName, copied } from './references.ts';

export const MAIN = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';
const LONGEST_TEXT = 32_767;

export interface Cell {
  style: number;
  /** The file's own letter for the kind of value. */
  type?: string;
  /** The `<v>` or `<is>` element. */
  value: string;
  formula?: string;
  formulaAttributes?: string;
  /** Those that mean nothing here. */
  attributes?: string;
}

export interface Row {
  attributes: string;
  /** By column, with holes. */
  cells: (Cell | undefined)[];
}

const attribute = (attributes: string, name: string) =>
  attributes.includes(`${name}=`) ? new RegExp(`\\s${name}=["']([^"']*)`).exec(attributes)?.[1] : undefined;

export const unescapeXml = (text: string): string =>
  text.includes('&') ? (parseXml(`<x>${text}</x>`).textContent ?? '') : text;

/** The text of a string item, without its pronunciation guide. */
export const textIn = (markup: string): string =>
  unescapeXml(markup.replace(/<(\w+:)?rPh\b.*?<\/(\w+:)?rPh>/gs, '').replace(/<[^>]*>/g, ''));

export function cellOf(entry: Typed, style: number): Cell {
  if (entry.type === 'empty') return { style, value: '' };
  if (entry.type === 'formula') return { style, value: '', formula: entry.source };
  if (entry.type === 'boolean') return { style, type: 'b', value: `<v>${Number(entry.value)}</v>` };
  if (entry.type !== 'text') return { style, value: `<v>${entry.value}</v>` };
  if (entry.text.length > LONGEST_TEXT) {
    const start = entry.text.slice(0, 30);
    throw new Problem('too-long', `A cell holds at most 32,767 characters. Shorten “${start}…”, or write a .csv file.`);
  }
  // Characters that XML cannot hold are written as _x0007_, and so is the start of text that already looks like that.
  const text = entry.text
    .toWellFormed()
    .replace(
      /[^\t\n\x20-\ufffd]|_(?=x[\dA-Fa-f]{4}_)/g,
      (mark) => `_x${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
    );
  const space = /^\s|\s$|\n/.test(text) ? ' xml:space="preserve"' : '';
  return { style, type: 'inlineStr', value: `<is><t${space}>${escapeXml(text)}</t></is>` };
}

function cellMarkup({ style, type, value, formula, formulaAttributes = '', attributes = '' }: Cell, place: string) {
  const source = formula === undefined ? '' : `<f${formulaAttributes}>${escapeXml(formula)}</f>`;
  return `<c r="${place}"${style ? ` s="${style}"` : ''}${type ? ` t="${type}"` : ''}${attributes}>${source}${value}</c>`;
}

/** A worksheet. Its cells, which may be millions, are kept out of the element tree. */
export class Sheet {
  readonly name: string;
  readonly part: string;
  /** All but the cells. */
  readonly frame: Element;
  /** By row number, with holes. */
  rows: (Row | undefined)[] = [];

  constructor(name: string, part: string, markup: string) {
    this.name = name;
    this.part = part;
    const prefix = /<(\w+):worksheet\b/.exec(markup.slice(0, 500))?.[1];
    if (prefix) {
      markup = markup.replace(new RegExp(`(</?)${prefix}:`, 'g'), '$1');
      if (!markup.includes(`xmlns="${MAIN}"`)) markup = markup.replace('<worksheet', `<worksheet xmlns="${MAIN}"`);
    }
    const [start, end] = [markup.indexOf('<sheetData'), markup.lastIndexOf('</sheetData>')];
    this.frame = parseXml(end < 0 ? markup : `${markup.slice(0, start)}<sheetData>${markup.slice(end)}`);
    if (end >= 0) this.#readRows(markup.slice(start, end));
  }

  eachCell(visit: (cell: Cell, row: number, column: number) => void): void {
    this.rows.forEach((row, number) => row?.cells.forEach((cell, column) => cell && visit(cell, number, column)));
  }

  markup(): string {
    const rows = this.rows.map((row, number) => {
      const cells = row?.cells.map((cell, column) => cell && cellMarkup(cell, `${columnName(column)}${number}`));
      return row && `<row r="${number}"${row.attributes}>${cells?.join('')}</row>`;
    });
    return serialize(this.frame).replace('<sheetData/>', () => `<sheetData>${rows.join('')}</sheetData>`);
  }

  #readRows(data: string): void {
    const shared = new Map<string, { formula: string; row: number; column: number }>();
    let number = 0;
    for (const [, rowAttributes = '', inside = ''] of data.matchAll(/<row\b([^>]*?)(?:\/>|>(.*?)<\/row>)/gs)) {
      number = Number(attribute(rowAttributes, 'r') ?? number + 1);
      const cells: Cell[] = [];
      for (const [, own = '', content = ''] of inside.matchAll(/<c\b([^>]*?)(?:\/>|>(.*?)<\/c>)/gs)) {
        const letters = /\sr=["']([A-Z]+)/.exec(own)?.[1];
        const column = letters ? columnIndex(letters) : cells.length;
        const [source = '', formulaAttributes = '', text = ''] = /<f\b([^>]*?)(?:\/>|>(.*?)<\/f>)/s.exec(content) ?? [];
        const cell: Cell = {
          style: Number(/\ss=["'](\d+)/.exec(own)?.[1] ?? 0),
          type: /\st=["'](\w+)/.exec(own)?.[1],
          value: content
            .replace(source, '')
            .replace(/<v\s*\/>|<v><\/v>/, '')
            .trim(),
          attributes: own.replace(/\s[rst]=["'][^"']*["']/g, ''),
          ...(source && { formula: unescapeXml(text), formulaAttributes }),
        };
        cells[column] = cell;
        // A formula stored once for many cells is spelled out in each, since inserted rows may part them.
        const group = attribute(formulaAttributes, 't') === 'shared' && attribute(formulaAttributes, 'si');
        if (!group) continue;
        if (cell.formula) shared.set(group, { formula: cell.formula, row: number, column });
        const first = shared.get(group);
        if (first) cell.formula = copied(first.formula, number - first.row, column - first.column);
        cell.formulaAttributes = '';
      }
      this.rows[number] = { attributes: rowAttributes.replace(/\s(r|spans)=["'][^"']*["']/g, ''), cells };
    }
  }
}
