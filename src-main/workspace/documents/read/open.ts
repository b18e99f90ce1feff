import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { Problem, toFailure } from '../../../base/problem.ts';
import { isBinaryName, isTableName } from './files.ts';

export type Kind = 'pdf' | 'word' | 'slides' | 'workbook' | 'picture' | 'heic' | 'text';

export interface Opened {
  name: string;
  bytes: Buffer;
  kind: Kind;
}

const LARGEST_FILE = 200 * 2 ** 20;
const LARGEST_UNPACKED = 500 * 2 ** 20;
const PICTURES = ['png', 'apng', 'jpg', 'gif', 'webp', 'bmp', 'avif'];
const PACKAGES: [RegExp, Kind][] = [
  [/^word\/document\d*\.xml$/, 'word'],
  [/^ppt\/presentation\.xml$/, 'slides'],
  [/^xl\/workbook\.(xml|bin)$/, 'workbook'],
];

export const locked = (name: string): Problem =>
  new Problem('locked', `${name} is locked with a password. Open it, save a copy without the password, and use that.`);

const damaged = (name: string, cause: string) =>
  new Problem('damaged', `${name} is damaged or incomplete (${cause}). Save or download it again.`);

const unreadable = (name: string, what: string) =>
  new Problem('not-text', `${name} is ${what}, which cannot be read. Save it as PDF, DOCX, XLSX, PNG or text.`);

async function packageKind(name: string, bytes: Buffer, type: string): Promise<Kind> {
  const { unzipSync } = await import('fflate');
  let [size, kind] = [0, type === 'ods' ? ('workbook' as Kind) : undefined];
  const look = (entry: { name: string; originalSize: number }) => {
    size += entry.originalSize;
    kind ??= PACKAGES.find(([pattern]) => pattern.test(entry.name))?.[1];
    return false;
  };
  unzipSync(bytes, { filter: look });
  if (!kind) throw unreadable(name, type === 'zip' ? 'a zip archive' : `a file of type ${type.toUpperCase()}`);
  if (size > LARGEST_UNPACKED)
    throw new Problem('too-large', `${name} unpacks to more than 500 MB, which is too large to read. Split it up.`);
  return kind;
}

/** Office's old formats share a container, which also wraps the new ones once they have a password. */
async function containerKind(name: string, bytes: Buffer): Promise<Kind> {
  const { CFB } = await import('@e965/xlsx');
  const container: unknown = CFB.read(bytes, { type: 'buffer' });
  if (CFB.find(container, '/EncryptedPackage')) throw locked(name);
  if (CFB.find(container, '/Workbook') || CFB.find(container, '/Book')) return 'workbook';
  throw unreadable(name, 'in an old Office format');
}

/** By its content, since names are often wrong. */
async function kindOf(name: string, bytes: Buffer): Promise<Kind> {
  const isUtf16 = ['fffe', 'feff'].includes(bytes.toString('hex', 0, 2));
  const isText = isUtf16 || !bytes.subarray(0, 8192).includes(0);
  const start = bytes.toString('latin1', 0, 1024);
  if (start.startsWith('%PDF-') || (/\.pdf$/i.test(name) && start.includes('%PDF-'))) return 'pdf';
  // Many a program's "Excel export" is text under the name .xls.
  if (isText && !start.startsWith('PK\x03') && (!isBinaryName(name) || isTableName(name))) return 'text';
  const { fileTypeFromBuffer } = await import('file-type');
  const type = (await fileTypeFromBuffer(bytes))?.ext ?? '';
  if (start.startsWith('PK')) return packageKind(name, bytes, type || 'zip');
  if (type === 'cfb') return containerKind(name, bytes);
  if (type === 'heic') return type;
  // The decoder would fill in what is missing with grey.
  const ending = { jpg: Buffer.from('ffd9', 'hex'), png: 'IEND' }[type as string];
  if (ending && !bytes.includes(ending, bytes.length >> 2)) throw damaged(name, 'its end is missing');
  if (PICTURES.includes(type)) return 'picture';
  if (isText && isUtf8(bytes)) {
    const what = /<html|<!doctype html/i.test(start) ? 'a web page' : 'plain text';
    const advice = 'Save or download it again, or correct its name.';
    throw new Problem('misnamed', `${name} is not a real ${extname(name)} file: it holds ${what}. ${advice}`);
  }
  if (!type && isBinaryName(name)) throw damaged(name, 'its start is missing');
  if (!type && isTableName(name)) throw damaged(name, 'it has zero bytes among its text');
  throw unreadable(name, type ? `a file of type ${type.toUpperCase()}` : 'a file of an unknown type');
}

/** Hands the file to a parser, and turns whatever that throws into plain words. */
export async function withFile<Value>(file: string, parse: (opened: Opened) => Promise<Value>): Promise<Value> {
  const name = basename(file);
  if ((await stat(file)).size > LARGEST_FILE)
    throw new Problem('too-large', `${name} is larger than 200 MB, which is too large to read. Split it up.`);
  const bytes = await readFile(file);
  if (bytes.length === 0)
    throw new Problem('empty', `${name} is empty. If it is kept in the cloud, download it first.`);
  try {
    return await parse({ name, bytes, kind: await kindOf(name, bytes) });
  } catch (error) {
    if (error instanceof Problem) throw error;
    const { message } = toFailure(error);
    throw /password|encrypt/i.test(message) ? locked(name) : damaged(name, message.slice(0, 100).replace(/\.$/, ''));
  }
}
