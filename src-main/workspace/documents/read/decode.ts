import { isUtf8 } from 'node:buffer';
import { decodeBuffer, getEncoding } from 'encoding-sniffer';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { Problem } from '../../../base/problem.ts';
import { oneLine } from '../../../base/text.ts';
import { CHINESE, type Encoding, ENCODINGS, WESTERN } from './encodings.ts';

/** Read as Latin-1. The second byte of a Chinese or Japanese letter may be any from @ up. */
const WORD = /(?:[\x80-\xff][@-~]?|[A-Za-z]){1,200}/g;
/** The byte pairs in which GBK writes everyday Chinese. */
const EVERYDAY_GBK = /^(?:[\xa1-\xa7\xb0-\xf7][\xa1-\xfe]|[ -~])+$/;
/** A few characters of any script score up to this by chance. */
const CHANCE = 0.12;
/** Two or more characters that score less are no Chinese. */
const LEAST_FOR_CHINESE = 0.01;
const SAMPLE_BYTES = 200_000;
const SAMPLE_WORDS = 500;
/** How many times likelier than any other a reading must be, to be taken with nothing else in its favour. */
const CLEAR_LEAD = 2;
/** A little GBK can be valid UTF-8 as well, for letters that hardly anyone writes: 元 is Ԫ. */
const GBK_AS_UTF8 = /^[^\u0800-\uffff]*[\u0460-\u0482\u0500-\u052f\u0700-\u074f\u07c0-\u07ff][^\u0800-\uffff]*$/;

function sampleOf(bytes: Buffer): Buffer[] {
  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 100);
  const words = new Set(bytes.toString('latin1', start, start + SAMPLE_BYTES).match(WORD));
  return [...words]
    .filter((word) => /[\x80-\xff]/.test(word))
    .slice(0, SAMPLE_WORDS)
    .map((word) => Buffer.from(word, 'latin1'));
}

/** The readings that are spelled most like words, the likeliest first. */
function readingsOf(sample: Buffer[]) {
  const joined = Buffer.concat(sample.flatMap((word) => [word, Buffer.from(' ')]));
  const all = ENCODINGS.map((encoding) => {
    const words = sample.map((word) => iconv.decode(word, encoding.name));
    return { encoding, words, text: words.join(' '), misfits: words.filter((word) => !encoding.fits(word)).length };
  });
  const allowed = Math.min(...all.map(({ misfits }) => misfits)) + Math.floor(sample.length / 20);
  const includeEncodings = ENCODINGS.map(({ model }) => model);
  const scores = chardet.detectAll(joined, { includeEncodings, ignoreThreshold: true, compatNames: false });
  const scoreOf = ({ model }: Encoding) => scores.find(({ encoding }) => encoding === model)?.confidence ?? 0;
  return all
    .filter(({ misfits }) => misfits <= allowed)
    .map((reading) => ({ ...reading, score: scoreOf(reading.encoding) }))
    .sort((a, b) => b.score - a.score);
}

/** On a few words, statistics alone are often wrong. So spelling comes first, and the computer's language counts. */
function guessEncoding(bytes: Buffer, name: string, locale: string): string {
  const sample = sampleOf(bytes);
  const readings = readingsOf(sample);
  const tag = new Intl.Locale(locale).maximize().baseName;
  const [own, western, chinese] = [ENCODINGS.find(({ locales }) => locales?.test(tag)), WESTERN, CHINESE].map((one) =>
    readings.find(({ encoding }) => encoding === one),
  );
  type Reading = (typeof readings)[number];
  const rivalOf = (one: Reading, among = readings) => among.find(({ text }) => text !== one.text);
  const leads = (one: Reading, times: number, among = readings) => {
    const rival = rivalOf(one, among);
    return !rival || one.score > rival.score * times;
  };
  const best = readings[0] as Reading;
  const isEveryday = sample.every((word) => EVERYDAY_GBK.test(word.toString('latin1')));
  const holdsUp = (one: Reading) => best.score < CHANCE || one.score * CLEAR_LEAD >= best.score;
  const usual = western ?? (isEveryday ? chinese : undefined);
  const seemsChinese = chinese && (chinese.score >= LEAST_FOR_CHINESE || chinese.text.match(/[^ -~]/g)?.length === 1);
  // Korean and Thai share its bytes.
  const outdoesChinese = !seemsChinese || !isEveryday || leads(best, 2 * CLEAR_LEAD, [chinese]);
  const chosen = [
    own && (usual && usual !== own ? leads(own, CLEAR_LEAD, [usual]) : holdsUp(own)) && own,
    western && (!own || leads(western, CLEAR_LEAD, [own])) && western,
    seemsChinese && chinese === usual && !own && holdsUp(chinese) && chinese,
    (!own || best === chinese) &&
      outdoesChinese &&
      leads(best, CLEAR_LEAD) &&
      best.misfits * 2 < best.words.length &&
      best,
  ].find(Boolean);
  if (chosen) return chosen.encoding.name;

  const [first, other] = own && usual ? [own, usual] : [best, rivalOf(best)];
  const at = Math.max(
    0,
    first.words.findIndex((word, index) => word !== other?.words[index]),
  );
  const shown = [first, other].flatMap((one) => (one ? `“${oneLine(one.words[at] ?? '', 30)}”` : []));
  throw new Problem(
    'unclear-encoding',
    `${name} is saved in an old encoding, and its letters cannot be read with certainty: one word may be ${shown.join(' or ')}. Open it, check the letters, and save it as UTF-8 (in Excel, “CSV UTF-8”).`,
  );
}

function isUnicode(bytes: Buffer): boolean {
  if (isUtf8(bytes)) return bytes.length > 2000 || !GBK_AS_UTF8.test(bytes.toString());
  // UTF-8 that was cut short, or has a stray byte.
  const text = bytes.toString('utf8', 0, SAMPLE_BYTES);
  return (text.match(/[\u0080-\ufffc]/g)?.length ?? 0) > 10 * Math.max(1, text.split('\ufffd').length - 1);
}

/** Text in whatever encoding it was saved, or a Problem where that is in doubt. `guess` names one that is not Unicode. */
export function decode(
  bytes: Buffer,
  { name = 'The file', isWebPage = false, locale = Intl.DateTimeFormat().resolvedOptions().locale } = {},
): { text: string; guess?: string } {
  const options = { maxBytes: isWebPage ? 1024 : 3, defaultEncoding: 'utf8' };
  const isStated = getEncoding(bytes, options) === getEncoding(bytes, { ...options, defaultEncoding: WESTERN.name });
  if (isStated || isUnicode(bytes)) return { text: decodeBuffer(bytes, options) };
  const guess = guessEncoding(bytes, name, locale);
  return { text: iconv.decode(bytes, guess), guess };
}
