import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rowsOf } from '../../../src-main/workspace/documents/read/tables/load.ts';
import { saved, workbook } from './support/files.ts';

const read = (content, name = 'a.csv', sheet) => rowsOf(saved(name, content), sheet, 1000);
const column = async (...values) => {
  const { rows, notes } = await read(`Name;Value\n${values.map((value, index) => `n${index};${value}`).join('\n')}`);
  return { values: rows.map((row) => row[1]), notes: notes.join('\n') };
};

const COLUMNS = ['Date', 'Name', 'Code', 'Amount'];
const ROWS = [
  ['2026-01-15', 'Müller', '007', 1234.5],
  ['2026-02-03', 'Café', '120', -20.1],
];
const CLEAN = 'Date,Name,Code,Amount\n2026-01-15,Müller,007,1234.50\n2026-02-03,Café,120,-20.10\n';

describe('a table reads as the clean one does', () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      'a BOM and CRLF': `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`,
      'UTF-16 with tabs': Buffer.from(`\uFEFF${CLEAN.replaceAll(',', '\t')}`, 'utf16le'),
      'Windows-1252': Buffer.from(CLEAN, 'latin1'),
      'a sep= line': `sep=|\n${CLEAN.replaceAll(',', '|')}`,
      'German habits': 'Date;Name;Code;Amount\n15.01.2026;Müller;007;1.234,50 €\n03.02.2026;Café;120;20,10- €\n',
      'American habits': 'Date,Name,Code,Amount\n1/15/26,Müller,="007","$1,234.50"\n2/3/26,Café,120,($20.10)\n',
      'month names': CLEAN.replace('2026-01-15', '15-Jan-26').replace('2026-02-03', '"February 3, 2026"'),
      'titles and blank rows': `Statement, first quarter\nAccount:,123\n\n${CLEAN.replace('\n2026-02', '\n,,,\n2026-02')}`,
      'a totals row and a footnote': `${CLEAN}Total,,,1214.40\n\nPrinted on Monday\n`,
      'a totals row without a label': `${CLEAN},,,1214.40\n`,
      subtotals: `${CLEAN.replace('\n2026-02', '\n,Müller Total,,1234.5\n2026-02')},Café Total,,-20.1\n,Grand Total,,1214.4\n`,
      'a repeated header': CLEAN.replace('\n2026-02', '\nDate,Name,Code,Amount\n2026-02'),
      'a row of units': CLEAN.replace('\n', '\n,,,[EUR]\n'),
    }),
  )('with %s', async (_, content) =>
    expect(await read(content)).toMatchObject({ columns: COLUMNS, rows: ROWS, total: 2 }),
  );

  test.each(['xlsx', 'biff8', 'ods'])('in a workbook saved as %s, whatever its name', async (bookType) => {
    const day = (v) => ({ t: 'n', v, z: 'dd/mm/yyyy' });
    const rows = [['Report'], [], COLUMNS, [day(46037), 'Müller', '007', 1234.5], [day(46056), 'Café', 120, -20.1]];
    expect(await read(workbook({ Data: rows }, { bookType }), 'a.xls')).toMatchObject({ columns: COLUMNS, rows: ROWS });
  });

  test('in a web page named .xls', async () => {
    const html = [COLUMNS, ...ROWS].map((row) => `<tr>${row.map((cell) => `<td>${cell}</td>`).join('')}</tr>`).join('');
    expect((await read(`<html><table>${html}</table></html>`, 'a.xls')).rows).toEqual(ROWS);
  });
});

test('GBK is recognised from a single name', async () => {
  const bytes = Buffer.concat([Buffer.from('Name,Amount\n'), Buffer.from('d5c5c8fd', 'hex'), Buffer.from(',5\n')]);
  expect((await read(bytes)).rows).toEqual([['张三', 5]]);
});

test.each([
  [
    ['1,234', '5,5'],
    [1.234, 5.5],
  ],
  [
    ['1,234', '1,000,000'],
    [1234, 1_000_000],
  ],
  [
    ['$1,234', '$5'],
    [1234, 5],
  ],
  [
    ["1'234.50", '1 000', '−3', 'n/a', '1,23,456.00'],
    [1234.5, 1000, -3, null, 123_456],
  ],
  [
    ['12%', '7.1%'],
    [0.12, 0.071],
  ],
  [
    ['12345678901234567890', '5'],
    ['12345678901234567890', '5'],
  ],
  [
    ['+4915112345678', '12E3'],
    ['+4915112345678', '12E3'],
  ],
  [
    ['1.2.10', '1.3.11'],
    ['1.2.10', '1.3.11'],
  ],
  [
    ['03/04/2026 1:05 PM', '13/04/2026 00:00'],
    ['2026-04-03 13:05:00', '2026-04-13'],
  ],
  [
    ['2026年3月4日', '2026/3/5'],
    ['2026-03-04', '2026-03-05'],
  ],
])('%j is read as %j', async (texts, values) => expect((await column(...texts)).values).toEqual(values));

