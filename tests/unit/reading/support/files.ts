import { join } from 'node:path';
import * as XLSX from '@e965/xlsx';
import { createCanvas, GlobalFonts, PDFDocument } from '@napi-rs/canvas';
import { resourcePath } from '../../../../src-main/base/locations.ts';
import { tempFolder } from '../../../support/folders.ts';

GlobalFonts.registerFromPath(resourcePath('fonts', 'NotoSansSC-Regular.ttf'), 'Sample');

export const saved = (name, content) => join(tempFolder({ [name]: content }), name);

/** `change` may edit the book before it is written. */
export function workbook(sheets, { bookType = 'xlsx', change = () => {} } = {}) {
  const book = XLSX.utils.book_new();
  for (const [name, rows] of Object.entries(sheets))
    XLSX.utils.book_append_sheet(book, XLSX.utils.aoa_to_sheet(rows), name);
  change(book);
  return XLSX.write(book, { type: 'buffer', bookType });
}

function print(context, lines) {
  context.fillStyle = 'black';
  context.font = '36px Sample';
  lines.forEach((line, index) => context.fillText(line, 40, 70 + index * 70));
}

export function picture(lines) {
  const canvas = createCanvas(1400, 300);
  const context = canvas.getContext('2d');
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  print(context, lines);
  return canvas;
}

/** A page is lines of text, or a canvas, which stands for a scan. */
export function pdf(pages) {
  const document = new PDFDocument();
  for (const page of pages) {
    const context = document.beginPage(1400, Array.isArray(page) ? 3000 : page.height);
    if (Array.isArray(page)) print(context, page);
    else context.drawImage(page, 0, 0);
    document.endPage();
  }
  return document.close();
}
