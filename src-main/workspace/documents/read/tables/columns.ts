import { oneLine } from '../../../../base/text.ts';
import type { Cell, Column, Table } from '../types.ts';
import { parseDay } from './dates.ts';
import type { Line } from './layout.ts';
import { isKeyName, quote } from './names.ts';
import { type Amount, type DecimalMark, parseAmount } from './numbers.ts';

const NOTHING = /^([-–—]+|n\/?a|null|none|nan|\p{Sc} *-|- *\p{Sc})$/iu;
/** However many of these it has, a column is still one of numbers or dates. */
const PLACEHOLDER = /^(tb[acd]|pending|unknown|\?+|#[a-z/0]+[!?]?|待定|未知|暂无|无)$/i;
const ROWS_NAMED = 20;
const CODE_NAME = /\b(phone|telephone|tel|fax|zip|postcode|postal|iban|version)\b|电话|手机|邮编/i;
const DATE_NAME = /(^|[^a-z])(date|datum|fecha)($|[^a-z])|日期/i;
const CODE = /^(0\d+|\d{16,})$/;

/** Values that are written in one of two ways, such as amounts with a decimal point or a decimal comma. */
interface Notation<Way extends string> {
  type: 'number' | 'date';
  ways: [Way, Way];
  parse(text: string): Partial<Record<Way, number | string>> | undefined;
  conversion(column: string, way: Way): string;
}

const AMOUNTS: Notation<DecimalMark> = {
  type: 'number',
  ways: ['.', ','],
  parse: parseAmount,
  conversion: (column, mark) => `to_number("${column}", '${mark}')`,
};
const DAYS: Notation<'dmy' | 'mdy'> = {
  type: 'date',
  ways: ['dmy', 'mdy'],
  parse: parseDay,
  conversion: (column, order) => `to_date("${column}", '${order}')`,
};

/** The column's distinct texts with their meanings, if most of its cells are in this notation. */
function survey<Way extends string>(notation: Notation<Way>, lines: Line[], index: number) {
  const meanings = new Map<string, ReturnType<typeof notation.parse>>();
  let [fitting, others] = [0, 0];
  for (const { cells } of lines) {
    const cell = cells[index] ?? null;
    if (typeof cell === 'string') {
      if (!meanings.has(cell)) meanings.set(cell, notation.parse(cell));
      if (meanings.get(cell)) fitting++;
      else if (CODE.test(cell) || others > 1000 + fitting) return undefined;
      else if (!NOTHING.test(cell) && !PLACEHOLDER.test(cell)) others++;
    } else if (typeof cell === 'number' && notation.type === 'number') fitting++;
    else if (cell !== null) others++;
  }
  if (fitting === 0 || fitting < others) return undefined;
  const read = [...meanings.values()].filter((meaning) => meaning !== undefined);
  const [one, other] = notation.ways;
  const proven = [one, other].filter((way) => read.some((meaning) => meaning[way === one ? other : one] === undefined));
  const unclear = [...meanings].find(
    ([, meaning]) => meaning?.[one] !== undefined && meaning[other] !== undefined && meaning[one] !== meaning[other],
  );
  return { notation, meanings, proven, unclear };
}

function strayNote({ name, type, textColumn = '' }: Column, texts: Map<number, string>, lines: Line[]): string {
  const rows = [...texts]
    .slice(0, ROWS_NAMED)
    .map(([row, text]) => `row ${lines[row]?.number} ("${oneLine(text, 40)}")`);
  const more = texts.size > ROWS_NAMED ? ` and ${texts.size - ROWS_NAMED} more` : '';
  return `"${name}" has text among its ${type}s, which no calculation counts: ${rows.join(', ')}${more}. In SQL it is NULL there, so comparisons leave those rows out too, and the text is in ${quote(textColumn)}.`;
}

/** Turns the lines' text into numbers and ISO dates, in place. What can be read in two ways stays text. */
export function typeColumns(
  names: string[],
  lines: Line[],
  decimalMark?: DecimalMark,
): Pick<Table, 'columns' | 'notes' | 'strays'> {
  const strays: Table['strays'] = new Map();
  const notes: string[] = [];
  const surveys = names.map((name, index) =>
    CODE_NAME.test(name.replaceAll('_', ' '))
      ? undefined
      : (survey<string>(AMOUNTS, lines, index) ?? survey<string>(DAYS, lines, index)),
  );

  const columns = names.map((name, index): Column => {
    const asText = (doubt?: string): Column => {
      // A workbook's own numbers are in no doubt, and as text they would be.
      const stays = (cell: Cell | undefined) => cell === null || (doubt && typeof cell === 'number');
      for (const { cells } of lines) if (!stays(cells[index])) cells[index] = String(cells[index]);
      if (doubt) notes.push(`Doubt: ${doubt}`);
      return { name, type: 'text', doubt };
    };
    const found = surveys[index];
    if (!found) return asText();
    const { notation, meanings, proven, unclear } = found;
    const rowOf = (cell: Cell) => lines.find(({ cells }) => cells[index] === cell)?.number;

    const units = [
      ...new Set([...meanings.values()].map((meaning) => (meaning as Amount | undefined)?.unit).filter(Boolean)),
    ];
    if (units.length > 1)
      return asText(
        `"${name}" mixes ${units.join(' and ')}, so it is kept as text. In SQL, pick one with LIKE, then use to_number("${name}").`,
      );

    const inTable = new Set(surveys.flatMap((one) => (one?.notation === notation ? one.proven : [])));
    const hinted =
      inTable.size === 0 && decimalMark && unclear?.[0].includes(decimalMark) && notation.type === 'number';
    const ways = proven.length > 0 ? proven : hinted ? [decimalMark] : [...inTable];
    if (unclear && ways.length !== 1) {
      const [text, meaning] = unclear;
      const choices = notation.ways.map((way) => `${notation.conversion(name, way)} for ${meaning?.[way]}`);
      const readings = notation.ways.map((way) => ({ way, meaning: String(meaning?.[way]) }));
      const column = asText(
        `in "${name}", row ${rowOf(text)}, ${text} can be read in two ways, so the column is kept as text. Find out which is meant, then in SQL use ${choices.join(' or ')}.`,
      );
      return { ...column, unclear: { type: notation.type, text, readings } };
    }

    const texts = new Map<number, string>();
    const isKey = notation.type === 'number' && isKeyName(name);
    for (const [row, line] of lines.entries()) {
      const cell = line.cells[index];
      if (typeof cell !== 'string') continue;
      const meaning = meanings.get(cell);
      if (meaning)
        line.cells[index] = meaning[ways[0] ?? ''] ?? meaning[notation.ways[0]] ?? meaning[notation.ways[1]] ?? null;
      else if (NOTHING.test(cell)) line.cells[index] = null;
      // A dash is a way to leave a cell empty, and 1003A among invoice numbers is one of them.
      const isValue = meaning || (isKey && /\d/.test(cell));
      if (!isValue && (line.cells[index] !== null || /\p{L}/u.test(cell))) texts.set(row, cell);
    }
    const isSerial = ({ cells }: Line) =>
      cells[index] === null || (Number(cells[index]) > 25_000 && Number(cells[index]) < 60_000);
    if (notation.type === 'number' && !units[0] && DATE_NAME.test(name) && lines.every(isSerial))
      notes.push(
        `Doubt: "${name}" seems to hold Excel's day numbers. If so, date('1899-12-30', "${name}" || ' days') gives the dates in SQL.`,
      );
    if (units[0])
      notes.push(units[0] === '%' ? `"${name}" is a fraction: 12% is 0.12.` : `"${name}" is in ${units[0]}.`);
    if (texts.size === 0) return { name, type: notation.type };
    let textColumn = `${name} (text)`;
    while (names.some((one) => one.toLowerCase() === textColumn.toLowerCase())) textColumn += '_';
    const column = { name, type: notation.type, textColumn };
    strays.set(column, texts);
    notes.push(strayNote(column, texts, lines));
    return column;
  });
  return { columns, notes, strays };
}
