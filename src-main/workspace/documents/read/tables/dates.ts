export type DateOrder = 'dmy' | 'mdy';

/** The ISO date that text means in each order. "03/04/2026" has two meanings, and "13/04/2026" has one. */
export type Day = Partial<Record<DateOrder, string>>;

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const TIME = /(?:,? +|T)(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?(Z|[-+]\d\d:?\d\d)?$/i;
const YEAR_FIRST = /^(\d{4})(?:[-/.]|年 ?)(\d{1,2})(?:[-/.]|月 ?)(\d{1,2})日?$/;
const YEAR_LAST = /^(\d{1,2})([-/]|\. ?)(\d{1,2})\2(\d{4}|\d\d)$/;
const NAMED = [
  /^(?<day>\d{1,2})(?:st|nd|rd|th|\.)?[- /]?(?<month>[a-z]{3,9})\.?,?[- /]?(?<year>\d{4}|\d\d)$/i,
  /^(?<month>[a-z]{3,9})\.? (?<day>\d{1,2})(?:st|nd|rd|th)?,? (?<year>\d{4})$/i,
];

const two = (value: number | string) => String(value).padStart(2, '0');

function iso(yearText = '', month: string | number = '', day = ''): string | undefined {
  // As POSIX reads two digits.
  const year = Number(yearText) + (yearText.length > 2 ? 0 : Number(yearText) < 69 ? 2000 : 1900);
  const isReal =
    year >= 1000 && new Date(Date.UTC(year, Number(month) - 1, Number(day))).getUTCMonth() === Number(month) - 1;
  return isReal ? `${year}-${two(month)}-${two(day)}` : undefined;
}

function readings(text: string): (string | undefined)[] {
  const [, year, month, day] = YEAR_FIRST.exec(text) ?? [];
  if (year) return Array<string | undefined>(2).fill(iso(year, month, day));
  const [, first, mark, second, last] = YEAR_LAST.exec(text) ?? [];
  // 1.2.10 is a version. Nobody puts the month first between points, unless the date itself says so.
  if (mark?.startsWith('.'))
    return text.length < 8
      ? []
      : iso(last, second, first)
        ? [iso(last, second, first)]
        : [undefined, iso(last, first, second)];
  if (last) return [iso(last, second, first), iso(last, first, second)];
  const named = NAMED.map((pattern) => pattern.exec(text.replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i, ''))).find(
    Boolean,
  )?.groups;
  if (!named) return [];
  const number = MONTHS.findIndex((name) => name.startsWith(String(named.month).toLowerCase())) + 1;
  return Array<string | undefined>(2).fill(iso(named.year, number, named.day));
}

export function parseDay(text: string): Day | undefined {
  if (text.length < 6 || text.length > 45) return undefined;
  const [clock = '', hour, minute, second = '00', half, zone = ''] = text.includes(':') ? (TIME.exec(text) ?? []) : [];
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  // Midnight is how spreadsheets and databases write a date that has no time.
  const time = clock ? ` ${two(hours)}:${minute}:${second}${zone}`.replace(/ 00:00:00(\.0+)?$/, '') : '';
  const [dmy, mdy] = readings(text.slice(0, text.length - clock.length)).map((day) => day && day + time);
  return (dmy ?? mdy) ? { dmy, mdy } : undefined;
}
