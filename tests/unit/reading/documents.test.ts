import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { CFB } from '@e965/xlsx';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import * as docx from 'docx';
import * as fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { htmlToMarkdown } from '../../../src-main/workspace/documents/read/html.ts';
import { readDocumentPage, readDocumentText } from '../../../src-main/workspace/documents/read/index.ts';
import { paginate } from '../../../src-main/workspace/documents/read/pages.ts';
import { tempFolder } from '../../support/folders.ts';
import { pdf, picture, saved, workbook } from './support/files.ts';

const textOf = (name, content) => readDocumentText(saved(name, content));
const zip = (files) => zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));

test('a PDF gives its text, and OCR reads its scanned page in English and Chinese', async () => {
  const text = await textOf('a.pdf', pdf([['Lease 租约'], picture(['Total due 1,250.00', '北京科技有限公司'])]));
  expect(text).toMatch(
    /^\[PDF page 1\]\nLease 租约\n\n\[PDF page 2, a scan.*OCR.*\nTotal due 1,250.00\s+北京科技有限公司$/,
  );
});

test('a Word file keeps its clause numbers, tables, footnotes and header, without deleted text', async () => {
  const clause = (text, level, heading) =>
    new docx.Paragraph({ text, heading, numbering: { reference: 'clauses', level } });
  const cell = (text) => new docx.TableCell({ children: [new docx.Paragraph(text)] });
  const change = { id: 1, author: 'a', date: '2026-01-01T00:00:00Z' };
  const levels = [
    ['%1.', 'decimal'],
    ['%1.%2', 'decimal'],
    ['(%3)', 'lowerRoman'],
  ].map(([text, format], level) => ({ level, text, format }));
  const children = [
    clause('Rent', 0, 'Heading1'),
    clause('It is monthly.', 1),
    new docx.Table({
      rows: [
        ['Item', 'Cost'],
        ['Flat', '900'],
      ].map((row) => new docx.TableRow({ children: row.map(cell) })),
    }),
    clause('It may rise:', 1),
    clause('once a year', 2),
    clause('Notice', 0, 'Heading1'),
    clause('In writing.', 1),
    new docx.Paragraph({
      children: [
        new docx.DeletedTextRun({ text: 'Ten', ...change }),
        new docx.InsertedTextRun({ text: 'Thirty days', ...change }),
        new docx.FootnoteReferenceRun(1),
      ],
    }),
  ];
  const headers = { default: new docx.Header({ children: [new docx.Paragraph('Draft')] }) };
  const document = new docx.Document({
    numbering: { config: [{ reference: 'clauses', levels }] },
    footnotes: { 1: { children: [new docx.Paragraph('Calendar days')] } },
    sections: [{ children, headers }],
  });
  expect((await textOf('named-wrongly.pdf', await docx.Packer.toBuffer(document))).split('\n\n')).toEqual([
    '# 1. Rent',
    '1.1 It is monthly.',
    '| Item | Cost |\n| --- | --- |\n| Flat | 900 |',
    '1.2 It may rise:',
    '(i) once a year',
    '# 2. Notice',
    '2.1 In writing.',
    'Thirty days[1]',
    ' 1. Calendar days',
    '[Headers and footers]\nDraft',
  ]);
});

test('slides come in the order of the show, with their notes', async () => {
  const shape = (type, text) => `<p:sp><p:ph type="${type}"/><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:sp>`;
  const deck = zip({
    'ppt/presentation.xml': '<p:presentation><p:sldId r:id="b"/><p:sldId r:id="a"/></p:presentation>',
    'ppt/_rels/presentation.xml.rels':
      '<Relationship Id="a" Target="slides/slide1.xml"/><Relationship Id="b" Target="/ppt/slides/slide2.xml"/>',
    'ppt/slides/slide1.xml': `<p:sld show="0">${shape('title', 'Spare')}</p:sld>`,
    'ppt/slides/slide2.xml': `<p:sld>${shape('body', 'R&amp;D grew')}${shape('title', 'Results')}</p:sld>`,
    'ppt/slides/_rels/slide2.xml.rels': '<Relationship Id="n" Target="../notesSlides/notesSlide1.xml"/>',
    'ppt/notesSlides/notesSlide1.xml': shape('body', 'Pause here'),
  });
  expect(await textOf('a.pptx', deck)).toBe(
    '## Slide 1: Results\n\nR&D grew\n\nSpeaker notes: Pause here\n\n## Slide 2 (hidden): Spare',
  );
});

test('a workbook shows every row under its number', async () => {
  expect(await textOf('a.xlsx', workbook({ Costs: [['Title'], [], ['Tea', 2.5]] }))).toBe(
    '## Sheet: Costs\n|  | A | B |\n| --- | --- | --- |\n| 1 | Title |  |\n| 3 | Tea | 2.5 |',
  );
});

async function shown(file) {
  const picturesFolder = tempFolder();
  const { pictures } = await readDocumentPage(file, { page: 1, pageBytes: 16_000, picturesFolder });
  const image = await loadImage(join(picturesFolder, pictures[0]));
  const context = createCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const colourAt = (x, y) => (context.getImageData(x, y, 1, 1).data[0] > 128 ? 'red' : 'blue');
  return [image.width, image.height, colourAt(2, 2), colourAt(image.width - 2, image.height - 2)];
}

test('photos are shown upright and scaled down, HEIC too', async () => {
  const heic = readFileSync(join(import.meta.dirname, 'support/red-and-blue.heic'));
  expect(await shown(saved('a.heic', heic))).toEqual([64, 32, 'red', 'blue']);

  const canvas = createCanvas(3136, 200);
  for (const [index, fillStyle] of ['red', 'blue'].entries())
    Object.assign(canvas.getContext('2d'), { fillStyle }).fillRect(index * 1568, 0, 1568, 200);
  const jpeg = canvas.toBuffer('image/jpeg');
  // An EXIF block with one tag: orientation 8, a quarter turn to the left.
  const exif = Buffer.from('ffe100224578696600004d4d002a00000008000101120003000000010008000000000000', 'hex');
  const turned = Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]);
  expect(await shown(saved('a.jpg', turned))).toEqual([100, 1568, 'blue', 'red']);
});

