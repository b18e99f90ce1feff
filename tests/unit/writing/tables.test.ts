import * as fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { appendCsv, appendText, csvOfRows, csvOfText } from '../../../src-main/workspace/documents/write/csv.ts';
import { parseTables } from '../../../src-main/workspace/documents/write/parse-tables.ts';
import { writeWorkbook } from '../../../src-main/workspace/documents/write/xlsx/index.ts';
import { copied } from '../../../src-main/workspace/documents/write/xlsx/references.ts';
import { partOf, sheetsIn, workbookOf } from '../../support/workbooks.ts';
import { workbook } from '../reading/support/files.ts';

const write = (content, old, sheet, append) =>
  writeWorkbook(
    'a.xlsx',
    parseTables(content, []).map((grid) => ({ ...grid, sheet: sheet ?? grid.sheet })),
    old,
    append,
  );
const add = (content, old) => write(content, old, 'my costs', true);
const costs = ({ bytes }) => sheetsIn(bytes)['My costs'];
const HEADER = ['Date', 'Shop', 'Amount'];

test.each([
  ['CSV', 'Name,Code,Id,Day,Sum\n茶,007,12345678901234567890,2026-03-01,-1234.50\n=1+1,12,5,2026-02-30,7'],
  [
    'semicolons',
    'Name;Code;Id;Day;Sum\r\n茶;007;12345678901234567890;2026-03-01;-1.234,50\r\n=1+1;12;5;2026-02-30;7\r\n',
  ],
  [
    'Markdown',
    '|Name|Code|Id|Day|Sum|\n|-|-|-|-|-:|\n|**茶**|007|12345678901234567890|2026-03-01|-1,234.50|\n|=1+1|12|5|2026-02-30|7|',
  ],
  [
    'JSON',
    '[{"Name":"茶","Code":"007","Id":12345678901234567890,"Day":"2026-03-01","Sum":-1234.5},{"Name":"=1+1","Code":"12","Day":"2026-02-30","Sum":7}]',
  ],
])('%s becomes numbers, dates and text', (_, content) => {
  const { bytes } = write(content);
  expect(sheetsIn(bytes).Sheet1).toMatchObject({
    A2: { t: 's', v: '茶' },
    B2: { t: 's', v: '007' },
    C2: { t: 's', v: '12345678901234567890' },
    D2: { t: 'n', v: 46082, w: '2026-03-01' },
    E2: { t: 'n', v: -1234.5 },
    A3: { t: 's', v: '=1+1' },
    B3: { t: 's', v: '12' },
    D3: { t: 's', v: '2026-02-30' },
    E3: { t: 'n', v: 7 },
  });
  expect(partOf(bytes, 'xl/worksheets/sheet1.xml')).toMatch(/^(?!.*<f>).*state="frozen"/s);
});

test('any text comes back as it went in, and never as a formula', () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@<>&"\' \n,;(|a中😀') }).map((middle) => `${middle}x`);
  fc.assert(
    fc.property(text, (value) => {
      const { A2 } = sheetsIn(writeWorkbook('a.xlsx', [{ rows: [['A'], [value]] }]).bytes).Sheet1;
      expect([A2.v, A2.f]).toEqual([value, undefined]);
      for (const delimiter of [',', ';']) {
        const cells = Papa.parse(
          csvOfRows(
            [
              ['A', 'B'],
              ['a', value],
            ],
            ',',
          ).toString(),
          { delimiter },
        ).data.flat();
        expect(cells.filter((cell) => /^([=@]\S|[+-][^\s,;]*[(|])/.test(cell))).toEqual([]);
      }
    }),
    { seed: 7, numRuns: 30 },
  );
});

test('a formula is written on request, with its value', () => {
  const made = write(
    '{"One":[["N"],[2],[3.5],[{"$formula":"=SUM(A2:A3)*2"}]],"A/B":[{"M":{"$formula":"One!A4-1"},"T":{"$formula":"TODAY()"}}]}',
  );
  expect(sheetsIn(made.bytes)).toMatchObject({ One: { A4: { f: 'SUM(A2:A3)*2', v: 11 } }, 'A-B': { A2: { v: 10 } } });
  expect(made.notes.join()).toMatch(/named A-B.*1 formula/);
});

test('copying a formula moves only its relative references', () => {
  expect(copied(`LOG10(A1)+$B$2+'Q1 A1'!C$3&"A1"&Tab1[A1]+SUM(D:D,Q1!E5:F6)`, 2)).toBe(
    `LOG10(A3)+$B$2+'Q1 A1'!C$3&"A1"&Tab1[A1]+SUM(D:D,Q1!E7:F8)`,
  );
});

