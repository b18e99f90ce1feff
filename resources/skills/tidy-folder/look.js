import { posix } from 'node:path';
import { isUnclear, reasonToStay } from './_names.js';

export const title = 'Look at the files';
export const description = 'List the files to tidy, each with the start of its text.';
export const input = 'files and root: the folder. subfolders: whether their files are tidied too.';
export const output = 'overview, existing and batches, for the steps that plan.';
export const repeatable = true;

const READABLE = /\.(pdf|docx|pptx|xlsx|txt|md|csv|html?)$/i;
const MOST_READ = 300;
const IN_OVERVIEW = 60;
const FILES_A_STEP = 10;

async function openingOf(path, tools) {
  const text = await tools.read_file({ path }).catch(() => '');
  return text
    .replace(/^\[.*\]$/gm, '')
    .replace(/[\s|#*-]{2,}|\s/g, ' ')
    .trim()
    .slice(0, 200)
    .toWellFormed();
}

export default async function look({ args }, tools) {
  const all = args.files.map((path) => posix.relative(args.root, path));
  const loose = all.filter((path) => !reasonToStay(path, args.subfolders));
  if (loose.length === 0)
    throw new Error('This folder has no loose files. To sort those in its subfolders, choose “Tidy their files too”.');

  const openings = new Map();
  const unclearFirst = loose.filter((path) => READABLE.test(path)).sort((a, b) => isUnclear(b) - isUnclear(a));
  for (const path of unclearFirst.slice(0, MOST_READ))
    openings.set(path, await openingOf(posix.join(args.root, path), tools));

  const files = loose.map((path) => ({ path, mayRename: isUnclear(path) && Boolean(openings.get(path)) }));
  const describe = (path, length) => (openings.get(path) ? `: ${openings.get(path).slice(0, length)}` : '');
  const batches = [];
  for (let first = 0; first < files.length; first += FILES_A_STEP) {
    const own = files.slice(first, first + FILES_A_STEP);
    const line = ({ path, mayRename }, index) =>
      `${index + 1}. ${path}${mayRename ? ' (unclear name)' : ''}${describe(path)}`;
    batches.push({ label: own[0].path, files: own, list: own.map(line).join('\n') });
  }
  const every = Math.ceil(loose.length / IN_OVERVIEW);
  const folders = new Set(all.flatMap((path) => (path.includes('/') ? path.split('/')[0] : [])));
  return {
    overview: loose.flatMap((path, index) => (index % every ? [] : path + describe(path, 80))).join('\n'),
    existing: [...folders].slice(0, IN_OVERVIEW).join(', ') || 'none',
    batches,
  };
}
