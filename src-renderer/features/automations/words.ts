import type { InputOf, OutputOf } from '../../../src-main/api/types.ts';
import { d, locale, t } from '../../i18n.ts';
import { baseName } from '../../shared/format.ts';

export type Automation = OutputOf<'automations.list'>[number];
export type Firing = OutputOf<'automations.history'>[number];
export type Schedule = Extract<Automation['trigger'], { type: 'schedule' }>['schedule'];
export type PickedSchedule = InputOf<'automations.nextTimes'>['schedule'];

/** From Monday. Sunday is 0. */
export const WEEK = [1, 2, 3, 4, 5, 6, 0];
export const WEEKDAYS = WEEK.slice(0, 5);
export const LAST_DAY = 31;

/** 2023 began on a Sunday. */
export const dayName = (day: number, weekday: 'long' | 'short'): string =>
  d(Date.UTC(2023, 0, 1 + day), { weekday, timeZone: 'UTC' });

export const dayAndTime = (time: number): string =>
  // Not through `d`, whose formatters keep the time zone that they were made in.
  new Date(time).toLocaleString(locale.value, {
    weekday: 'short',
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });

export const intervalWords = (minutes: number): string =>
  minutes < 60 ? t('automations.when.minutes', minutes) : t('automations.when.hours', minutes / 60);

export function repeatOf(schedule: Schedule) {
  if (schedule.every !== 'week') return schedule.every;
  const days = WEEK.filter((day) => schedule.days.includes(day)).join();
  return days === WEEK.join() ? 'day' : days === WEEKDAYS.join() ? 'weekday' : 'week';
}

export function triggerWords(trigger: Automation['trigger']): string {
  if (trigger.type === 'folder') return t('automations.when.folder', { folder: baseName(trigger.folder) });
  const { schedule } = trigger;
  if (schedule.every === 'interval') return intervalWords(schedule.minutes);
  const time = d(new Date(`2023-01-01T${schedule.time}Z`), { timeStyle: 'short', timeZone: 'UTC' });
  if (schedule.every === 'month') {
    return t(`automations.when.${schedule.day === LAST_DAY ? 'lastDay' : 'month'}`, { day: schedule.day, time });
  }
  const names = WEEK.filter((day) => schedule.days.includes(day)).map((day) => dayName(day, 'long'));
  return t(`automations.when.${repeatOf(schedule)}`, { days: new Intl.ListFormat(locale.value).format(names), time });
}
