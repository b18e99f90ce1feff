import { read, utils } from '@e965/xlsx';
import { readFileSync } from 'node:fs';
import { readContents } from '../../../src-main/workspace/documents/read/contents.ts';

function pathOf({ artifacts }, name) {
  const found = artifacts.find(({ path }) => path.replaceAll('\\', '/').endsWith(name));
  if (!found) throw new Error(`The run made no ${name}, only: ${artifacts.map((each) => each.name).join(', ')}`);
  return found.path;
}

/** A workbook of the run, as `{ sheet: records }`. Cells come as they are shown. */
export function sheetsOf(run, name) {
  const { Sheets } = read(readFileSync(pathOf(run, name)));
  const records = (sheet) => utils.sheet_to_json(sheet, { raw: false, defval: '' });
  return Object.fromEntries(Object.entries(Sheets).map(([title, sheet]) => [title, records(sheet)]));
}

/** The text of a file of the run. A Word document comes as Markdown. */
export const textOf = async (run, name) => (await readContents(pathOf(run, name), {})).parts.join('\n');

/** What a step's prompt has between `<tag>` and `</tag>`. */
export const between = (tag, { task }) => new RegExp(`<${tag}\\b[^>]*>\\n?(.*?)\\n?</${tag}>`, 's').exec(task)?.[1];

/** The names of the fields that a step asks for. */
export const wanted = ({ body }) => Object.keys(body.tools[0].function.parameters.properties);
