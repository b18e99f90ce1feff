/** The old encodings that files come in, and what words look like in each. */
export interface Encoding {
  name: string;
  /** What jschardet calls it. */
  model: string;
  /** Computers set to these languages save in it. */
  locales?: RegExp;
  fits(word: string): boolean;
}

const PUNCTUATION = /[\u00a0\u00ad–—‘’‚“”„•…™€]/g;
/** Signs where they belong: £5, ¿Qué, «oui», 20°C, m², 1º. */
const SIGNS =
  /^[£¥¿¡«§©±×÷·¼½¾µ](?![^ -~]*$)|^[£¥«»§©®±×÷·¼½¾°µ]$|^°(?=[CF]$)|(?<=^|[ -~])[°ºª®´·×]|»$|(?<=^|m|ft|in)[²³]$/g;
const ODD_CASE = /\p{Ll}(?![A-Z])\p{Lu}|\p{Lu}(?![A-Z])\p{Lu}(?!s$|ß)\p{Ll}/u;
/** Czech, Polish, Hungarian and Turkish letters, read as Western ones. */
const NOT_WESTERN = /ñ[^aeiouáéíóú]|õ(?!e)|ì.|eò$|.þ|^kè$|è[aeiou]|wê|.œ[^uit]|^œw/i;

function spelledIn(alphabets: string, odd?: RegExp) {
  const patterns = alphabets.split(' ').map((letters) => new RegExp(`^[ -~${letters}]*$`, 'iu'));
  return (text: string) =>
    text.split(PUNCTUATION).every((signed) => {
      const word = signed.replace(SIGNS, '');
      const isAllAccents = /^[^ -~]{2,}$|^[A-Z]?(?:(?![A-Z])\p{Lu}){2,}[A-Z]?$/u.test(word) && !/Ç[ÃÕ]/.test(word);
      return !isAllAccents && !ODD_CASE.test(word) && !odd?.test(word) && patterns.some((one) => one.test(word));
    });
}

const writtenIn = (letters: string) => {
  const pattern = new RegExp(`^(?:[ -~]*|[«(]?[${letters}]+»?|[№«»°])$`, 'u');
  return (text: string) => text.split(PUNCTUATION).every((word) => pattern.test(word) && !ODD_CASE.test(word));
};

/** In these a letter's second byte may be an ASCII one, so Western words read as "M黮ler". */
const inTwoBytes = (odd: RegExp) => (word: string) =>
  !/[\ufffd\p{Co}\p{Cc}]|^[A-Za-z]+[^ -~][A-Za-z]+$/u.test(word) && !odd.test(word);

const western = spelledIn(
  'àâæçéèêëîïôœùûüÿ äöüßé áéíóúüñ áàâãçéêíóôõúü àèéìíïòóùúüç åäöéü æøåéü áðéíóúþæö šžäöé ëéèïöü',
  NOT_WESTERN,
);
const central = spelledIn('áčďéěíňóřšťúůýž áäčďéíĺľňóôŕšťúýž ąćęłńóśźż áéíóöőúüű čćđšž ăâîşţ äöüß', /ń[aeiouy]/i);
const cyrillic = writtenIn('а-яА-ЯёЁіІїЇєЄґҐўЎђЂјЈљЉњЊћЋџЏ');
const japanese = inTwoBytes(/[ｦ-ﾟ]\p{sc=Han}|\p{sc=Han}[ｦ-ﾟ]/u);
const chinese = inTwoBytes(/\p{sc=Bopomofo}/u);

export const WESTERN: Encoding = { name: 'windows-1252', model: 'cp1252', fits: western };
export const CHINESE: Encoding = { name: 'GB18030', model: 'gb18030', locales: /^zh-Hans/, fits: chinese };

export const ENCODINGS: Encoding[] = [
  WESTERN,
  CHINESE,
  { name: 'windows-1250', model: 'cp1250', locales: /^(cs|sk|pl|hu|sl|hr|bs|ro|sq|sr)-Latn/, fits: central },
  { name: 'windows-1251', model: 'cp1251', locales: /-Cyrl/, fits: cyrillic },
  { name: 'windows-1253', model: 'cp1253', locales: /-Grek/, fits: writtenIn('Ά-ώ') },
  { name: 'windows-1254', model: 'cp1254', locales: /^(tr|az)-/, fits: spelledIn('âçğıİîöşûü') },
  { name: 'windows-1255', model: 'cp1255', locales: /-Hebr/, fits: writtenIn('א-״₪') },
  { name: 'windows-1256', model: 'cp1256', locales: /-Arab/, fits: writtenIn('،-ے') },
  { name: 'windows-1257', model: 'cp1257', locales: /^(lt|lv|et)-/, fits: spelledIn('ąčęėįšųūž āčēģīķļņšūž äöõüšž') },
  { name: 'windows-874', model: 'cp874', locales: /-Thai/, fits: writtenIn('ก-๙') },
  { name: 'Shift_JIS', model: 'cp932', locales: /-Jpan/, fits: japanese },
  { name: 'Big5', model: 'big5hkscs', locales: /^zh-Hant/, fits: chinese },
  { name: 'EUC-KR', model: 'cp949', locales: /-Kore/, fits: inTwoBytes(/\p{sc=Han}/u) },
  { name: 'macintosh', model: 'mac-roman', fits: western },
  { name: 'ISO-8859-2', model: 'iso8859-2', fits: central },
  { name: 'KOI8-R', model: 'koi8-r', fits: cyrillic },
  { name: 'EUC-JP', model: 'euc_jis_2004', fits: japanese },
];
