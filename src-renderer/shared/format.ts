import type { Usage } from '../../src-main/api/types.ts';
import { d, locale, n, t } from '../i18n.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** Amounts under a cent keep two digits, so that nothing that costs money reads as nothing. */
export function money(amount: number, mostDecimals = 2): string {
  const digits =
    amount > 0 && amount < 0.01 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: mostDecimals };
  return n(amount, { style: 'currency', currency: 'USD', ...digits });
}

export function cost({ costUsd, estimated }: Pick<Usage, 'costUsd' | 'estimated'>): string {
  if (costUsd === 0) return t('common.cost.free');
  return estimated ? t('common.cost.about', { amount: money(costUsd) }) : money(costUsd);
}

export function duration(ms: number): string {
  if (ms < 950) return t('common.time.seconds', { seconds: n(Math.max(1, Math.round(ms / 100)) / 10) });
  const all = Math.round(ms / 1000);
  const parts = { hours: Math.floor(all / 3600), minutes: Math.floor(all / 60) % 60, seconds: all % 60 };
  return t(`common.time.${all < 60 ? 'seconds' : all < 3600 ? 'minutes' : 'hours'}`, parts);
}

export const moment = (time: number): string => d(time, { dateStyle: 'medium', timeStyle: 'short' });

export function ago(time: number, now: number): string {
  const age = now - time;
  if (age < MINUTE) return t('common.time.now');
  if (age >= DAY) return d(time, age < 300 * DAY ? { month: 'short', day: 'numeric' } : { dateStyle: 'medium' });
  const words = new Intl.RelativeTimeFormat(locale.value, { style: 'short' });
  return age < HOUR ? words.format(-Math.floor(age / MINUTE), 'minute') : words.format(-Math.floor(age / HOUR), 'hour');
}

export function fileSize(bytes: number): string {
  const [unit, size] =
    bytes < 1e6
      ? ['kilobyte', Math.ceil(bytes / 100) / 10]
      : bytes < 1e9
        ? ['megabyte', bytes / 1e6]
        : ['gigabyte', bytes / 1e9];
  return n(size, { style: 'unit', unit, maximumFractionDigits: 1 });
}

/** The start of a text that may be huge, as one line without Markdown's marks. */
export const excerpt = (text: string): string =>
  text
    .slice(0, 240)
    .toWellFormed()
    // A table cannot be read on one line.
    .replace(/\|[^|]*\|[^|]*\|.*/s, '')
    .replace(/^\s*(#+|[-*>]) |(?<=[.:] )- |\*\*|`/gm, '')
    .replace(/\s+/g, ' ')
    .trim();

export const baseName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

/** A typed amount, with a point or a comma. `1,000` is refused: it can be read in two ways. */
export function readAmount(typed: string): number | undefined {
  const text = typed
    .normalize('NFKC')
    .trim()
    .replace(/^(US)?\$\s*|\s*(\$|USD)$/i, '');
  if (!/^(\d{1,9}([.,]\d*)?|[.,]\d+)$/.test(text) || /^[1-9]\d{0,2},\d{3}$/.test(text)) return undefined;
  return Number(text.replace(',', '.'));
}