test('new rows land above the totals, in the look and with the formulas of the last, and all ranges grow', () => {
  const old = workbookOf(
    [
      ['Costs'],
      [...HEADER, 'Tax', 'Running'],
      [46023, 'Tea', 10, { xml: '<f t="shared" si="0" ref="D3:D4">C3*0.2</f><v>2</v>' }, ['=SUM(C$3:C3)', 10]],
      [46024, 'Taxi', 20, { xml: '<f t="shared" si="0"/><v>4</v>' }, ['=SUM(C$3:C4)', 30]],
      [null, 'Total', ['=SUM(C3:C4)', 30], ['=SUM(Tax)', 6]],
      [],
      ['Checked'],
    ],
    {
      summary: [
        [
          ["='My costs'!C5", 30],
          ['=SUM(A2:A4)+RAND()', 0.5],
          ['=IF(A1&gt;50,1,0)', 0],
        ],
      ],
      after: '<mergeCells><mergeCell ref="A7:C7"/></mergeCells><conditionalFormatting sqref="C3:C4"/>',
      names: `<definedNames><definedName name="Tax">'My costs'!$D$3:$D$4</definedName></definedNames>`,
      parts: {
        'xl/charts/chart1.xml': `<chart><f>'My costs'!$C$3:$C$4</f></chart>`,
        'customXml/own.xml': '<a   b="1"/>',
      },
    },
  );
  const made = add('amount,Shop,Date\n1200.5,火车,2026-02-01\n-4,=cmd(),2026-02-02', old);
  expect(costs(made)).toMatchObject({
    A5: { w: '01/02/2026' },
    C5: { w: '1,200.50' },
    B6: { t: 's', v: '=cmd()' },
    D6: { f: 'C6*0.2', v: -0.8 },
    E4: { f: 'SUM(C$3:C4)', v: 30 },
    E6: { f: 'SUM(C$3:C6)', v: 1226.5 },
    C7: { f: 'SUM(C3:C6)', v: 1226.5 },
    D7: { v: 245.3 },
    A9: { v: 'Checked' },
  });
  expect(sheetsIn(made.bytes).Summary).toMatchObject({ A1: { f: "'My costs'!C7", v: 1226.5 }, B1: { v: 0.5 } });
  // A value that could not be worked out is removed, not left stale.
  expect(partOf(made.bytes, 'xl/worksheets/b.xml')).toContain('1,0)</f></c>');
  expect(partOf(made.bytes, 'xl/worksheets/a.xml')).toMatch(/ref="A9:C9".*sqref="C3:C6"/);
  expect(partOf(made.bytes, 'xl/charts/chart1.xml')).toContain('$C$3:$C$6');
  expect(partOf(made.bytes, 'customXml/own.xml')).toBe('<a   b="1"/>');
});

test('an Excel table grows with its rows, and is not replaced', () => {
  const columns = HEADER.map((name) => `<tableColumn name="${name}"/>`).join('');
  const table = `<table displayName="T" ref="A1:C3" totalsRowCount="1"><autoFilter ref="A1:C2"/><tableColumns>${columns}</tableColumns></table>`;
  const old = workbookOf([HEADER, [46023, 'Tea', 10], ['All', null, ['=SUBTOTAL(109,[Amount])', 10]]], {
    parts: { 'xl/tables/t.xml': table },
  });
  const made = add('2026-01-05,Bus,5', old);
  expect(partOf(made.bytes, 'xl/tables/t.xml')).toMatch(/ref="A1:C4".*ref="A1:C3"/);
  expect(costs(made)).toMatchObject({ B3: { v: 'Bus' }, C4: { v: 15 } });
  expect(() => write('a\n1', old, 'My costs')).toThrow(/Excel table/);
});

test('a template’s empty rows are filled before any is inserted', () => {
  const old = workbookOf([HEADER, [], [], ['Total', null, ['=SUM(C2:C3)', 0]]]);
  const once = add('Shop,Amount\nTea,3\nBus,4', old);
  expect(costs(once)).toMatchObject({ B2: { v: 'Tea' }, C4: { f: 'SUM(C2:C3)', v: 7 } });
  expect(costs(add('Shop,Amount\nInn,5', once.bytes))).toMatchObject({
    B4: { v: 'Inn' },
    C5: { f: 'SUM(C2:C4)', v: 12 },
  });
  expect(costs(add('Shop,Amount\na,1\nb,2\nc,3', old)).C7).toMatchObject({ v: 6 });
});

test('a total counts formulas that were saved without their value', () => {
  const rows = [
    [1, 'a', ['=2*3', '']],
    [2, 'b', ['=2*4', 0]],
    ['Total', null, ['=SUM(C2:C3)', '']],
  ];
  expect(costs(add('Shop,Amount\nc,1', workbookOf([HEADER, ...rows]))).C5.v).toBe(15);
});

