import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { isInside } from '../../base/paths.ts';
import { Problem } from '../../base/problem.ts';
import { sha256 } from '../../base/text.ts';
import { countFormulas } from '../../workspace/documents/write/values.ts';
import { statIfThere } from '../../workspace/paths.ts';
import { decodeText } from '../../workspace/text-pages.ts';
import { check, page, path } from './file-step.ts';
import { change, content, save } from './saving.ts';
import { asJson, defineTool } from './tool.ts';

const LISTED_FILES = 300;
const EDITABLE_BYTES = 32 * 2 ** 20;

export const write_file = defineTool({
  description:
    'Create or replace a file, or append to it. .docx and .pdf are made from Markdown, .xlsx from CSV with a header row.',
  input: z.object({ path, content, append: z.boolean().optional(), sheet: z.string().optional() }),
  needsFiles: true,
  async run({ path, ...request }, branch, key) {
    const { buildsOnOld, compose } = await import('../../workspace/documents/write/index.ts');
    const { workspace } = branch.context;
    const file = await workspace.locate(path);
    const make = () =>
      compose(workspace, file, { ...request, readOnlyFolders: branch.skillFolders, signal: branch.signal });
    if (buildsOnOld(file, request.append))
      return change(branch, key, file, request.append ? 'Added to' : 'Wrote', make);
    return save(branch, key, file, make);
  },
});

async function replaced(file: string, path: string, before: string, after: string): Promise<string> {
  const stats = await stat(file);
  if (!stats.isFile() || stats.size > EDITABLE_BYTES) {
    throw new Problem('not-editable', `${path} is not a text file of at most 32 MB.`);
  }
  if (/\.[ct]sv$/i.test(path) && countFormulas(after) > countFormulas(before)) {
    const cause = 'A spreadsheet would run a value that starts with =, +, - or @';
    throw new Problem('no-formulas', `${cause}. Put an apostrophe before it.`);
  }
  const text = decodeText(await readFile(file), path, { ignoreBOM: true });
  // Models write LF, also where a file has CRLF.
  const fit = (part: string) =>
    text.includes('\r\n') && !text.includes(before) ? part.replace(/\r?\n/g, '\r\n') : part;
  const parts = text.split(fit(before));
  if (parts.length === 2) return parts.join(fit(after));
  throw new Problem(
    'no-single-match',
    `old_text occurs ${parts.length - 1} times in ${path}. It must occur exactly once.`,
  );
}

export const edit_file = defineTool({
  description: 'Replace one exact passage in a text file.',
  input: z.object({ path, old_text: z.string().min(1), new_text: z.string() }),
  needsFiles: true,
  run({ path, old_text, new_text }, branch, key) {
    const { workspace } = branch.context;
    // One edit at a time, or parallel branches would undo each other's.
    return branch.tree.editSlot.use(branch.signal, async () => {
      const file = await workspace.find(path);
      const source = await workspace.contentOf(file);
      const edit = () => replaced(source, path, old_text, new_text);
      const edited = await check(branch, key, async () => sha256(await edit()));
      if (sha256(await readFile(source)) !== edited) await workspace.write(file, await edit());
      return { text: `Edited ${workspace.nameOf(file)}.` };
    });
  },
});

async function mustExist(file: string, path: string): Promise<void> {
  if (!(await statIfThere(file))) throw new Problem('file-not-found', `There is no file ${path}.`);
}

/** Where names are the same in any case, a file is not in the way of its own new spelling. */
async function isTaken(target: string, source: string): Promise<boolean> {
  if (!(await statIfThere(target))) return false;
  const isRespelled = dirname(target) === dirname(source) && target.toLowerCase() === source.toLowerCase();
  return !isRespelled || (await readdir(dirname(target))).includes(basename(target));
}

export const move_file = defineTool({
  description: 'Move or rename a file or folder.',
  input: z.object({ path, to: path.describe('The whole new path') }),
  needsFiles: true,
  run({ path, to }, branch, key) {
    const { workspace } = branch.context;
    return branch.tree.editSlot.use(branch.signal, async () => {
      const [source, target] = [await workspace.locateItself(path), await workspace.locateItself(to)];
      await check(branch, key, async () => {
        await mustExist(source, path);
        if (await isTaken(target, source))
          throw new Problem('file-exists', `${to} already exists. Choose another name.`);
        if (isInside(dirname(target), source)) throw new Problem('bad-move', `${path} cannot be moved into itself.`);
        return 'file';
      });
      await workspace.move(source, target);
      return { text: `Moved ${workspace.nameOf(source)} to ${workspace.nameOf(target)}.` };
    });
  },
});

export const delete_file = defineTool({
  description: 'Delete a file or folder.',
  input: z.object({ path }),
  needsFiles: true,
  async run({ path }, branch, key) {
    const { workspace } = branch.context;
    const name = await check(branch, key, async () => {
      const file = await workspace.locateItself(path);
      await mustExist(file, path);
      return workspace.nameOf(file);
    });
    await workspace.remove(await workspace.locateItself(name));
    return { text: `Deleted ${name}.` };
  },
});

export const list_files = defineTool({
  description: 'List the files in the workspace, all or those matching a pattern such as *.csv.',
  input: z.object({ pattern: z.string().optional(), page }),
  needsFiles: true,
  outputLimit: 60_000,
  async run({ pattern, page = 1 }, branch) {
    const files = await branch.context.workspace.list(pattern, page * LISTED_FILES);
    const paths = files.slice((page - 1) * LISTED_FILES, page * LISTED_FILES).map(({ path }) => path);
    return asJson({ files: paths, ...(files.length > page * LISTED_FILES && { next_page: page + 1 }) });
  },
});
