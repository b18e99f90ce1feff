import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { answer } from '../../scripted-model.ts';
import { between, sheetsOf, wanted } from '../outputs.ts';

const SAMPLES = join(import.meta.dirname, '../../../../resources/skills/tidy-folder/example/Downloads');

export const expected = {
  'every file is there once, unchanged': true,
  'the plan lists every file': 7,
  'loose files left': 0,
  'the file in a subfolder stays': 'Invoices/Water invoice.txt',
  'a taken name is not overwritten': 'Invoices/Water invoice (2).txt',
  'the scan is named and filed': true,
  'the recipes are together': true,
  'the travel papers are together': true,
};

const contentsOf = (cwd) =>
  new Map(globSync('**', { cwd }).map((path) => [path, readFileSync(join(cwd, path), 'base64')]));

export function observe(run, { folder }) {
  const [before, after] = [contentsOf(SAMPLES), contentsOf(folder)];
  const now = (path) => [...after].find(([, content]) => content === before.get(path))?.[0];
  const together = (one, other) =>
    dirname(now(one)) === dirname(now(other)) && !/^(\.|Invoices)$/.test(dirname(now(one)));
  return {
    'every file is there once, unchanged': after.size === before.size && [...before.keys()].every(now),
    'the plan lists every file': Object.values(sheetsOf(run, 'Tidy plan.xlsx'))[0].length,
    'loose files left': [...after.keys()].filter((path) => !path.includes('/')).length,
    'the file in a subfolder stays': now('Invoices/Water invoice.txt'),
    'a taken name is not overwritten': now('Water invoice.txt'),
    'the scan is named and filed': /^Invoices\/.*(brightwell|electric|energy).*\.pdf$/i.test(now('scan0007.pdf')),
    'the recipes are together': together('Untitled (3).txt', 'Tomato soup.txt'),
    'the travel papers are together': together('Document1.docx', 'Packing list.txt'),
  };
}

/** A file belongs with the first word of its text. */
export function script(asked) {
  const lines = between('files', asked).split('\n');
  const textOf = (line) => line.split(': ')[1] ?? 'Other';
  const folderOf = (line) => `${textOf(line).split(' ')[0]}s`;
  if (wanted(asked).includes('folders')) return answer({ folders: lines.map((line) => ({ name: folderOf(line) })) });
  const nameOf = (line) => textOf(line).split(' ').slice(0, 4).join(' ');
  return answer({
    places: lines.map((line) => ({ number: parseInt(line), folder: folderOf(line), new_name: nameOf(line) })),
  });
}
