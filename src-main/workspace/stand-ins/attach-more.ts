import { readdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Attachment, explainAttachment, nameAttachments } from '../attachments.ts';
import type { AttachReport } from '../change-types.ts';
import { look, stampOf } from '../disk.ts';
import type { Entry, Ledger } from '../ledger.ts';
import type { Site } from '../site.ts';
import { attach } from './attach.ts';

export interface Added extends Pick<AttachReport, 'leftAlone'> {
  attachments: Attachment[];
}

/** The stand-in of a file that is already attached, and has not changed since. */
function standInOf(site: Site, entries: Entry[], source: string): string | undefined {
  try {
    const original = realpathSync.native(source);
    const entry = entries.findLast((each) => each.original === original && each.kind === 'file');
    if (!entry || !look(join(site.root, entry.path))) return undefined;
    const { size, modified } = stampOf(original);
    return size === entry.stamp.size && modified === entry.stamp.modified ? entry.path : undefined;
  } catch (error) {
    throw explainAttachment(error, source);
  }
}

/** Attaches to a workspace that is in use, under names that replace nothing in it. */
export function attachMore(site: Site, ledger: Ledger | undefined, paths: string[]): Added {
  const entries = ledger?.entries ?? [];
  const known = paths.flatMap((source) => {
    const name = standInOf(site, entries, source);
    return name ? { name, source } : [];
  });
  const fresh = nameAttachments(
    paths.filter((path) => !known.some(({ source }) => source === path)),
    [...readdirSync(site.root), ...entries.map(({ path }) => path)],
  );
  try {
    const { leftAlone } = attach(site, fresh, ledger);
    return { attachments: [...known, ...fresh], leftAlone };
  } catch (error) {
    for (const { name } of fresh) if (name) rmSync(join(site.root, name), { recursive: true, force: true });
    throw error;
  }
}
