import { read } from '@e965/xlsx';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

const relations = (...pairs) =>
  `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${pairs
    .map(([kind, target], index) => `<Relationship Id="rId${index + 1}" Type="${OFFICE}/${kind}" Target="${target}"/>`)
    .join('')}</Relationships>`;

/** A cell is text, a number, `['=A1', its stored value]` or `{ xml }`. A row's columns have the given styles. */
function sheetOf(rows, styles, after = '') {
  const cell = (value, column, row) => {
    const start = `<c r="${'ABCDEFGH'[column]}${row + 1}" s="${styles[column] ?? 0}"`;
    if (value === null) return '';
    if (typeof value === 'string') return `${start} t="inlineStr"><is><t>${value}</t></is></c>`;
    if (Array.isArray(value)) return `${start}><f>${value[0].slice(1)}</f><v>${value[1]}</v></c>`;
    return `${start}>${value.xml ?? `<v>${value}</v>`}</c>`;
  };
  const data = rows.map(
    (row, at) => `<row r="${at + 1}">${row.map((value, column) => cell(value, column, at)).join('')}</row>`,
  );
  return `<worksheet ${MAIN} xmlns:r="${OFFICE}"><sheetData>${data.join('')}</sheetData>${after}</worksheet>`;
}

/** A workbook with the sheets "My costs", whose first column is dates and third is money, and "Summary". */
export function workbookOf(rows, { summary = [], after, names = '', parts = {} } = {}) {
  const types = { workbook: 'sheet.main', styles: 'styles', 'worksheets/a': 'worksheet', 'worksheets/b': 'worksheet' };
  const overrides = Object.entries(types).map(
    ([part, type]) => `<Override PartName="/xl/${part}.xml" ContentType="${TYPE}.${type}+xml"/>`,
  );
  const files = {
    '[Content_Types].xml': `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${overrides.join('')}</Types>`,
    '_rels/.rels': relations(['officeDocument', 'xl/workbook.xml']),
    'xl/_rels/workbook.xml.rels': relations(
      ['worksheet', 'worksheets/a.xml'],
      ['worksheet', 'worksheets/b.xml'],
      ['styles', 'styles.xml'],
    ),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${OFFICE}"><sheets><sheet name="My costs" sheetId="1" r:id="rId1"/><sheet name="Summary" sheetId="2" r:id="rId2"/></sheets>${names}</workbook>`,
    'xl/styles.xml': `<styleSheet ${MAIN}><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yyyy"/></numFmts><fonts><font/></fonts><fills><fill/></fills><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="4"/></cellXfs></styleSheet>`,
    'xl/worksheets/a.xml': sheetOf(rows, [1, 0, 2], after),
    'xl/worksheets/b.xml': sheetOf(summary, []),
    ...(parts['xl/tables/t.xml'] && { 'xl/worksheets/_rels/a.xml.rels': relations(['table', '../tables/t.xml']) }),
    ...parts,
  };
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))));
}

export const sheetsIn = (bytes) => read(bytes, { sheetStubs: true }).Sheets;
export const partOf = (bytes, name) => strFromU8(unzipSync(bytes)[name]);
