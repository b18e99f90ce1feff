import { isAscii } from 'node:buffer';
import { isDeepStrictEqual } from 'node:util';
import iconv from 'iconv-lite';
import Papa from 'papaparse';
import { Problem } from '../../../base/problem.ts';
import { decode } from '../read/decode.ts';
import { readCsv } from '../read/tables/csv.ts';
import { fitColumns, HEADER_WITHIN } from './columns.ts';
import { delimiterOf, splitCsv } from './parse-tables.ts';
import { type Entry, Formula, type Made, textOf } from './table.ts';
import { countFormulas, isTotalLabel, startsFormula } from './values.ts';

/** Without this mark, Excel reads UTF-8 as the computer's own encoding. */
const BOM = '\uFEFF';
const RESAVED = 'The file is now saved as UTF-8.';

function guarded(entry: Entry): string {
  if (entry instanceof Formula) throw new Problem('no-formulas', 'A CSV file holds no formulas. Write an .xlsx file.');
  const text = textOf(entry);
  return startsFormula(text) ? `'${text}` : text;
}

function lines(rows: Entry[][], delimiter: string, newline: string): string {
  // Where Excel expects the other delimiter, what follows it would begin a cell.
  const cells = rows.map((row) =>
    Array.from(row, (entry) => guarded(entry).replace(/(?<=[,;\t\n])(?=[=@]\S|[+-][^\s,;]*[(|])/g, "'")),
  );
  return Papa.unparse(cells, { delimiter, newline }) + newline;
}

const encoded = (text: string) => Buffer.from(isAscii(Buffer.from(text)) || text.startsWith(BOM) ? text : BOM + text);

export const csvOfRows = (rows: Entry[][], delimiter: string): Uint8Array => encoded(lines(rows, delimiter, '\r\n'));

/** CSV text is kept as it was written, unless a spreadsheet would run some of it. */
export function csvOfText(text: string): Uint8Array {
  const isHarmless = countFormulas(text) === 0;
  const delimiter = delimiterOf(text);
  return encoded(isHarmless ? text : lines(splitCsv(text, delimiter), delimiter, newlineOf(text)));
}

const newlineOf = (text: string) => (text.includes('\r\n') ? '\r\n' : '\n');

/** The encoding is a guess, so what the file holds is never converted: a wrong guess would garble it for good. */
function inOldEncoding(added: string, guess: string): Buffer {
  const { encoding } = new TextDecoder(guess);
  const bytes = iconv.encode(added, encoding);
  if (iconv.decode(bytes, encoding) === added) return bytes;
  const advice = 'Save it as UTF-8 (in Excel, “CSV UTF-8”), or write a new file.';
  throw new Problem(
    'old-encoding',
    `Nothing was added: the file’s old encoding lacks some of these letters. ${advice}`,
  );
}

/** Starts on a new line, with the file's own kind of line break. */
export function appendText(old: Buffer, addition: string, forExcel = false): Made {
  const { text, guess } = decode(old);
  const newline = newlineOf(text);
  const added = (/[^\r\n]$/.test(text.slice(-1)) ? newline : '') + addition.replace(/\r?\n/g, newline);
  const isPlain = isAscii(Buffer.from(added));
  if (old.includes(0)) return { bytes: Buffer.from(BOM + text + added), notes: [RESAVED] };
  if (guess && !isPlain) {
    const note = `The file is not UTF-8, so the new text was written as ${guess}.`;
    return { bytes: Buffer.concat([old, inOldEncoding(added, guess)]), notes: [note] };
  }
  const needsMark = forExcel && !isPlain && Buffer.from(old.subarray(0, 3)).toString() !== BOM;
  return { bytes: Buffer.concat([Buffer.from(needsMark ? BOM : ''), old, Buffer.from(added)]), notes: [] };
}

export function appendCsv(old: Buffer, given: Entry[][], name: string): Made {
  const top = (readCsv(name, old).grid as string[][]).slice(0, HEADER_WITHIN);
  const fit = fitColumns(top, given, name);
  const text = decode(old).text.replace(/^"?sep=.*/i, '');
  const header = top[fit.header];
  const delimiter =
    [',', ';', '\t', '|'].find((delimiter) =>
      Papa.parse<string[]>(text, { delimiter, preview: HEADER_WITHIN }).data.some((row) =>
        isDeepStrictEqual(row, header),
      ),
    ) ?? ',';
  const commaColumns = new Set(
    top.flatMap((row) => row.flatMap((cell, at) => (/^-?[\d.]+,\d\d?$/.test(cell) ? at : []))),
  );
  const rows = fit.rows.map((row) =>
    row.map((entry, column) =>
      commaColumns.has(column) && /^-?\d+\.\d+$/.test(textOf(entry)) ? textOf(entry).replace('.', ',') : entry,
    ),
  );
  const made = appendText(old, lines(rows, delimiter, '\n'), true);
  const lastLine = text.slice(-10_000).trimEnd().split('\n').at(-1) ?? '';
  if (lastLine.replaceAll('"', '').split(delimiter).some(isTotalLabel))
    made.notes.push('The rows went below a line of totals, which does not count them.');
  return made;
}
