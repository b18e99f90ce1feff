import { readFile, stat } from 'node:fs/promises';
import { Problem } from '../../../base/problem.ts';
import { chartData, type ChartRequest } from './chart-data.ts';
import { formatOf } from './formats.ts';
import type { Picture } from './look.ts';
import { tableFile } from './table-file.ts';
import type { Entry, Made } from './table.ts';

const LARGEST_OLD = 200 * 2 ** 20;

export interface Composition {
  name: string;
  content: string;
  sheet?: string;
  append?: boolean;
  /** The file that is there already, where it is to be changed rather than replaced. */
  old?: string;
  /** The file of each picture that the content names. */
  pictures: Map<string, string>;
}

async function readOld({ name, old }: Composition): Promise<Buffer | undefined> {
  if (!old) return undefined;
  if ((await stat(old)).size <= LARGEST_OLD) return readFile(old);
  throw new Problem('too-large', `${name} is larger than 200 MB, which is too large to add to. Write a new file.`);
}

async function document({ name, content, pictures: files }: Composition, old?: Buffer): Promise<Made> {
  const outline = (await import('./blocks.ts')).parseMarkdown(content);
  const pictures = new Map<string, Picture>();
  for (const [source, file] of files)
    pictures.set(source, await (await import('./pictures.ts')).loadPicture(file, source));
  if (formatOf(name) === 'pdf') {
    const { bytes, notes } = await (await import('./pdf.ts')).writePdf(outline, pictures);
    return { bytes, notes: [...outline.notes, ...notes] };
  }
  const bytes = old
    ? await (await import('./docx-append.ts')).appendDocx(old, name, outline, pictures)
    : await (await import('./docx.ts')).writeDocx(outline, pictures);
  return { bytes, notes: outline.notes };
}

async function tables({ name, content, sheet, append }: Composition, old?: Buffer): Promise<Made> {
  const { isCsv, parseTables } = await import('./parse-tables.ts');
  const notes: string[] = [];
  const withNotes = (made: Made) => ({ ...made, notes: [...made.notes, ...notes] });
  if (formatOf(name) === 'xlsx') {
    const grids = parseTables(content, notes);
    if (grids[0] && grids.length === 1) grids[0].sheet = sheet ?? (append && old ? undefined : grids[0].sheet);
    return withNotes((await import('./xlsx/index.ts')).writeWorkbook(name, grids, old, append));
  }
  const { appendCsv, csvOfRows, csvOfText } = await import('./csv.ts');
  if (!old && isCsv(content)) return { bytes: csvOfText(content), notes };
  const [grid, another] = parseTables(content, notes);
  if (another) throw new Problem('bad-table', `${name} can hold only one table. Write an .xlsx file for several.`);
  const rows = grid?.rows ?? [];
  return withNotes(
    old ? appendCsv(old, rows, name) : { bytes: csvOfRows(rows, formatOf(name) === 'tsv' ? '\t' : ','), notes: [] },
  );
}

export const jobs = {
  picturesIn: async (content: string) => [...(await import('./blocks.ts')).parseMarkdown(content).pictures],

  async compose(composition: Composition): Promise<Made> {
    const old = await readOld(composition);
    const format = formatOf(composition.name);
    if (format === 'docx' || format === 'pdf') return document(composition, old);
    if (format !== 'text') return tables(composition, old);
    return (await import('./csv.ts')).appendText(old ?? Buffer.alloc(0), composition.content);
  },

  table: tableFile,

  async chart(request: ChartRequest, source: string | Entry[][], format: 'png' | 'svg'): Promise<Made> {
    const rows =
      typeof source === 'string' ? (await import('./parse-tables.ts')).parseTables(source, [])[0]?.rows : source;
    const data = chartData(rows ?? [], request);
    return { bytes: await (await import('./chart.ts')).drawChart(request, data, format), notes: data.notes };
  },
};

export type Jobs = typeof jobs;
