import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { viewRequest } from '../../../src-main/desktop/request-view.ts';
import { trayMenu } from '../../../src-main/desktop/tray-menu.ts';
import { fitAnswer } from '../../../src-main/inbox/answers.ts';
import { pageOfRun } from '../../../src-renderer/shared/routes.ts';
import { request } from './requests.ts';

const labels = (fields, platform = 'linux') => viewRequest(request(fields), platform).buttons.map(({ label }) => label);

describe('a request that can be read whole', () => {
  test('shows its title, body and command, with Approve and Reject', () => {
    const view = viewRequest(request({ body: 'All\tthree.\r\n\r\nToday.', code: 'pay  --all\n' }), 'linux');
    expect(view).toMatchObject({ heading: 'Pay the bills', text: 'Pay them?\nAll three.\nToday.\npay  --all' });
    expect(view.buttons).toEqual([
      { label: 'Approve', act: { type: 'answer', id: 'r1', answer: { decision: 'approved' } } },
      { label: 'Reject', act: { type: 'answer', id: 'r1', answer: { decision: 'rejected' } } },
    ]);
  });

  test.each(['支付这三张账单吗？', 'Invite the 👨‍👩‍👧 family?', 'می‌خواهید؟'])('may be %s', (title) =>
    expect(labels({ title })).toEqual(['Approve', 'Reject']),
  );

  test('takes its own labels, and its fix', () => {
    const blocked = { kind: 'blocked', labels: { approve: 'Try again', reject: 'Stop' } };
    const fix = { label: 'Add credit', url: 'https://example.com/credit' };
    expect(labels({ ...blocked, fix })).toEqual(['Try again', 'Stop', 'Add credit']);
    const acts = [fix, { label: 'Check', screen: 'models' }].map(
      (fix) => viewRequest(request({ ...blocked, fix }), 'linux').buttons[2].act,
    );
    expect(acts).toEqual([
      { type: 'link', url: fix.url },
      { type: 'open', route: '/settings?section=models' },
    ]);
  });
});

test.each([
  ['a long body', { body: 'word '.repeat(80) }],
  ['many lines', { body: 'a\nb\nc\nd\ne\nf' }],
  ['wide letters', { body: '账'.repeat(140) }],
  ['a long command', { code: `echo ${'a'.repeat(300)}` }],
  ['a command of two lines', { code: 'echo hello\nrm notes.txt' }],
  ['a carriage return', { code: 'rm notes.txt\recho hello' }],
  ['an escape', { body: '\u001b[2K' }],
  ['reversed text', { title: 'Open \u202efdp.exe?' }],
  ['a joiner in a command', { code: 'l\u200ds' }],
  ['a null', { title: 'Pay\0 them?' }],
  ['half a character', { title: 'Pay \ud83d?' }],
])('%s brings Review in place of Approve', (_, fields) => expect(labels(fields)).toEqual(['Review', 'Reject']));

test('what fits depends on the system', () => {
  const fourLines = { body: 'a\nb\nc\nd' };
  expect([labels(fourLines)[0], labels(fourLines, 'win32')[0]]).toEqual(['Approve', 'Review']);
  const manyBytes = { body: 'я'.repeat(130) };
  expect([labels(manyBytes, 'win32')[0], labels(manyBytes, 'darwin')[0]]).toEqual(['Approve', 'Review']);
});

test.each([
  [{ options: ['Red', 'Green', 'Blue'] }, ['Red', 'Green', 'Blue']],
  [{ options: ['1', '2', '3', '4'] }, ['Answer']],
  [{ options: ['Only'] }, ['Answer']],
  [{ options: ['Yes', 'Yes, and delete the originals too'] }, ['Answer']],
  [{ options: ['Yes', 'No\nreally'] }, ['Answer']],
  [{ options: ['Yes', 'No'], body: 'word '.repeat(80) }, ['Review']],
  [{ kind: 'text' }, ['Answer']],
])('the question %j offers %j', (fields, expected) => expect(labels({ kind: 'choice', ...fields })).toEqual(expected));

test('whatever is asked, agreeing needs every word on show, and each answer fits', () => {
  const text = fc.oneof(fc.string({ maxLength: 200 }), fc.string({ unit: 'binary' }), fc.lorem({ maxCount: 60 }));
  const fields = fc.record({
    kind: fc.constantFrom('approval', 'command', 'choice', 'text'),
    title: text,
    body: text,
    code: text,
    options: fc.array(fc.lorem({ maxCount: 3 }), { maxLength: 4 }),
  });
  let agreeable = 0;
  const holds = (fields) => {
    const view = viewRequest(request(fields), 'linux');
    expect(view.text).not.toMatch(/[\0\r\u202a-\u202e\u2066-\u2069]/);
    for (const { answer } of view.buttons.map(({ act }) => act).filter(({ type }) => type === 'answer')) {
      expect(fitAnswer(request(fields), answer)).toMatchObject(answer);
      if (answer.decision === 'rejected') continue;
      agreeable++;
      for (const word of `${fields.title} ${fields.body}`.split(/\s+/)) expect(view.text).toContain(word);
      expect(view.text).toContain(fields.code);
    }
  };
  fc.assert(fc.property(fields, holds), { seed: 7, numRuns: 1000 });
  expect(agreeable).toBeGreaterThan(50);
});

describe('the tray menu', () => {
  const labelsOf = (entries) => entries.map((entry) => entry.label ?? '-');

  test('shows all of a command over several rows, and keeps its ampersands', () => {
    const code = `cp a_1.txt ${'b'.repeat(70)} && echo  'done with it'`;
    const [count, { submenu }] = trayMenu([request({ code })], []);
    expect(count.label).toBe('1 request is waiting for you');
    const rows = labelsOf(submenu);
    expect(rows.slice(2, -4).join('')).toBe(code.replace('&&', '&&&&'));
    expect(rows.slice(-4)).toEqual(['-', 'Approve', 'Reject', 'Open']);
  });

  test('offers Review for what cannot be read whole', () => {
    const [, { submenu }] = trayMenu([request({ body: 'word '.repeat(80) })], []);
    expect(labelsOf(submenu).slice(-3)).toEqual(['-', 'Review', 'Reject']);
  });

  test.each(['@helper', '@scaffold', 'tidy'])('leads to the page that the window has for a run of %s', (skill) => {
    const run = { id: 'a1', skill, title: 'Job', status: 'running', paused: false };
    expect(trayMenu([], [run]).find(({ label }) => label === 'Working: Job').act.route).toBe(pageOfRun(run));
  });

  test('stays short however much is open', () => {
    const requests = Array.from({ length: 500 }, (_, index) => request({ id: `r${index}` }));
    const menu = trayMenu(requests, [{ id: 'run', title: 'R&D', status: 'running', paused: false }]);
    expect(labelsOf(menu).slice(9)).toEqual([
      '492 more…',
      '-',
      'Working: R&&D',
      '-',
      'Open Skillbook',
      'Quit Skillbook',
    ]);
  });
});
