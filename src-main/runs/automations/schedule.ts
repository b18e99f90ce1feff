import { type CalendarDate, fromAbsolute, getDayOfWeek, parseTime, Time } from '@internationalized/date';
import { toCalendarDate, toCalendarDateTime } from '@internationalized/date';
import type { Automation, Schedule } from './types.ts';

const DAY_MINUTES = 24 * 60;
/** No journey sets a clock back by more. */
const LONGEST_SHIFT_MS = 2 * DAY_MINUTES * 60_000;

/** As it is now. Node remembers the zone that it started in, until `TZ` is touched. */
export function machineZone(): string {
  if (process.env.TZ === undefined) delete process.env.TZ;
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return !timeZone || timeZone === 'Etc/Unknown' ? 'UTC' : timeZone;
}

export const dayOf = (instant: number, zone: string): CalendarDate => toCalendarDate(fromAbsolute(instant, zone));

function clockTimesOn(day: CalendarDate, schedule: Schedule): Time[] {
  if (schedule.every === 'interval') {
    const { minutes } = schedule;
    return Array.from({ length: DAY_MINUTES / minutes }, (_, step) => new Time().add({ minutes: step * minutes }));
  }
  const isDue =
    schedule.every === 'week'
      ? schedule.days.includes(getDayOfWeek(day, 'en-US'))
      : day.day === Math.min(schedule.day, day.calendar.getDaysInMonth(day));
  return isDue ? [parseTime(schedule.time)] : [];
}

/** A time that the clocks skip comes just after the gap. One that they repeat comes once, unless it is hourly or more. */
function instantsOn(day: CalendarDate, schedule: Schedule, zone: string): number[] {
  const isFrequent = schedule.every === 'interval' && schedule.minutes <= 60;
  const readings = isFrequent ? (['compatible', 'later'] as const) : (['compatible'] as const);
  return clockTimesOn(day, schedule)
    .flatMap((time) => readings.map((reading) => toCalendarDateTime(day, time).toDate(zone, reading).getTime()))
    .sort((a, b) => a - b);
}

export function timesAfter(schedule: Schedule, after: number, zone: string, count: number): number[] {
  const times: number[] = [];
  // Yesterday's last time may have been pushed past midnight by a gap.
  for (let day = dayOf(after, zone).subtract({ days: 1 }); times.length < count; day = day.add({ days: 1 })) {
    for (const time of instantsOn(day, schedule, zone)) if (time > (times.at(-1) ?? after)) times.push(time);
  }
  return times.slice(0, count);
}

export const timeAfter = (schedule: Schedule, after: number, zone: string): number =>
  timesAfter(schedule, after, zone, 1)[0] as number;

/**
 * When the first time that has not been dealt with falls. It keeps its place on the clock in a new time zone,
 * so that a day's run is neither repeated on going west nor lost on going east.
 */
export function dueAt(schedule: Schedule, next: Automation['next'], now: number, zone: string): number {
  // A time far beyond the next was worked out while the computer's date was wrong.
  if (!next || next.at > timeAfter(schedule, now + LONGEST_SHIFT_MS, zone)) return timeAfter(schedule, now, zone);
  if (next.zone === zone || schedule.every === 'interval') return next.at;
  return toCalendarDateTime(fromAbsolute(next.at, next.zone)).toDate(zone).getTime();
}
