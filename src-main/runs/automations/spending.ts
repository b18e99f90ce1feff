import type { CalendarDate } from '@internationalized/date';
import { Setting } from '../../store/settings.ts';
import type { Store } from '../../store/store.ts';
import { dayOf, machineZone } from './schedule.ts';

const QUARTER_MS = 15 * 60_000;
const USUAL_CAP_USD = 5;

export interface SkillSpending {
  skill: string;
  title: string;
  costUsd: number;
  totalTokens: number;
  estimated: boolean;
}

/** What all automations together may spend in a day. Null is no cap. */
export const dailyCap = (store: Store) => new Setting<number | null>(store, 'dailyCapUsd', USUAL_CAP_USD);

export const endOf = (day: CalendarDate, zone: string): number => day.add({ days: 1 }).toDate(zone).getTime();

const quartersOf = (day: CalendarDate, zone: string) => [
  day.toDate(zone).getTime() / QUARTER_MS,
  endOf(day, zone) / QUARTER_MS,
];

export function automatedToday(store: Store): number {
  const zone = machineZone();
  const sql = 'SELECT total(usd) AS usd FROM spending WHERE quarter >= ? AND quarter < ? AND automated';
  return store.all<{ usd: number }>(sql, ...quartersOf(dayOf(Date.now(), zone), zone))[0]?.usd ?? 0;
}

/** Of all runs: today first, and in each day the dearest skill first. */
export function spendingByDay(store: Store, days: number): { day: string; skills: SkillSpending[] }[] {
  const zone = machineZone();
  const today = dayOf(Date.now(), zone);
  const sql = `SELECT skill, title, total(usd) AS costUsd, sum(tokens) AS totalTokens, max(estimated) AS estimated
    FROM spending WHERE quarter >= ? AND quarter < ? GROUP BY skill ORDER BY costUsd DESC, totalTokens DESC`;
  return Array.from({ length: days }, (_, ago) => {
    const day = today.subtract({ days: ago });
    const rows = store.all<SkillSpending>(sql, ...quartersOf(day, zone));
    return { day: day.toString(), skills: rows.map((row) => ({ ...row, estimated: Boolean(row.estimated) })) };
  });
}
