import { existsSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { query } from '../../../src-main/workspace/documents/read/tables/query.ts';
import { saved, workbook } from './support/files.ts';

const source = (name, content) => ({ name, file: saved(name, content) });
const ask = (sources, sql, page) => query([sources].flat(), sql, { page: 1, rows: 100, characters: 10_000, ...page });
const rowsFor = async (sources, sql) => (await ask(sources, sql)).rows;

const bank = source('Bank 2026.csv', 'Invoice No,Payee,Paid\n1,Müller,1000.10\n2,Acme,0.20\n3,Acme,5\n');

test('tables of several files and sheets go by the names that a model would guess', async () => {
  const books = source(
    'books.xlsx',
    workbook({
      Due: [
        ['Invoice', 'Due'],
        [1, 1000],
        [2, 0.2],
      ],
      'Old items': [
        ['n', 'm'],
        [9, 8],
      ],
    }),
  );
  for (const [paid, due] of [
    ['t1', 't2'],
    ['bank_2026', 'books'],
    ['"Bank 2026.csv"', 'Due'],
  ]) {
    const sql = `SELECT 'INV-' || Invoice, Paid - d.Due FROM ${paid} JOIN ${due} d ON "Invoice No" = Invoice;`;
    expect(await rowsFor([bank, books], sql)).toEqual([
      ['INV-1', 0.1],
      ['INV-2', 0],
    ]);
  }
  expect(await rowsFor(books, 'SELECT n / 2 FROM books_old_items')).toEqual([[4.5]]);
});

test('sums and differences of money are exact', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.integer({ min: -1e10, max: 1e10 }), { minLength: 1, maxLength: 40 }),
      async (cents) => {
        const file = source('a.csv', `Name,Amount\n${cents.map((one) => `a,${(one / 100).toFixed(2)}`).join('\n')}`);
        const sum = cents.reduce((a, b) => a + b);
        const sql = `SELECT sum(Amount), sum(Amount) - (${(sum - 7) / 100}), sum(Amount * 3) FROM t1`;
        expect(await rowsFor(file, sql)).toEqual([[sum / 100, 0.07, (sum * 3) / 100]]);
      },
    ),
    { seed: 7, numRuns: 100 },
  );
  expect(await rowsFor(bank, 'SELECT 1e-12 * 3, 1.0 / 1024, 0.1 + 0.2 - 0.3')).toEqual([[3e-12, 0.0009765625, 0]]);
  expect(await rowsFor(bank, 'SELECT sum(Paid) OVER (ROWS 1 PRECEDING) FROM t1')).toEqual([[1000.1], [1000.3], [5.2]]);
});

test('text is never summed as if it were a number', async () => {
  const file = source('a.csv', 'Name,Cost\na,1\nb,about 20\nc,2\n');
  await expect(ask(file, 'SELECT sum("Cost (text)") FROM t1')).rejects.toThrow('"about 20" is text');
  const { rows, notes } = await ask(file, 'SELECT sum(Cost) FROM t1');
  expect([rows, notes]).toEqual([[[3]], [expect.stringContaining('row 3 ("about 20")')]]);
});

test('text among numbers or dates is no number and no match, and can still be listed', async () => {
  const file = source(
    'a.csv',
    'Order,Qty,Cost,Due\n1,2,600,2026-01-05\n2,3,TBD,soon\n3A,4,n/a,2026-03-01\n4,5,TBD,2026-01-06\n',
  );
  expect((await rowsFor(file, 'SELECT Qty * Cost FROM t1')).flat()).toEqual([1200, null, null, null]);
  expect(await rowsFor(file, 'SELECT avg(Qty * Cost), max(Cost), max(Due) FROM t1')).toEqual([
    [1200, 600, '2026-03-01'],
  ]);
  const { rows, notes } = await ask(file, 'SELECT "Order" FROM t1 WHERE Cost > 500');
  expect(rows).toEqual([[1]]);
  expect(notes[0]).toContain('row 3 ("TBD"), row 4 ("n/a"), row 5 ("TBD")');
  expect(await rowsFor(file, `SELECT * FROM t1 WHERE "Order" = '3A'`)).toEqual([
    ['3A', 4, null, '2026-03-01', 'n/a', null],
  ]);
});

test('a doubtful column can be shown, but must be converted before it is calculated with', async () => {
  const file = source('a.csv', 'Date;Cost\n03/04/2026;1,234\n05/06/2025;\n');
  expect((await ask(file, 'SELECT Date, "Cost" FROM t1')).notes).toHaveLength(2);
  for (const sql of [
    `strftime('%m', "Date") FROM t1`,
    `* FROM t1 WHERE Date >= '2026'`,
    '2 * Cost FROM t1',
    '* FROM t1 ORDER BY t1.Date',
    'to_date(Date) FROM t1',
  ])
    await expect(ask(file, `SELECT ${sql}`), sql).rejects.toThrow(/two ways/);
  const sql = `SELECT strftime('%m', to_date("Date", 'dmy')), sum(to_number(Cost, '.')) FROM t1 WHERE Cost NOT NULL`;
  expect(await rowsFor(file, sql)).toEqual([['04', 1234]]);
});

