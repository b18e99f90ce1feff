import { expect, test } from 'vitest';
import { caseText, parseCase } from '../../../src-main/library/cases/format.ts';
import { says } from '../../../src-main/runs/skill-tests/matching.ts';

test('a case means what was typed, and survives being saved', () => {
  const text =
    'Input: Invoice #5\r\nfields: {rate: 1.234, code: 007}\r\nattach: a.csv\r\nexpect:\r\n- Never says: 12.50 # old';
  const read = parseCase(text);
  expect(read).toMatchObject({
    input: 'Invoice #5',
    fields: { rate: 1.234, code: '007' },
    attach: ['a.csv'],
    expect: [{ never_says: '12.50' }],
  });
  expect(parseCase(caseText(read))).toEqual(read);
});

test.each([
  ['input: x\nexpect:\n  - say: 4', /Line 3: “say” means nothing here/],
  ['expect:\n  - says: a\n    forked: b', /Line 2: Give says and forked a line each/],
  ['expect:\n  - column: Total\n    says: 4', /needs a file/],
  ['input: a: b', /Line 1: .*quotes/],
  ['', /Use name, input/],
])('a mistake is named: %j', (text, message) => expect(() => parseCase(text)).toThrow(message));

test.each([
  ['Total: **$1,234.50**.', 'total: $1234.5', true],
  ['共42个', '42', true],
  ['10-42', '42', true],
  ['142, 42.5, -42 and 1,042', '42', false],
  ['It is unpaid', 'paid', false],
])('%j says %j: %s', (text, wanted, result) => expect(says(text, wanted)).toBe(result));