test.each([
  [['03/04/2026', '05/06/2026'], /row 2, 03\/04\/2026 can be read in two ways.*2026-04-03 or .*2026-03-04/],
  [['13/04/2026', '04/13/2026', '03/04/2026'], /row 4, 03\/04\/2026 can be read in two ways/],
  [['7', '1,234'], /row 3, 1,234 can be read in two ways.*1234 or .*1\.234/],
  [['$5', '€6'], /mixes \$ and €/],
])('%j stays text, and the doubt is named', async (texts, doubt) => {
  expect(await column(...texts)).toEqual({ values: texts, notes: expect.stringMatching(doubt) });
});

test('one column settles the doubt in another', async () => {
  const { rows } = await read('From;To;Count;Price\n03/04/2026;13/04/2026;1.200;2,50\n');
  expect(rows).toEqual([['2026-04-03', '2026-04-13', 1200, 2.5]]);
});

test.each([
  ['a lone column of decimal commas', 'Amount\n1,5\n22,25\n', ['Amount'], [[1.5], [22.25]]],
  ['a lone column of names', 'Name\nAda\nSmith, Jo\nBo\nCy\n', ['Name'], [['Ada'], ['Smith, Jo'], ['Bo'], ['Cy']]],
  [
    'no header',
    '1,Tea,2.5\n2,Jam,3\n',
    ['column1', 'column2', 'column3'],
    [
      [1, 'Tea', 2.5],
      [2, 'Jam', 3],
    ],
  ],
  ['years as headers', 'Region,2025,2026\nNorth,5,6\n', ['Region', '2025', '2026'], [['North', 5, 6]]],
  ['dates as headers', 'Region,2026-01-01\nNorth,5\n', ['Region', '2026-01-01'], [['North', 5]]],
  [
    'doubled and missing headers',
    ',Cost,cost\na,1,2\nb,3,4\n',
    ['column1', 'Cost', 'cost_2'],
    [
      ['a', 1, 2],
      ['b', 3, 4],
    ],
  ],
  [
    'words alone under a title',
    'Staff\nName,Team,City\nAda,,Leeds\nBo,Sales,York\nCy,IT,Hull\n',
    ['Name', 'Team', 'City'],
    [
      ['Ada', null, 'Leeds'],
      ['Bo', 'Sales', 'York'],
      ['Cy', 'IT', 'Hull'],
    ],
  ],
  [
    'a first row with gaps',
    'Name,Team,City\nAda,,\nBo,Sales,\nCy,IT,\n',
    ['Name', 'Team', 'City'],
    [
      ['Ada', null, null],
      ['Bo', 'Sales', null],
      ['Cy', 'IT', null],
    ],
  ],
  [
    'a customer called Total',
    'Name,Cost\nShell,5\nBP,6\nTotal,20\n',
    ['Name', 'Cost'],
    [
      ['Shell', 5],
      ['BP', 6],
      ['Total', 20],
    ],
  ],
  [
    'a customer whose bill happens to be a sum',
    'Name,City,Qty,Cost\nShell,A,1,5\nBP,B,1,6\nTotal Wine,C,2,20\n',
    ['Name', 'City', 'Qty', 'Cost'],
    [
      ['Shell', 'A', 1, 5],
      ['BP', 'B', 1, 6],
      ['Total Wine', 'C', 2, 20],
    ],
  ],
  [
    'a last row that is only begun',
    'Task,Hours\nPlan,2\nWrite the report for March,\n',
    ['Task', 'Hours'],
    [
      ['Plan', 2],
      ['Write the report for March', null],
    ],
  ],
  [
    'commas inside a semicolon file',
    'Name;Cost\nSmith, Jo, Dr;1,5\nLee, Al, Mr;2,5\n',
    ['Name', 'Cost'],
    [
      ['Smith, Jo, Dr', 1.5],
      ['Lee, Al, Mr', 2.5],
    ],
  ],
])('%s', async (_, content, columns, rows) => expect(await read(content)).toMatchObject({ columns, rows }));

