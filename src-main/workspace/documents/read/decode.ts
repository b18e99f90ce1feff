import { isUtf8 } from 'node:buffer';
import { analyse } from 'chardet';
import { decodeBuffer } from 'encoding-sniffer';

/** Text in whatever encoding it was saved. `guess` names one that neither a BOM nor a web page's own tag gave. */
export function decode(bytes: Buffer, { isWebPage = false } = {}): { text: string; guess?: string } {
  const guess = isUtf8(bytes) ? undefined : analyse(bytes.subarray(0, 2 ** 20))[0]?.name;
  const text = decodeBuffer(bytes, { defaultEncoding: guess ?? 'utf8', maxBytes: isWebPage ? 1024 : 3 });
  return { text, guess: guess?.startsWith('UTF') ? undefined : guess };
}
