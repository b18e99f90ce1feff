import { extname } from 'node:path';

export type Format = 'docx' | 'pdf' | 'xlsx' | 'csv' | 'tsv' | 'text';

const INSTEAD: [RegExp, string][] = [
  [/^(xls|xlsb|xlsm|xltx|ods|numbers)$/, 'Write an .xlsx file instead.'],
  [/^(doc|docm|dotx|odt|pages|epub)$/, 'Write a .docx or .pdf file instead.'],
  [/^(pptx?|odp)$/, 'Write a .docx or .pdf file instead, with a heading for each slide.'],
  [/^(png|jpe?g|gif|webp|heic|bmp|tiff?|ico)$/, 'Use draw_chart for a chart, or write a drawing as an .svg file.'],
  [/^(zip|gz|7z|rar|mp3|mp4|mov|wav|sqlite)$/, 'It takes a program to make one.'],
];

export const extensionOf = (path: string): string => extname(path).slice(1).toLowerCase();

export function formatOf(path: string): Format {
  return (['docx', 'pdf', 'xlsx', 'csv', 'tsv'] as const).find((format) => format === extensionOf(path)) ?? 'text';
}

/** What to do in place of writing text to a file that no program could then open. */
export const adviceAgainst = (path: string): string | undefined =>
  INSTEAD.find(([extensions]) => extensions.test(extensionOf(path)))?.[1];
