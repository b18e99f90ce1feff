import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Canvas, createCanvas } from '@napi-rs/canvas';
import { getDocument, OPS, type PDFDocumentProxy, type PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { Problem } from '../../../base/problem.ts';
import type { Opened } from './open.ts';
import type { Scan } from './types.ts';

const MOST_PAGES = 5000;
/** Scanners stamp a line of real text on their pages. */
const LITTLE_TEXT = 100;
const PICTURE_OPS = [OPS.paintImageXObject, OPS.paintImageMaskXObject, OPS.paintInlineImageXObject];

const library = dirname(fileURLToPath(import.meta.resolve('pdfjs-dist/package.json')));
const data = (folder: string) => `${join(library, folder)}/`;

async function withPdf<Value>(bytes: Buffer, use: (pdf: PDFDocumentProxy) => Promise<Value>): Promise<Value> {
  const task = getDocument({
    data: new Uint8Array(bytes),
    cMapUrl: data('cmaps'),
    standardFontDataUrl: data('standard_fonts'),
    wasmUrl: data('wasm'),
    verbosity: 0,
  });
  try {
    return await use(await task.promise);
  } finally {
    await task.destroy();
  }
}

/** A wide gap becomes a tab, which keeps a table's cells apart. */
async function pageText(page: PDFPageProxy): Promise<string> {
  let text = '';
  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item)) continue;
    const isGap = item.str === ' ' && item.width > Math.hypot(item.transform[0], item.transform[1]);
    text += (isGap ? '\t' : item.str) + (item.hasEOL ? '\n' : '');
  }
  return text.trim();
}

/** What has been typed into a form is not part of the page's text. */
async function formText(page: PDFPageProxy): Promise<string> {
  const fields = (await page.getAnnotations()) as {
    fieldName?: string;
    alternativeText?: string;
    fieldValue?: unknown;
  }[];
  const filled = fields.filter(({ fieldValue }) => String(fieldValue ?? '') !== '');
  const lines = filled.map((field) => `\n${field.alternativeText || field.fieldName}: ${String(field.fieldValue)}`);
  return [...new Set(lines)].join('');
}

/** Whether its words are in a picture, or drawn as shapes. A logo does not count. */
async function isScan(page: PDFPageProxy, text: string): Promise<boolean> {
  if (text.length >= LITTLE_TEXT) return false;
  const { fnArray, argsArray } = await page.getOperatorList();
  const isLarge = (args: unknown[]) => Number(args[1]) * Number(args[2]) > 250_000 || typeof args[0] !== 'string';
  return fnArray.some((op, index) =>
    text ? PICTURE_OPS.includes(op) && isLarge(argsArray[index]) : [...PICTURE_OPS, OPS.constructPath].includes(op),
  );
}

export const readPdf = ({ name, bytes }: Opened): Promise<(string | Scan)[]> =>
  withPdf(bytes, async (pdf) => {
    if (pdf.numPages > MOST_PAGES)
      throw new Problem('too-large', `${name} has more than 5,000 pages, which is too many to read. Split it up.`);
    const parts: (string | Scan)[] = [];
    for (let pdfPage = 1; pdfPage <= pdf.numPages; pdfPage++) {
      const page = await pdf.getPage(pdfPage);
      const text = (await pageText(page)) + (await formText(page));
      const heading = pdf.numPages > 1 ? `[PDF page ${pdfPage}]\n` : '';
      if (await isScan(page, text)) parts.push(...(text ? [heading + text] : []), { pdfPage });
      else parts.push(heading + text);
      page.cleanup();
    }
    return parts;
  });

export const drawPdfPage = (bytes: Buffer, pdfPage: number, longestSide: number): Promise<Canvas> =>
  withPdf(bytes, async (pdf) => {
    const page = await pdf.getPage(pdfPage);
    const { width, height } = page.getViewport({ scale: 1 });
    const viewport = page.getViewport({ scale: longestSide / Math.max(width, height) });
    const canvas = createCanvas(Math.ceil(viewport.width), Math.ceil(viewport.height));
    await page.render({ canvas: canvas as unknown as HTMLCanvasElement, viewport }).promise;
    return canvas;
  });
