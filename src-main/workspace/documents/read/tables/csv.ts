import Papa from 'papaparse';
import { Problem } from '../../../../base/problem.ts';
import { decode } from '../decode.ts';
import type { Sheet } from '../types.ts';

/** In a tie the first wins: commas also occur in numbers and sentences. */
const DELIMITERS = ['\t', ';', '|', ','];
/** Papa Parse takes no text without a delimiter, and no text has this one. */
const ONE_COLUMN = '\0';

/** The one that gives the most rows the same width. Papa Parse's own guess is misled by titles and decimal commas. */
function delimiterOf(text: string): string {
  const sample = text.slice(0, 100_000);
  // A header over nothing but numbers, whose commas are decimal ones.
  if (/^[^,\n]*\n(\s*[-+]?[\d.]+(,\d+)?$)+\s*(?![^])/my.test(sample)) return ONE_COLUMN;
  let best = { delimiter: ONE_COLUMN, score: 0 };
  for (const delimiter of DELIMITERS) {
    const rows = Papa.parse<string[]>(sample, { delimiter, preview: 200, skipEmptyLines: 'greedy' }).data;
    const wide = rows.filter((row) => row.length > 1);
    const alike = Math.max(0, ...[...Map.groupBy(wide, (row) => row.length).values()].map(({ length }) => length));
    const score = wide.length * 3 > rows.length || wide[0] === rows[0] ? wide.length + alike : 0;
    if (score > best.score) best = { delimiter, score };
  }
  return best.delimiter;
}

export function readCsv(name: string, bytes: Buffer): Sheet {
  const { text: saved, guess } = decode(bytes, { name });
  const stated = /^"?sep=(.)"?(?=[\r\n])/i.exec(saved);
  const text = saved
    .slice(stated?.[0].length)
    .replace(/\r\n?/g, '\n')
    // eslint-disable-next-line no-control-regex -- DOS ends a file with Ctrl-Z.
    .replace(/\x1a$/, '');
  const delimiter = stated?.[1] ?? delimiterOf(text);
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n' });
  if (errors[0]) {
    const line = text.slice(0, errors[0].index).split('\n').length;
    const advice = 'Close it, or open the file in a spreadsheet app and save it again.';
    throw new Problem('damaged', `Line ${line} of ${name} has a quotation mark that is not closed properly. ${advice}`);
  }
  const notes = guess
    ? [`It is not UTF-8, and was read as ${guess}. If letters look wrong, save it as CSV UTF-8.`]
    : [];
  return { grid: data, notes, ...(delimiter === ',' && { decimalMark: '.' }) };
}
