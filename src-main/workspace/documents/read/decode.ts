import { isUtf8 } from 'node:buffer';
import { analyse } from 'chardet';
import { decodeBuffer } from 'encoding-sniffer';

/** Read as Latin-1: a run of the byte pairs in which GBK writes common Chinese. */
const CHINESE_RUN = /(?:[\xa1-\xf7][\xa1-\xfe]){2,}/g;

function encodingOf(bytes: Buffer): string | undefined {
  // Chardet needs a dozen characters to know Chinese, and a table may have just one name in it.
  const isChinese = !/[\x80-\xff]/.test(bytes.toString('latin1').replace(CHINESE_RUN, ''));
  const [best] = analyse(bytes);
  return isChinese && Number(best?.confidence) < 80 ? 'GB18030' : best?.name;
}

/** Text in whatever encoding it was saved. `guess` names one that is not Unicode. */
export function decode(bytes: Buffer, { isWebPage = false } = {}): { text: string; guess?: string } {
  const isUnicode = isUtf8(bytes);
  const first = isUnicode ? 0 : Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 1000);
  const guess = isUnicode
    ? undefined
    : encodingOf(bytes.subarray(first, bytes.indexOf('\n', first + 100_000) + 1 || undefined));
  const text = decodeBuffer(bytes, { defaultEncoding: guess ?? 'utf8', maxBytes: isWebPage ? 1024 : 3 });
  return { text, guess: guess?.startsWith('UTF') ? undefined : guess };
}