test('what cannot be done is said', () => {
  const row = [46023, 'Tea', 10];
  const sum = (range) => ['Total', null, [`=SUM(${range})`, 10]];
  expect(add('Shop\nBus', workbookOf([HEADER, row, ['Total', null, 10]])).notes.join()).toMatch(
    /total in C4 .* not count/,
  );
  expect(() => add('Shop\nBus', workbookOf([HEADER, row, sum('C2:C2'), row, sum('C4:C4')]))).toThrow(/own totals/);
  expect(() => add('Store,Amount\nBus,1', workbookOf([HEADER, row]))).toThrow(/no column “Store”.*Date, Shop, Amount/);
  expect(() => write('a\n1', workbookOf([HEADER]))).toThrow(/My costs, Summary/);
  expect(() => add('a\n1', Buffer.from('junk'))).toThrow(/damaged or locked/);
  expect(() => write('a,b\n1,234.50,x')).toThrow(/Row 2 has more values/);
});

test('replacing a sheet keeps the others, and their values follow', () => {
  const old = workbookOf([HEADER, [46023, 'Tea', 10]], { summary: [[["=SUM('My costs'!C:C)", 10]]] });
  const sheets = sheetsIn(write('a,b,c\n1,2,3', old, 'My costs').bytes);
  expect(sheets).toMatchObject({ 'My costs': { A1: { v: 'a' } }, Summary: { A1: { v: 3 } } });
});

test('CSV is marked as UTF-8 where Excel needs it, and holds nothing to run', () => {
  expect(csvOfText('a,b\n"x",-1.5').toString()).toBe('a,b\n"x",-1.5');
  expect(csvOfText('名,b\n=SUM(A1),-2\n@x,+1+1\n').toString()).toBe("\uFEFF名,b\n'=SUM(A1),-2\n'@x,'+1+1\n");
});

test('added lines follow the file’s own delimiter, decimals, line breaks and columns', () => {
  const old = 'Costs\r\nShop;Amount\r\nTea;1,50';
  const rows = [
    ['Amount', 'Shop'],
    ['2.25', '茶'],
  ];
  const expected = `\uFEFF${old}\r\n茶;2,25\r\n`;
  expect(appendCsv(Buffer.from(old), rows, 'a.csv').bytes.toString()).toBe(expected);
  expect(appendCsv(Buffer.from(`\uFEFF${old}`, 'utf16le'), rows, 'a.csv').bytes.toString()).toBe(expected);
  expect(appendText(Buffer.from('caf\xe9', 'latin1'), 'tea\n').bytes.toString('latin1')).toBe('caf\xe9\ntea\n');
});

test('rows go into their own table, not under a second one lower on the sheet', () => {
  const lower = [[], ['Stock'], ['Day', 'Item', 'Count'], [46023, 'Pens', 3]];
  const made = add('Shop,Amount\nBus,5', workbookOf([HEADER, [46023, 'Tea', 10], ...lower]));
  expect(costs(made)).toMatchObject({ B3: { v: 'Bus' }, A5: { v: 'Stock' }, B7: { v: 'Pens' } });
  expect(costs(add('Item,Count\nInk,1', made.bytes)).B8.v).toBe('Ink');
});

test('amounts and dates in local notation join their columns as such, and what cannot is named', () => {
  const old = workbookOf([HEADER, [46023, 'Tea', 10], ['Total', null, ['=SUM(C2:C2)', 10]]]);
  const made = add('Date,Shop,Amount\n15.01.2026,a,"12,50"\n03/04/2026,b,7\n,c,(2.50)\n,d,3 €', old);
  expect(costs(made)).toMatchObject({ A3: { t: 'n', v: 46037 }, A4: { t: 's' }, C7: { v: 30 } });
  expect(made.notes.join()).toMatch(/A4.*03\/04\/2026.*text/);
});

test('a time of day joins a column of times', () => {
  const old = workbook({
    'My costs': [
      ['Name', 'End'],
      ['Ada', { t: 'n', v: 0.5, z: 'h:mm' }],
    ],
  });
  expect(costs(add('Name,End\nBo,18:00', old)).B3).toMatchObject({ t: 'n', v: 0.75 });
});

test('adding to a CSV file in an old encoding leaves the letters that it has', () => {
  const old = 'Name;Cost\nCrème brûlée;12,50\nCafé;3\n';
  const added = (name) => appendCsv(Buffer.from(old, 'latin1'), [['Name'], [name]], 'a.csv').bytes.toString('latin1');
  expect(added('Zoë')).toBe(`${old}Zoë;\n`);
  expect(() => added('茶')).toThrow(/Save it as UTF-8/);
});

test('text keeps clear of the figure before it', () => {
  const { bytes } = write('Shop,Amount,Note,More\nTea,5,Paid,Yes');
  const styles = partOf(bytes, 'xl/styles.xml').split('<cellXfs')[1].split('<xf ').slice(1);
  const cells = [...partOf(bytes, 'xl/worksheets/sheet1.xml').matchAll(/<c r="(\w+)" s="(\d+)"/g)];
  expect(cells.filter(([, , style]) => styles[style].includes('indent="1"')).map(([, at]) => at)).toEqual(['C1', 'C2']);
});
