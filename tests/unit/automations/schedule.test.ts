import { expect, test } from 'vitest';
import { dueAt, timesAfter } from '../../../src-main/runs/automations/schedule.ts';
import { daily } from './support.ts';

const times = (schedule, after, zone, count) =>
  timesAfter(schedule, Date.parse(after), zone, count).map((time) => new Date(time).toISOString().slice(0, 16));

test.each([
  [
    'keeps its hour when the clocks go forward',
    daily(),
    '2027-03-13T00:00Z',
    'America/New_York',
    ['2027-03-13T14:00', '2027-03-14T13:00'],
  ],
  [
    'runs a skipped time just after the gap',
    daily('02:30'),
    '2027-03-27T12:00Z',
    'Europe/Berlin',
    ['2027-03-28T01:30', '2027-03-29T00:30'],
  ],
  [
    'runs a repeated time once',
    daily('02:30'),
    '2027-10-30T12:00Z',
    'Europe/Berlin',
    ['2027-10-31T00:30', '2027-11-01T01:30'],
  ],
  ['does not run it again in the repeat', daily('02:30'), '2027-10-31T01:10Z', 'Europe/Berlin', ['2027-11-01T01:30']],
  [
    'has a midnight where there is none',
    daily('00:00'),
    '2027-09-04T12:00Z',
    'America/Santiago',
    ['2027-09-05T04:00', '2027-09-06T03:00'],
  ],
  [
    'is hourly through a repeat',
    { every: 'interval', minutes: 60 },
    '2027-10-30T23:30Z',
    'Europe/Berlin',
    ['2027-10-31T00:00', '2027-10-31T01:00', '2027-10-31T02:00'],
  ],
  [
    'is hourly through a gap',
    { every: 'interval', minutes: 60 },
    '2027-03-27T23:30Z',
    'Europe/Berlin',
    ['2027-03-28T00:00', '2027-03-28T01:00', '2027-03-28T02:00'],
  ],
  [
    'takes the last day of a short month for the 31st',
    { every: 'month', day: 31, time: '09:00' },
    '2028-01-31T09:00Z',
    'UTC',
    ['2028-02-29T09:00', '2028-03-31T09:00', '2028-04-30T09:00'],
  ],
  [
    'reads weekdays on the local calendar',
    { every: 'week', days: [0, 1], time: '01:00' },
    '2027-01-01T00:00Z',
    'Asia/Kathmandu',
    ['2027-01-02T19:15', '2027-01-03T19:15', '2027-01-09T19:15'],
  ],
])('a schedule %s', (_, schedule, after, zone, expected) => {
  expect(times(schedule, after, zone, expected.length)).toEqual(expected);
});

test('a time worked out under a wrong date is not waited for', () => {
  const next = { at: Date.parse('2037-01-01T09:00Z'), zone: 'UTC' };
  expect(dueAt(daily(), next, Date.parse('2027-01-01T08:00Z'), 'UTC')).toBe(Date.parse('2027-01-01T09:00Z'));
});
