import type { Cell } from './types.ts';

const cellText = (cell: Cell | undefined) =>
  String(cell ?? '')
    .trim()
    .replaceAll('|', '\\|')
    .replace(/\s*\n\s*/g, '<br>');

/** The first row is the header. */
export function markdownTable(rows: Cell[][]): string {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  if (width === 0) return '';
  const line = (row: Cell[]) => `| ${Array.from({ length: width }, (_, index) => cellText(row[index])).join(' | ')} |`;
  return rows.map((row, index) => (index ? line(row) : `${line(row)}\n|${' --- |'.repeat(width)}`)).join('\n');
}
