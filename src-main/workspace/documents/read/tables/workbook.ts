import * as XLSX from '@e965/xlsx';
import * as codePages from '@e965/xlsx/dist/cpexcel';
import type { Cell, Sheet } from '../types.ts';

XLSX.set_cptable(codePages);

const two = (value: number) => String(value).padStart(2, '0');

function dateText(serial: number, date1904: boolean): string | undefined {
  const seconds = Math.round(serial * 86_400);
  const at = XLSX.SSF.parse_date_code(seconds / 86_400, { date1904 }) as Record<'y' | 'm' | 'd', number> | null;
  if (!at) return undefined;
  const time = new Date(seconds * 1000).toISOString().slice(11, 19);
  return `${at.y}-${two(at.m)}-${two(at.d)}${seconds % 86_400 ? ` ${time}` : ''}`;
}

/** How a number is to be read, which only its format tells. */
function readerFor(format: string, date1904: boolean): (value: number) => Cell {
  const shown = (value: number) => XLSX.SSF.format(format, value) as string;
  if (/^00[0\\ "-]*$/.test(format)) return shown;
  // Excel keeps 15 digits; the rest is noise from its arithmetic.
  if (!XLSX.SSF.is_date(format)) return (value) => (Number.isInteger(value) ? value : Number(value.toPrecision(15)));
  const hasDay = /[yd]|mmm/i.test(format.replace(/"[^"]*"|\[[^\]]*\]/g, ''));
  if (hasDay) return (value) => dateText(value, date1904) ?? value;
  // As text, 04:30 PM would come before 08:00 AM.
  return /AM\/PM/i.test(format) ? (value) => XLSX.SSF.format('hh:mm:ss', value) as string : shown;
}

export function readWorkbook(bytes: Buffer): Sheet[] {
  const book = XLSX.read(bytes, {
    dense: true,
    cellNF: true,
    cellText: false,
    cellHTML: false,
    sheetStubs: true,
    raw: true,
  });
  const readers = new Map<string, (value: number) => Cell>();
  const readNumber = (value: number, format: string) => {
    if (!readers.has(format)) readers.set(format, readerFor(format, book.Workbook?.WBProps?.date1904 === true));
    return readers.get(format)?.(value) ?? value;
  };

  return book.SheetNames.map((name, index) => {
    const sheet = book.Sheets[name];
    const uncalculated: string[] = [];
    const valueOf = (cell: XLSX.CellObject | undefined, r: number, c: number): Cell => {
      if (cell?.f && (cell.v === undefined || cell.t === 'z')) {
        uncalculated.push(XLSX.utils.encode_cell({ r, c }));
        return `=${cell.f}`;
      }
      if (cell?.v === undefined || cell.t === 'z') return null;
      if (cell.t === 'e') return XLSX.utils.format_cell(cell);
      if (cell.v instanceof Date) return cell.v.toISOString().slice(0, 19).replace('T', ' ');
      return typeof cell.v === 'number' ? readNumber(cell.v, String(cell.z ?? 'General')) : cell.v;
    };
    const grid = Array.from(sheet?.['!data'] ?? [], (cells: XLSX.CellObject[] | undefined, r) => {
      const row = Array.from(cells ?? [], (cell, c) => valueOf(cell, r, c));
      return row.slice(0, row.findLastIndex((cell) => cell !== null) + 1);
    });

    const merges = sheet?.['!merges'] ?? [];
    for (const { s, e } of merges) {
      // A label holds for every row that it spans. An amount does not, or it would be summed twice.
      const label = grid[s.r]?.[s.c];
      if (typeof label === 'string' && s.c === e.c) for (const row of grid.slice(s.r + 1, e.r + 1)) row[s.c] = label;
    }
    const advice = 'Open the workbook in a spreadsheet app and save it, to calculate them.';
    return {
      name,
      hidden: Boolean(book.Workbook?.Sheets?.[index]?.Hidden),
      grid,
      merges: merges.filter(({ s, e }) => e.c > s.c).map(({ s, e }) => ({ row: s.r, from: s.c, to: e.c })),
      notes: uncalculated[0]
        ? [`${uncalculated.length} formula(s), from ${uncalculated[0]} on, have no saved result. ${advice}`]
        : [],
    };
  });
}
