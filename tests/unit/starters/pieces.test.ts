import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { finderIn } from '../../../resources/skills/contract-review/_contract.js';
import { readExport } from '../../../resources/skills/receipts-to-expenses/_bank.js';
import { markDuplicates } from '../../../resources/skills/receipts-to-expenses/_duplicates.js';
import { mentions } from '../../../resources/skills/receipts-to-expenses/gather.js';
import { isUnclear } from '../../../resources/skills/tidy-folder/_names.js';
import { planMoves } from '../../../resources/skills/tidy-folder/move.js';
import { putTogether, takeApart } from '../../../resources/skills/translate-documents/_passages.js';

const SEEDED = { seed: 7, numRuns: 200 };

test('an amount is confirmed in any notation, but not as a part of another', () => {
  for (const text of ['1,234.50', 'Summe 1.234,50 €', '1 234,50', "CHF 1'234.5", '合计：¥1234.50元'])
    expect(mentions(text, 1234.5), text).toBe(true);
  for (const text of ['11,234.50', '1234.55', '12345']) expect(mentions(text, 1234.5), text).toBe(false);
});

test('a payment is counted once, and two equal payments twice', () => {
  const paid = (file, more) => ({
    file,
    seller: 'Northline Rail',
    date: '2026-03-02',
    total: 4,
    currency: 'EUR',
    ...more,
  });
  const entries = [
    paid('bank.csv', { line: 1, seller: 'NORTHLINE 0042', date: '2026-03-04' }),
    paid('bank.csv', { line: 2, seller: 'NORTHLINE 0042', date: '2026-03-04' }),
    paid('bank.csv', { line: 3, seller: 'NORTHLINE 0042', date: '2026-03-04' }),
    paid('overlap.csv', { line: 1, seller: 'NORTHLINE 0042', date: '2026-03-20' }),
    paid('again.csv', { line: 1, seller: 'NORTHLINE 0042', date: '2026-03-20' }),
    paid('out.jpg', { number: 'A1' }),
    paid('back.jpg', { number: 'A2' }),
    paid('out copy.pdf', { number: 'a-1' }),
    paid('london.jpg', { currency: 'GBP' }),
  ];
  markDuplicates(entries);
  expect(entries.map(({ repeats }) => repeats?.file ?? '')).toEqual([
    ...['out.jpg', 'back.jpg', '', '', 'overlap.csv'],
    ...['', '', 'out.jpg', ''],
  ]);
});

test('an export that marks spending in a column of its own is not read by sign', async () => {
  const rows = [
    ['2026-03-01', '云杉咖啡', 30, '支出'],
    ['2026-03-02', '客户', 500, '收入'],
  ];
  const table = { columns: ['时间', '对方', '金额(元)', '收/支'].map((name) => ({ name })), notes: [] };
  const columns = { date: 0, payee: 1, amount: 2, sign: 'negative' };
  expect(await readExport({ table, columns }, { query_table: async () => ({ rows }) })).toMatchObject([
    { total: 30, currency: 'CNY', isIncome: false, doubts: [] },
    { isIncome: true },
  ]);
});

test('whatever the model answers, a plan keeps each file, its kind and the folder’s bounds', () => {
  const name = fc.constantFrom('a', 'A', 'a.txt', '../up', '.hidden', 'con', 'b/c', '', '..', 'é', 'e\u0301');
  const paths = fc.subarray(['a', 'a.txt', 'b.txt', 'c.txt', 'A/a.txt', 'é/b.txt', 'x.pdf'], { minLength: 1 });
  fc.assert(
    fc.property(paths, fc.array(fc.record({ folder: name, new_name: name }), { minLength: 7 }), (all, answers) => {
      const places = answers.map((place, index) => ({ ...place, number: index + 1 }));
      const placed = [{ files: all.map((path) => ({ path, mayRename: true })), places }];
      const plan = planMoves(all, { placed, choices: answers.map(({ folder }) => folder) });
      expect(plan.map(({ path }) => path)).toEqual(all);
      const moves = plan.filter(({ to }) => to);
      const names = [...all, ...moves.map(({ to }) => to)].map((path) => path.normalize().toLowerCase());
      expect(new Set(names).size).toBe(names.length);
      for (const { path, to } of moves) {
        expect(to).toMatch(/^[^./][^/]*\/[^./][^/]*$/);
        expect(to.endsWith(/\.\w+$/.exec(path)?.[0] ?? '')).toBe(true);
      }
    }),
    SEEDED,
  );
  const names = ['scan0012.pdf', 'Copy of Untitled (2).docx', '新建文本文档.txt', 'Tax 2025.pdf', '租赁合同.docx'];
  expect(names.map(isUnclear)).toEqual([true, true, true, false, false]);
});

test('a quotation is found across line breaks, whole, and never with another figure', () => {
  const find = finderIn(
    '4.1 Fees are fixed. The Supplier shall not raise\nthe fee by over 1.5% a year.\n第五条 乙方逾期交付的，应支付违约金。',
  );
  expect(find('“raise the fee by over 1.5% a year”')).toMatchObject({
    clause: '4.1',
    words: 'The Supplier shall not raise the fee by over 1.5% a year.',
  });
  expect(find('逾期交付的,应支付')).toMatchObject({ clause: '第五条', words: '乙方逾期交付的，应支付违约金。' });
  for (const quote of [
    'raise the fee by over 15% a year',
    'raise the fee by over 1',
    'The Supplier shall raise the fee',
    'fee',
  ])
    expect(find(quote), quote).toBeUndefined();
});

test('a document comes apart into short passages, and together again with nothing lost', () => {
  const bit = fc.constantFrom(
    '# ',
    '- ',
    '1. ',
    ' | ',
    '\t',
    '\n',
    '\n\n',
    '12',
    'Tea. ',
    '茶。',
    'long '.repeat(400),
    '长'.repeat(1500),
  );
  fc.assert(
    fc.property(fc.array(bit), (bits) => {
      const { passages, layout } = takeApart(bits.join(''), { isWrapped: false });
      expect(putTogether(layout, passages).join('\n')).toBe(bits.join(''));
      expect(
        putTogether(
          layout,
          passages.map(() => ''),
        ).join(''),
      ).not.toMatch(/\p{L}/u);
      expect(passages.every(({ length }) => length <= 1200)).toBe(true);
    }),
    SEEDED,
  );
  const page = 'Title\nThis sentence is long enough to have been broken by the edge of\nthe page.\n2. Next';
  expect(takeApart(page, { isWrapped: true }).passages).toEqual([
    'Title',
    expect.stringMatching(/of the page\.$/),
    'Next',
  ]);
});
