import { posix } from 'node:path';
import { extensionOf, reasonToStay, safeName, stemOf } from './_names.js';

export const title = 'Move the files';
export const description = 'Move each file to its place under a free name, and save a list of every file.';
export const input = 'files and root: the folder. placed: where each file goes.';
export const output = 'What was moved, and the list.';
export const repeatable = true;

const ENGLISH = {
  file: 'Tidy plan.xlsx',
  columns: ['File', 'New place', 'What happens'],
  ...{ moved: 'Moved', renamed: 'Moved and renamed', right: 'Stays: it is in the right place' },
  ...{
    inFolder: 'Stays in its subfolder',
    unfinished: 'Stays: it may still be in use',
    unplaced: 'Stays: no place was found',
  },
  tally: (all, moved, renamed) =>
    `The plan moves **${moved} of ${all}** files, ${renamed} of them under a new name. None is deleted or replaced.`,
  folders: ['Folder', 'Files moved there'],
};
const CHINESE = {
  file: '整理清单.xlsx',
  columns: ['文件', '新位置', '处理'],
  ...{ moved: '移动', renamed: '移动并改名', right: '不动：位置已合适' },
  ...{ inFolder: '不动：留在子文件夹', unfinished: '不动：可能仍在使用', unplaced: '不动：未找到合适位置' },
  tally: (all, moved, renamed) =>
    `共 ${all} 个文件：**移动 ${moved} 个**（其中 ${renamed} 个改名），${all - moved} 个不动。没有删除任何文件。`,
  folders: ['文件夹', '移入的文件数'],
};

/** Many disks tell neither upper case from lower, nor the two ways to write é. */
const folded = (path) => path.normalize().toLowerCase();

/** For each file, where it goes or why it stays. No two share a name, and none takes a name that is in use. */
export function planMoves(all, { placed, choices, names, subfolders }) {
  const taken = new Set(all.map(folded));
  const existing = all.flatMap((path) => (path.includes('/') ? path.split('/')[0] : []));
  const spellings = new Map([...choices.map(safeName), ...existing].map((name) => [folded(name), name]));
  const places = new Map(
    placed.flatMap(({ files, places }) =>
      files.map(({ path, mayRename }, index) => [
        path,
        { mayRename, ...places.find(({ number }) => number === index + 1) },
      ]),
    ),
  );
  return all.map((path) => {
    const { folder: wanted = '', new_name, mayRename } = places.get(path) ?? {};
    const folder = spellings.get(folded(safeName(wanted)));
    if (!folder || taken.has(folded(folder))) return { path, what: reasonToStay(path, subfolders) ?? 'unplaced' };
    const extension = extensionOf(path);
    const given = mayRename && names !== 'Keep every name' ? safeName(new_name ?? '') : '';
    const stem = (folded(extensionOf(given)) === folded(extension) ? stemOf(given) : given) || stemOf(path);
    let to = `${folder}/${stem}${extension}`;
    if (folded(to) === folded(path)) return { path, what: 'right' };
    for (let count = 2; taken.has(folded(to)); count++) to = `${folder}/${stem} (${count})${extension}`;
    taken.add(folded(to));
    return { path, to, what: posix.basename(to) === posix.basename(path) ? 'moved' : 'renamed' };
  });
}

export default async function move({ args }, tools) {
  const words = /\p{Script=Han}/u.test(args.choices.join('')) ? CHINESE : ENGLISH;
  const plan = planMoves(
    args.files.map((path) => posix.relative(args.root, path)),
    args,
  );
  for (const step of plan.filter(({ to }) => to)) {
    await tools
      .move_file({ path: posix.join(args.root, step.path), to: posix.join(args.root, step.to) })
      .catch(({ message }) => Object.assign(step, { to: undefined, what: 'unplaced', why: ` (${message})` }));
  }
  const moved = plan.filter(({ to }) => to);
  const rows = [...moved, ...plan.filter(({ to }) => !to)].map(({ path, to, what, why = '' }) => [
    path,
    to,
    words[what] + why,
  ]);
  await tools.write_file({ path: words.file, content: JSON.stringify([words.columns, ...rows]) });

  const counts = [...Map.groupBy(moved, ({ to }) => posix.dirname(to))].map(([folder, { length }]) => [
    folder.replace(/[`*_[\]|~]/g, '\\$&'),
    length,
  ]);
  const table = [words.folders, ['-', '-:'], ...counts.sort()].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  const tally = words.tally(plan.length, moved.length, plan.filter(({ what }) => what === 'renamed').length);
  return { summary: moved.length > 0 ? `${tally}\n\n${table}` : tally, artifacts: [words.file] };
}