test('a clean table loses no row and changes no value', async () => {
  const word = fc.constantFrom('Ada', 'Total Wine', 'a, b', 'say "hi"', 'x;y', 'two\nlines', 'sum of parts', '北京');
  const row = fc.tuple(
    word,
    fc.integer({ min: -999, max: 999_999 }).map((cents) => cents / 100),
    fc.option(word),
    fc.nat(3),
  );
  const quote = (cell) => (/[,"\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : (cell ?? ''));
  await fc.assert(
    fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 8 }), async (rows) => {
      const csv = ['Name,Amount,Note,Count', ...rows.map((cells) => cells.map(quote).join())].join('\n');
      expect((await read(csv)).rows).toEqual(rows);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('a workbook gives cached results, 1904 dates, padded codes and merged headers, and hidden sheets come last', async () => {
  const rows = [
    ['Day', 'Code', 'Q1', null],
    [null, null, 'Net', 'Tax'],
    [
      { t: 'n', v: 44575.5, z: 'yyyy-mm-dd hh:mm' },
      { t: 'n', v: 42, z: '00000' },
      0.1 + 0.2,
      { t: 'n', v: 0.06, f: 'C3*0.2' },
    ],
  ];
  const change = (book) => {
    book.Workbook = { WBProps: { date1904: true }, Sheets: [{ Hidden: 1 }, {}, {}] };
    book.Sheets.Data['!merges'] = [{ s: { r: 0, c: 2 }, e: { r: 0, c: 3 } }];
  };
  const bytes = workbook(
    {
      Old: [
        ['a', 'b'],
        [1, 2],
      ],
      Cover: [['Our figures']],
      Data: rows,
    },
    { change },
  );
  expect(await read(bytes, 'a.xlsx')).toMatchObject({
    sheets: ['Data', 'Cover', 'Old'],
    columns: ['Day', 'Code', 'Q1 Net', 'Q1 Tax'],
    rows: [['2026-01-15 12:00:00', '00042', 0.3, 0.06]],
  });
  expect((await read(bytes, 'a.xlsx', 'old')).rows).toEqual([[1, 2]]);
  await expect(read(bytes, 'a.xlsx', 'New')).rejects.toThrow('no sheet "New" with data. It has: Data, Cover, Old.');
});

test('a formula that was never calculated is not taken for nothing', async () => {
  const { rows, notes } = await read(
    workbook({
      Data: [
        ['Net', 'Tax'],
        [5, { t: 'n', f: 'A2*0.2' }],
      ],
    }),
    'a.xlsx',
  );
  expect(rows).toEqual([[5, '=A2*0.2']]);
  expect(notes[0]).toMatch(/from B2 on, have no saved result/);
});

test('broken rows are named', async () => {
  await expect(read('a,b\n1,2\n3,"open\n4,5\n')).rejects.toThrow(/Line 3 of a.csv has a quotation mark/);
  await expect(read('Name,Cost\nAda,1\nJo,1,234.50\nBo,3\n')).rejects.toThrow(/Row 3 of a.csv.*more values than/);
});

test.each([
  [
    'subtotals in the column of names',
    'a,1\nb,2\nNorth Total,3\nc,4\nd,5\nSouth Total,9\nGrand Total,12',
    [1, 2, 4, 5],
  ],
  ['an average and a count under the total', 'a,1\nb,5\nTotal,6\nAverage,3\nCount,2', [1, 5]],
  ['an average alone', 'a,1\nMax,5\nAverage,3', [1, 5]],
  ['a total of figures that were rounded', `${'a,14.29\n'.repeat(7)}Total,100.00`, Array(7).fill(14.29)],
  ['groups with blank rows between them', 'a,1\n\nb,n/a\nc,2\n\nd,\ne,3', [1, null, 2, null, 3]],
])('%s add nothing to a sum', async (_, body, costs) => {
  expect((await read(`Name,Cost\n${body}\n`)).rows.map(([, cost]) => cost)).toEqual(costs);
});

test('times of day are on the 24-hour clock, so that they sort', async () => {
  const bytes = workbook({
    Data: [
      ['Name', 'End'],
      ['Ada', { t: 'n', v: 0.6875, z: 'h:mm AM/PM' }],
    ],
  });
  expect((await read(bytes, 'a.xlsx')).rows).toEqual([['Ada', '16:30:00']]);
});

test('tables with the same header are told apart by their titles', async () => {
  const part = (title, a, b) => `${title}\nItem,Sum\na,${a}\nb,${b}\nTotal,${a + b}\n`;
  const { columns, rows } = await read(`${part('Income', 5, 6)}\n${part('Costs', 1, 2)}`);
  expect([columns, ...rows].map(String)).toEqual([
    'Item,Sum,Section',
    'a,5,Income',
    'b,6,Income',
    'a,1,Costs',
    'b,2,Costs',
  ]);
});
