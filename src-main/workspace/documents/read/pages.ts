import type { Contents } from './types.ts';

/** Each takes seconds of OCR, or a thousand tokens as a picture. */
const SCANS_A_PAGE = 4;

/** Pieces of at most that many bytes, which end at a line break where there is one near. */
export function* pieces(text: string, pageBytes: number): Generator<string> {
  const room = new Uint8Array(pageBytes);
  for (let start = 0; start < text.length;) {
    const { read } = new TextEncoder().encodeInto(text.slice(start, start + pageBytes + 1), room);
    const fitting = text.slice(start, start + read);
    const lineEnd = start + read < text.length ? fitting.lastIndexOf('\n') + 1 : 0;
    const piece = lineEnd > read / 2 ? fitting.slice(0, lineEnd) : fitting;
    start += piece.length;
    yield piece;
  }
}

/** The same pages for any model, whether it sees or not. */
export function paginate(parts: Contents['parts'], pageBytes: number): Contents['parts'][] {
  const pages: Contents['parts'][] = [[]];
  let used = 0;
  for (const part of parts) {
    const split = typeof part === 'string' ? [...pieces(part, pageBytes)] : [part];
    for (const [index, piece] of split.entries()) {
      const size = typeof piece === 'string' ? Buffer.byteLength(piece) : pageBytes / SCANS_A_PAGE;
      if (index > 0 || used + size > pageBytes) {
        pages.push([]);
        used = 0;
      }
      pages.at(-1)?.push(piece);
      used += size;
    }
  }
  return pages;
}
