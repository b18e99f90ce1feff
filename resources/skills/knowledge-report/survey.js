import { createHash } from 'node:crypto';
import { createReadStream, readdirSync, statSync } from 'node:fs';
import { posix } from 'node:path';

export const title = 'Count and read the files';
export const description = 'List every file of a folder, find the duplicates and stale ones, and read the documents.';
export const repeatable = true;
export const timeout = 1800;

const MOST_DOCUMENTS = 2000;
/** What a small model reads well at once, in characters. */
const EXCERPT = 5000;
const SAMPLED = 40;
/** Shorter texts are too easily the same by chance. */
const SHORTEST_TWIN = 100;
const MORE_PAGES = /\n\[Page 1 of \d+\.[^\]]*\]$/;
const PAGE_NUMBER = /^(\[PDF page \d+\]|\d+ \/ \d+|Page \d+( of \d+)?)$/gm;

const SYSTEM = /(^|\/)(\.|~\$|(__MACOSX|__pycache__|node_modules)\/|(thumbs\.db|desktop\.ini)$)/i;
const KINDS = {
  document: /\.(pdf|docx?|docm|odt|rtf|txt|md|markdown|rst|tex|x?html?|eml)$/i,
  table: /\.(xls[xmb]?|ods|csv|tsv)$/i,
  slides: /\.(pptx?|pptm|odp)$/i,
  picture: /\.(png|jpe?g|gif|webp|bmp|hei[cf]|avif|tiff?|svg)$/i,
  media: /\.(mp[34]|m4[av]|wav|flac|ogg|mov|avi|mkv|webm)$/i,
  archive: /\.(zip|7z|rar|tar|t?gz|dmg|iso)$/i,
};
const READ = ['document', 'table', 'slides'];

const byName = new Intl.Collator('en', { numeric: true }).compare;

function* walk(folder, prefix = '') {
  for (const entry of readdirSync(posix.join(folder, prefix), { withFileTypes: true })) {
    if (entry.isDirectory()) yield* walk(folder, `${prefix}${entry.name}/`);
    else yield prefix + entry.name;
  }
}

function describe(folder, file, staleBefore) {
  const kind = SYSTEM.test(file) ? 'system' : (Object.keys(KINDS).find((name) => KINDS[name].test(file)) ?? 'other');
  try {
    const stats = statSync(posix.join(folder, file));
    if (!stats.isFile()) return { file, kind, bytes: 0, fault: 'It is a link to a folder.' };
    const isStale = kind !== 'system' && stats.mtime < staleBefore;
    return { file, kind, bytes: stats.size, changed: stats.mtime.toLocaleDateString('sv'), isStale };
  } catch {
    return { file, kind, bytes: 0, fault: 'It is a link to something outside the folder, or cannot be opened.' };
  }
}

/** Of files that are alike, the one with the shortest name is taken for the original. */
function markTwins(files, keyOf, mark) {
  for (const group of Map.groupBy(files, keyOf).values()) {
    const [original, ...twins] = group.sort((a, b) => a.file.length - b.file.length);
    for (const twin of twins) twin[mark] = original.file;
  }
}

async function markCopies(folder, files) {
  const hashes = new Map();
  const sameSize = [...Map.groupBy(files, ({ bytes }) => bytes).values()].filter(({ length }) => length > 1).flat();
  for (const entry of sameSize) {
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(posix.join(folder, entry.file))) hash.update(chunk);
    hashes.set(entry, hash.digest('hex'));
  }
  markTwins(sameSize, (entry) => hashes.get(entry), 'copyOf');
}

/** Layout and page numbers are left out, so that a Word file and its PDF are alike. Signs and decimals count. */
const wordingOf = (text) => text.replace(PAGE_NUMBER, '').replace(/-(?!\d)|[\s#*_|>•\\]/g, '');

export default async function survey({ args: { folder, months } }, tools) {
  if (months < 1 || months > 1200) throw new Error('“Stale after months” must be from 1 to 1200.');
  const staleBefore = new Date();
  staleBefore.setMonth(staleBefore.getMonth() - months);
  const files = [...walk(folder)].sort(byName).map((file) => describe(folder, file, staleBefore));
  const own = files.filter(({ kind, bytes }) => kind !== 'system' && bytes > 0);
  const readable = own.filter(({ kind }) => READ.includes(kind));
  if (readable.length > MOST_DOCUMENTS)
    throw new Error(`This folder has ${readable.length} documents, and a report takes 2,000. Choose a part of it.`);
  await markCopies(folder, own);

  const texts = new Map();
  const waiting = readable.filter(({ copyOf }) => !copyOf);
  const queue = waiting.values();
  async function readOn() {
    for (const entry of queue) {
      try {
        const text = await tools.read_file({ path: posix.join(folder, entry.file) });
        if (/[\p{L}\p{N}]/u.test(text)) texts.set(entry, text);
        else entry.fault = 'It holds no text.';
        entry.isLong = text.length > EXCERPT || MORE_PAGES.test(text);
      } catch (error) {
        entry.fault = error.message.replace(/^Error: /, '');
      }
    }
  }
  await Promise.all([readOn(), readOn(), readOn(), readOn()]);

  const read = waiting.filter((entry) => texts.has(entry));
  const whole = read.filter((entry) => texts.get(entry).length >= SHORTEST_TWIN && !MORE_PAGES.test(texts.get(entry)));
  markTwins(whole, (entry) => wordingOf(texts.get(entry)), 'sameTextAs');
  const documents = read
    .filter(({ sameTextAs }) => !sameTextAs)
    .map((entry) => ({ file: entry.file, text: texts.get(entry).slice(0, EXCERPT).toWellFormed() }));
  const sample = documents
    .filter((_, index) => index % Math.ceil(documents.length / SAMPLED) === 0)
    .map(({ file, text }) => `${file}: ${text.replace(/\s+/g, ' ').slice(0, 120).toWellFormed()}`);
  return { inventory: { folder, months, files }, documents, sample: sample.join('\n') };
}
