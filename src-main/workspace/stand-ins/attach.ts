import * as fs from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { isInside } from '../../base/paths.ts';
import { errorCode, Problem } from '../../base/problem.ts';
import { sha256 } from '../../base/text.ts';
import { type Attachment, explainAttachment, MAX_ATTACHED_FILES } from '../attachments.ts';
import type { AttachReport } from '../change-types.ts';
import { isDiskFull, PERMISSIONS, removeFile, saveDurably, setTime, stampOf } from '../disk.ts';
import { type Entry, type Ledger, newLedger, saveLedger } from '../ledger.ts';
import { identityOf } from '../paths.ts';
import { attachedList, type Site, sizeAndTime } from '../site.ts';
import type { LinkedList } from '../stand-in-links.ts';
import { COPY_BUDGET, LARGEST_COPY } from './limits.ts';
import { linkTo, loadLinked, saveLinked, standInText } from './links.ts';

type Found = Omit<Entry, 'seen'> & { device: bigint; attachment: string };

function survey(site: Site, attachments: Attachment[], leftAlone: AttachReport['leftAlone']): Found[] {
  const found = new Map<string, Found>();

  function visit(path: string, original: string, attachment: string): void {
    const stats = fs.lstatSync(original, { bigint: true });
    const kind = stats.isDirectory() ? 'folder' : stats.isSymbolicLink() ? 'link' : 'file';
    if (kind === 'file' && !stats.isFile()) throw new Problem('special', 'is neither a file nor a folder.');
    // Deleting or renaming such a stub would do the same to the file in the cloud.
    if (/(^|\/)\.[^/]+\.icloud$/.test(path)) throw new Problem('in-the-cloud', 'is only in iCloud. Download it first.');
    if (kind === 'file') fs.accessSync(original, fs.constants.R_OK);
    const names = kind === 'folder' ? fs.readdirSync(original) : [];
    const beside = original === attachment ? dirname(original) : undefined;
    found.set(path, { path, kind, original, stamp: stampOf(original, stats), beside, device: stats.dev, attachment });
    if (found.size + names.length > MAX_ATTACHED_FILES + 1) {
      throw new Problem('attachments-too-large', 'A run takes up to 50,000 files and folders. Attach a smaller part.');
    }
    for (const name of names) {
      // Another run's Apply has these on their way.
      if (name.startsWith('.skillbook-')) continue;
      try {
        visit(posix.join(path, name), join(original, name), attachment);
      } catch (error) {
        const code = errorCode(error);
        if (!code || code === 'attachments-too-large') throw error;
        const why = code === 'special' || code === 'in-the-cloud' ? code : 'unreadable';
        leftAlone.push({ path: posix.join(path, name), why });
      }
    }
  }

  const ownData = [site.root, site.runFolder].map((folder) => fs.realpathSync.native(folder));
  for (const { name, source } of attachments.toSorted((a, b) => a.name.length - b.name.length)) {
    try {
      const real = fs.realpathSync.native(source);
      if (ownData.some((folder) => isInside(folder, real))) {
        throw new Problem('own-data', "holds Skillbook's own data. Attach a folder inside it instead.");
      }
      if (!found.has(name)) visit(name, real, real);
      else if (found.get(name)?.original !== real) {
        throw new Problem('namesake', 'has the same name as something in the workspace folder. Rename one of them.');
      }
    } catch (error) {
      if (!(error instanceof Problem)) throw explainAttachment(error, source);
      throw error.code === 'attachments-too-large'
        ? error
        : new Problem('bad-attachment', `${source} ${error.message}`);
    }
  }
  return [...found.values()];
}

/** With a ledger, they join what is attached already. */
export function attach(site: Site, attachments: Attachment[], ledger?: Ledger): AttachReport {
  const report: AttachReport = { copiedBytes: 0, linked: 0, leftAlone: [] };
  for (const folder of [site.root, site.runFolder]) fs.mkdirSync(folder, { recursive: true });
  const found = survey(site, attachments, report.leftAlone);
  const linked: LinkedList = ledger ? loadLinked(site) : { originals: [], usesNotes: false };
  const cannotClone = new Set<bigint>();

  function clone({ original, device }: Found, place: string): boolean {
    try {
      if (cannotClone.has(device)) return false;
      fs.copyFileSync(original, place, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE_FORCE);
      return true;
    } catch (error) {
      if (errorCode(error) === 'EEXIST') throw error;
      cannotClone.add(device);
      return false;
    }
  }

  /** Returns whether the stand-in is a link. */
  function standInForFile(file: Found, place: string): boolean {
    const { original, stamp } = file;
    if (stamp.inCloud || !clone(file, place)) {
      if (stamp.inCloud || stamp.size > LARGEST_COPY || report.copiedBytes + stamp.size > COPY_BUDGET) {
        linkTo(original, place, linked);
        return true;
      }
      const content = fs.readFileSync(original);
      fs.writeFileSync(place, content, { flag: 'wx' });
      stamp.hash = sha256(content);
      report.copiedBytes += content.length;
    }
    fs.chmodSync(place, (stamp.mode & PERMISSIONS) | 0o400);
    setTime(place, stamp.modified);
    return false;
  }

  const entries = new Map<string, Entry>();
  const attached = (ledger ? JSON.parse(fs.readFileSync(attachedList(site), 'utf8')) : []) as [string, string][];
  const order = ({ kind, stamp }: Found) => (kind === 'folder' ? -1 : stamp.size);
  for (const item of found.sort((a, b) => order(a) - order(b))) {
    const { device, attachment, ...entry } = item;
    const { path, original, stamp } = entry;
    const place = join(site.root, path);
    if (!entry.beside && !entries.has(posix.dirname(path).replace(/^\.$/, ''))) continue;
    let isLink = false;
    try {
      if (entry.kind === 'folder') {
        if (path) fs.mkdirSync(place);
        if (path) fs.chmodSync(place, (stamp.mode & PERMISSIONS) | 0o700);
      } else if (stamp.link === undefined) isLink = standInForFile(item, place);
      else fs.symlinkSync(standInText(attachment, original, stamp.link, String(entries.size)), place);
    } catch (error) {
      if (isDiskFull(error) || entry.beside) throw explainAttachment(error, original);
      if (errorCode(error) !== 'EEXIST') removeFile(place);
      report.leftAlone.push({ path, why: 'unreadable' });
      continue;
    }
    const stats = fs.lstatSync(place, { bigint: true });
    const standIn = stampOf(place, stats);
    const { changed, mode, link } = standIn;
    const seen = isLink ? { mode: stamp.mode & PERMISSIONS } : { mode: mode & PERMISSIONS, link };
    entries.set(path, { ...entry, seen: { identity: identityOf(stats), changed, ...seen } });
    const { size, modified } = isLink ? stamp : standIn;
    if (entry.kind !== 'folder') attached.push([path, sizeAndTime(size, modified / 1000)]);
  }

  saveDurably(attachedList(site), JSON.stringify(attached));
  saveLinked(site, linked);
  const earlier = ledger ?? newLedger([]);
  saveLedger(site, { ...earlier, entries: [...earlier.entries, ...entries.values()] });
  return { ...report, linked: linked.originals.length };
}