test.each([
  'sum(c * 1) FROM (SELECT Cost AS c FROM t1)',
  'sum(CAST(trim(Cost) AS REAL)) FROM t1',
  'sum(c * 2) FROM (SELECT coalesce(Cost, 0) c FROM t1)',
  'Name, Date FROM t1 ORDER BY 2',
  'Date AS d FROM t1 ORDER BY d',
  'Name FROM t1 ORDER BY Name IS NULL, Date DESC LIMIT 1',
  `count(*) FROM (SELECT Date d FROM t1) WHERE d > '2026-01-01'`,
  `count(*) FROM t1 WHERE Date = '2026-04-03'`,
  `sum(to_number(c, '.')) FROM (SELECT Cost c FROM t1) WHERE c > 100`,
])('a doubt cannot be slipped past with SELECT %s', async (sql) => {
  const file = source('a.csv', 'Name;Date;Cost\na;03/04/2026;1,234\nb;05/06/2025;7\nc;04/03/2026;\n');
  await expect(ask(file, `SELECT ${sql}`)).rejects.toThrow(/two ways/);
});

test('a query that no reading changes is answered', async () => {
  const file = source('a.csv', 'Name;Date;Cost\na;03/04/2026;1,234\nb;05/06/2025;7\n');
  for (const [sql, rows] of Object.entries({
    '* FROM t1 ORDER BY Name DESC LIMIT 1': [['b', '05/06/2025', '7']],
    [`count(Cost), 'max(Cost)' FROM t1`]: [[2, 'max(Cost)']],
    [`sum(to_number(c, ',')) FROM (SELECT Cost c FROM t1)`]: [[8.234]],
    [`Date, to_date(Date, 'mdy') AS Day FROM t1 ORDER BY Day LIMIT 1`]: [['05/06/2025', '2025-05-06']],
    [`to_date(Date, 'dmy'), to_date(Date, 'mdy') FROM t1 LIMIT 1`]: [['2026-04-03', '2026-03-04']],
  }))
    expect(await rowsFor(file, `SELECT ${sql}`), sql).toEqual(rows);
});

test('a workbook’s own numbers keep their value beside doubtful text', async () => {
  const file = source(
    'a.xlsx',
    workbook({
      Data: [
        ['Name', 'Cost'],
        ['a', 2.125],
        ['b', '1,250'],
      ],
    }),
  );
  expect(await rowsFor(file, `SELECT sum(to_number(Cost, ',')) FROM t1`)).toEqual([[3.375]]);
});

test('amounts in several currencies are summed one currency at a time', async () => {
  const file = source('a.csv', 'Name,Cost\na,$5\nb,€6\nc,$7\n');
  await expect(ask(file, 'SELECT sum(c * 1) FROM (SELECT Cost c FROM t1)')).rejects.toThrow(/mixes \$ and €/);
  expect(await rowsFor(file, `SELECT sum(to_number(Cost)) FROM t1 WHERE Cost LIKE '$%'`)).toEqual([[12]]);
});

test('an amount is not divided as a whole number for the sake of its name', async () => {
  const file = source('a.csv', 'Cost per year,月薪,Paid on account,Order ID,Fiscal year\n5,5,5,5,2026\n');
  const sql = `SELECT "Cost per year" / 2, 月薪 / 2, "Paid on account" / 2, "Order ID" || '-' || "Fiscal year" FROM t1`;
  expect(await rowsFor(file, sql)).toEqual([[2.5, 2.5, 2.5, '5-2026']]);
});

test.each([
  ['one under the other', 'Shop,Cost\na,1\nb,2\nc,4\nTotal,7\n\nStock\nItem,Count\nx,10\ny,20\n'],
  ['side by side', 'Item,Count,,Shop,Cost\nx,10,,a,1\ny,20,,b,2\nTotal,30,,c,4\n,,,d,0\n'],
])('two tables on a sheet, %s, are kept apart', async (_, csv) => {
  const grid = csv.split('\n').map((line) => line.split(','));
  for (const file of [source('a.csv', csv), source('a.xlsx', workbook({ Data: grid }))]) {
    const other = file.name === 'a.csv' ? 'a_2' : 'a_data';
    const { rows, notes } = await ask(file, `SELECT sum(Cost), (SELECT sum(Count) FROM ${other}) FROM t1`);
    expect(rows).toEqual([[7, 30]]);
    expect(notes.join()).toMatch(/one of 2 tables.*"Item Count"/);
  }
});

test('an error lists the tables and their columns', async () => {
  await expect(ask(bank, 'SELECT "Amount" FROM t1')).rejects.toThrow(
    /no such column.*\nTable bank_2026 \(3 rows\): "Invoice No" number, "Payee" text, "Paid" number/,
  );
});

test('nothing but reading is possible', async () => {
  const other = `${bank.file}.db`;
  for (const sql of [
    `ATTACH '${other}' AS other`,
    `VACUUM INTO '${other}'`,
    'PRAGMA query_only = OFF',
    'WITH a AS (SELECT 1) DELETE FROM bank_2026 RETURNING *',
    'SELECT 1; DROP TABLE bank_2026',
    `SELECT load_extension('${other}')`,
  ])
    await expect(ask(bank, sql), sql).rejects.toMatchObject({ code: 'bad-query' });
  expect(existsSync(other)).toBe(false);
  expect(await rowsFor(bank, 'SELECT count(*) FROM t1')).toEqual([[3]]);
});

test('results come in pages, and follow a file that changes', async () => {
  const file = source('a.csv', 'n\n1\n2\n3\n');
  expect(await ask(file, 'SELECT * FROM a', { page: 2, rows: 2 })).toMatchObject({ rows: [[3]], total: 3, pages: 2 });
  writeFileSync(file.file, 'n\n40\n');
  expect(await rowsFor(file, 'SELECT * FROM a')).toEqual([[40]]);
});
