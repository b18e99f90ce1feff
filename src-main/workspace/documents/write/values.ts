import { type Entry, Formula, textOf } from './table.ts';

export type Typed =
  | { type: 'empty' }
  | { type: 'text'; text: string }
  | { type: 'boolean'; value: boolean }
  | { type: 'formula'; source: string }
  | { type: 'number' | 'date'; value: number; format?: string };

const NUMBER = /^([-−]?)([$€£¥]?)((?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?)(%?)$/;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?)?$/;
/** Digits that name something: as a number they would lose their zeros or their end. */
const CODE = /^(0\d+|\d{12,})$/;
const DECIMAL_COMMA = /^-?\d+,(\d\d?|\d{4,})$/;
const DAY_MS = 86_400_000;
const DAYS_TO_1970 = 25_569;

function dateOf(text: string): Typed | undefined {
  const [, day, time, seconds] = DATE.exec(text) ?? [];
  // Excel counts the days before March 1900 wrongly, or not at all.
  if (!day || day < '1900-03') return undefined;
  const moment = new Date(`${day}T${time ?? '00:00'}${seconds ?? ''}Z`);
  if (!moment.toJSON()?.startsWith(day)) return undefined;
  const format = `yyyy-mm-dd${time ? ' hh:mm' : ''}${seconds ? ':ss' : ''}`;
  return { type: 'date', value: moment.getTime() / DAY_MS + DAYS_TO_1970, format };
}

/** With a format that shows it as it was written. */
function numberOf(text: string): Typed | undefined {
  const [, minus, currency, digits, decimals = '', percent] = NUMBER.exec(text) ?? [];
  if (!digits || CODE.test(digits) || digits.length > 24) return undefined;
  const value = Number(`${minus && '-'}${digits.replaceAll(',', '')}${percent && 'e-2'}`);
  const whole = digits.includes(',') ? '#,##0' : '0';
  const format = `${currency && `"${currency}"`}${whole}${decimals && `.${'0'.repeat(decimals.length)}`}${percent}`;
  return { type: 'number', value, format: format === '0' || decimals.length > 6 ? undefined : format };
}

export function typed(entry: Entry, keepsText = false): Typed {
  if (entry instanceof Formula) return { type: 'formula', source: entry.source };
  if (typeof entry === 'boolean') return { type: 'boolean', value: entry };
  if (typeof entry === 'number' && Number.isFinite(entry)) {
    const isLong = Number.isInteger(entry) && entry >= 1e11;
    return numberOf(String(entry)) ?? { type: 'number', value: entry, format: isLong ? '0' : undefined };
  }
  const text = textOf(entry);
  if (!text) return { type: 'empty' };
  return (!keepsText && (numberOf(text.trim()) ?? dateOf(text.trim()))) || { type: 'text', text };
}

/** Whether a column's digits are to stay as written: 1234 among codes such as 0071 is a code, too. */
export const holdsCodes = (rows: Entry[][], column: number): boolean =>
  rows.some(({ [column]: entry }) => typeof entry === 'string' && (CODE.test(entry) || DECIMAL_COMMA.test(entry)));

export const isFigure = (entry: Entry): boolean => ['number', 'date'].includes(typed(entry).type);

export const isTotalLabel = (text: string): boolean =>
  /^((grand |sub-?)?totals?|sum|summe|gesamt|合\s*计|总\s*计|小\s*计)\s*(\(.*\))?[:：]?$/i.test(text.trim());

const SIGNED = /^\s*[+-][$€£¥]?[\d.,\s]*(\de[+-]?\d+)?[%$€£¥]?\s*$|^-+$/i;

/** Whether a spreadsheet would run it, were it a value in a CSV file. */
export const startsFormula = (text: string) => /^\s*[=+@-]/.test(text) && !SIGNED.test(text);

/** At most, whichever delimiter the text is read with. */
export const countFormulas = (csv: string): number => csv.split(/[,;\t\r\n"]/).filter(startsFormula).length;
