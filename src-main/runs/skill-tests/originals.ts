import { mkdir, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Problem } from '../../base/problem.ts';
import { ROOT } from '../../engine/events.ts';
import { cloneTree } from '../../workspace/attachments.ts';
import { statIfThere } from '../../workspace/paths.ts';
import { undoCopyName } from '../../workspace/review/sets.ts';
import { attachedList, partOf, type Site, sizeAndTime } from '../../workspace/site.ts';
import type { History } from '../history.ts';

const MOST_BYTES = 2 ** 30;
const AT_ONCE = 16;

/** Where a file that the run changed may still lie as it was, by its first path. */
async function movedBy(history: History, id: string, site: Site): Promise<Map<string, string[]>> {
  const setId = history.last(id, ROOT, 'changes.decided')?.setId;
  const set = setId
    ? await history
        .workspace(id)
        .changes.get(setId)
        .catch(() => undefined)
    : undefined;
  return new Map(
    set?.changes.map(({ id, from, path, target }) => [
      from ?? path,
      [partOf(site, 'undo', undoCopyName(set.id, id)), join(site.root, path), target],
    ]),
  );
}

/** Copies what a run was given, as it was then, into a folder. Resolves with the names at its top. */
export async function copyOriginals(history: History, id: string, folder: string): Promise<string[]> {
  const { attachments } = history.setup(id);
  if (attachments.length === 0) return [];
  const site = { root: history.workspace(id).root, runFolder: history.folder(id).path };
  const gone = (what: string) =>
    new Problem('originals-gone', `${what} no longer as the run got it. Run the skill again, and save that run.`);
  if (!(await statIfThere(attachedList(site)))) throw gone('What was attached is');
  const files = JSON.parse(await readFile(attachedList(site), 'utf8')) as [path: string, stamp: string][];
  if (files.reduce((sum, [, stamp]) => sum + Number.parseInt(stamp), 0) > MOST_BYTES) {
    throw new Problem('too-large', 'A test keeps up to 1 GB of files. Run the skill on fewer, and save that run.');
  }
  const moved = await movedBy(history, id, site);
  const sources = new Map<string, string>();
  for (const { name, source } of attachments) {
    sources.set(name, await realpath(source).catch(() => source));
    if ((await stat(source).catch(() => undefined))?.isDirectory())
      await mkdir(join(folder, name), { recursive: true });
  }

  async function copy(path: string, stamp: string): Promise<void> {
    const [top = '', ...rest] = path.split('/');
    const source = sources.get(top);
    const original = source ? join(source, ...rest) : join(sources.get('') ?? site.root, path);
    for (const place of [join(site.root, path), original, ...(moved.get(path) ?? [])]) {
      const stats = await statIfThere(place);
      if (!stats?.isFile() || sizeAndTime(stats.size, stats.mtimeMs) !== stamp) continue;
      await mkdir(dirname(join(folder, path)), { recursive: true });
      return cloneTree(place, join(folder, path));
    }
    if (!(await statIfThere(original))?.isSymbolicLink()) throw gone(`${path} is`);
  }

  for (let start = 0; start < files.length; start += AT_ONCE) {
    // All come to rest first, so that none writes into a folder that is being cleared away.
    const copies = await Promise.allSettled(files.slice(start, start + AT_ONCE).map((file) => copy(...file)));
    for (const each of copies) if (each.status === 'rejected') throw each.reason;
  }
  return (await readdir(folder)).sort();
}
