import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { Problem } from '../../base/problem.ts';
import type { ChangeDiff } from '../change-types.ts';
import { look, PERMISSIONS, stampOf } from '../disk.ts';
import { partOf, type Site } from '../site.ts';
import { LARGEST_DIFF, loadSet, noSuchSet, undoCopyName } from './sets.ts';

const MOST_CHANGED_LINES = 2000;
const MOST_LINES_SHOWN = 20_000;
const DOCUMENT = /\.(pdf|docx|pptx|xlsx?)$/i;
const LARGEST_DOCUMENT = 20 * 2 ** 20;

/** Undefined for a file that is too large, or only in the cloud. */
function read(file: string): Buffer | undefined {
  const stats = look(file);
  if (!stats || !(stats.isFile() || stats.isSymbolicLink())) {
    throw new Problem('file-not-found', 'One version of this file is no longer there, so the two cannot be compared.');
  }
  const { link, size, inCloud } = stampOf(file, stats);
  if (link !== undefined) return Buffer.from(link);
  return size > LARGEST_DIFF || inCloud ? undefined : readFileSync(file);
}

const linesOf = (text: string) => (text ? text.replace(/\n$/, '').split('\n') : []);

export async function diff(site: Site, setId: string, changeId: string): Promise<ChangeDiff> {
  const difference = loadSet(site, setId).differences.find(({ change }) => change.id === changeId);
  if (!difference) throw noSuchSet();
  const { change, entry, standIn, content, mode } = difference;
  const facts = {
    before: change.isFolder ? 0 : (entry?.stamp.size ?? 0),
    after: standIn ? change.size : 0,
    ...(entry && mode !== undefined && { modes: { before: entry.stamp.mode & PERMISSIONS, after: mode } }),
  };
  if (change.isFolder || (standIn && !content)) return { kind: 'text', hunks: [], ...facts };

  const kept = partOf(site, 'undo', undoCopyName(setId, changeId));
  const oldFile = entry && (look(kept) ? kept : entry.original);
  const newFile =
    content && !('link' in content)
      ? 'hash' in content
        ? partOf(site, 'frozen', content.hash)
        : content.copyOf
      : undefined;
  const largest = Math.max(facts.before, facts.after);
  if (oldFile && newFile && DOCUMENT.test(change.path) && largest <= LARGEST_DOCUMENT) {
    const [before, after] = await Promise.all([oldFile, newFile].map(documentText));
    const hunks = before === undefined || after === undefined ? undefined : await compare(before, after);
    if (hunks) return { kind: 'document', hunks, ...facts };
  }
  if (largest > LARGEST_DIFF) return { kind: 'too-large', ...facts };

  const nothing = Buffer.alloc(0);
  const before = oldFile ? read(oldFile) : nothing;
  const after = newFile ? read(newFile) : Buffer.from(content && 'link' in content ? content.link : '');
  if (!before || !after) return { kind: 'too-large', ...facts };
  if ([before, after].some((bytes) => bytes.includes(0) || !isUtf8(bytes))) return { kind: 'binary', ...facts };
  const hunks = await compare(before.toString(), after.toString());
  return hunks ? { kind: 'text', hunks, ...facts } : { kind: 'too-large', ...facts };
}

/** Undefined for one that cannot be read, or only by fetching it from the cloud. */
async function documentText(file: string): Promise<string | undefined> {
  const stats = look(file);
  if (!stats?.isFile() || stampOf(file, stats).inCloud) return undefined;
  const { contentsOf } = await import('../documents/read/service.ts');
  const contents = await contentsOf(file, {}).catch(() => undefined);
  return contents && `${contents.parts.filter((part) => typeof part === 'string').join('\n\n')}\n`;
}

/** Undefined where there is too much to show. */
async function compare(oldText: string, newText: string) {
  const { structuredPatch } = await import('diff');
  const hunks =
    oldText && newText
      ? structuredPatch('', '', oldText, newText, '', '', { context: 3, maxEditLength: MOST_CHANGED_LINES })?.hunks
      : wholeFile(linesOf(oldText), linesOf(newText));
  return hunks && hunks.reduce((sum, { lines }) => sum + lines.length, 0) <= MOST_LINES_SHOWN ? hunks : undefined;
}

/** An added or deleted file needs no search for what stayed the same, so it may be longer. */
function wholeFile(removed: string[], added: string[]) {
  const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
  return lines.length ? [{ oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines }] : [];
}