function lockedOffice() {
  const container = CFB.utils.cfb_new();
  CFB.utils.cfb_add(container, '/EncryptedPackage', Buffer.alloc(64));
  return CFB.write(container, { type: 'buffer' });
}

function lockedPdf() {
  const key = `<${'ab'.repeat(32)}>`;
  const lock = `/Encrypt <</Filter /Standard /V 1 /R 2 /O ${key} /U ${key} /P -4>> /ID [${key} ${key}]`;
  return pdf([['Secret']])
    .toString('latin1')
    .replace(/trailer\s*<</, `$& ${lock}`);
}

function bomb() {
  const bytes = Buffer.from(zipSync({ 'word/document.xml': new Uint8Array(2 ** 20) }, { level: 0 }));
  bytes.writeUInt32LE(600 * 2 ** 20, bytes.lastIndexOf('PK\x01\x02') + 24);
  return bytes;
}

test.each([
  ['empty.pdf', () => '', /empty.pdf is empty/],
  ['cut.pdf', () => pdf([['a']]).subarray(0, 300), /cut.pdf is damaged/],
  ['cut.xlsx', () => workbook({ a: [[1]] }).subarray(0, 3000), /cut.xlsx is damaged/],
  ['cut.jpg', () => picture(['a']).toBuffer('image/jpeg').subarray(0, 2000), /cut.jpg is damaged/],
  ['locked.docx', lockedOffice, /locked.docx is locked with a password/],
  ['locked.pdf', () => Buffer.from(lockedPdf(), 'latin1'), /locked.pdf is locked with a password/],
  ['login.pdf', () => '<!doctype html><p>Sign in', /login.pdf is not a real .pdf file: it holds a web page/],
  ['bomb.docx', bomb, /unpacks to more than 500 MB/],
  ['files.zip', () => zip({ a: 'a' }), /is a zip archive/],
])('%s gets a clear message', (name, make, message) => expect(textOf(name, make())).rejects.toThrow(message));

test('an oversized file is refused unread', async () => {
  const file = saved('huge.pdf', '%PDF-');
  truncateSync(file, 201 * 2 ** 20);
  await expect(readDocumentText(file)).rejects.toThrow('larger than 200 MB');
});

test('pages fit, and join up to the whole text', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', '发', '🙂', '\n'), maxLength: 80 });
  fc.assert(
    fc.property(texts, fc.integer({ min: 4, max: 20 }), (text, pageBytes) => {
      const pages = paginate([text], pageBytes).map((parts) => parts.join(''));
      expect(pages.join('')).toBe(text);
      expect(pages.every((page) => page.isWellFormed() && Buffer.byteLength(page) <= pageBytes)).toBe(true);
    }),
    { seed: 7 },
  );
});

test('raised digits and struck text are told from the rest', () => {
  expect(htmlToMarkdown('10<sup>3</sup> on the 1<sup>st</sup>, <s>500</s> 400')).toBe('10^3 on the 1st, ~~500~~ 400');
});
