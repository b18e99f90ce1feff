import { createHash, type Hash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { Problem, toFailure } from '../../base/problem.ts';
import { tryLock } from '../../store/file-lock.ts';
import type { Hub } from './address.ts';

const SILENCE_MS = 60_000;
const LOCK_RETRY_MS = 250;

export interface HubFile {
  path: string;
  size: number;
  sha256: string;
}

export interface Source extends Hub {
  repository: string;
  revision: string;
  /** What a sentence calls the download, such as "the search model". */
  title: string;
  signal: AbortSignal;
}

export const partOf = (place: string): string => `${place}.part`;

export const sizeOf = (path: string): Promise<number> =>
  stat(path).then(
    ({ size }) => size,
    () => 0,
  );

/** As the disk has it, so it follows a download by any process. */
export const receivedOf = async (place: string): Promise<number> => (await sizeOf(place)) || sizeOf(partOf(place));

/** Runs the work once no other process is at work under the same lock file. */
export async function alone(lock: string, signal: AbortSignal, work: () => Promise<void>): Promise<void> {
  await mkdir(dirname(lock), { recursive: true, mode: 0o700 });
  let release: (() => void) | undefined;
  while (!(release = tryLock(lock, 0))) await sleep(LOCK_RETRY_MS, undefined, { signal });
  await work().finally(release);
}

/** One request. `read` calls `heard` to show that the hub has not gone silent. */
async function ask<Result>(
  { endpoint, fetch, signal, title }: Source,
  path: string,
  headers: Record<string, string>,
  read: (reply: Response, heard: () => void) => Promise<Result>,
): Promise<Result> {
  const over = new AbortController();
  const timer = setTimeout(() => over.abort(), SILENCE_MS);
  try {
    const request = { headers, signal: AbortSignal.any([signal, over.signal]) };
    const reply = await fetch(`${endpoint}/${path}`, { ...request, credentials: 'omit', cache: 'no-store' });
    return await read(reply, () => timer.refresh());
  } catch (error) {
    signal.throwIfAborted();
    const { code, message } = toFailure(error);
    if (code === 'disk-full') throw error;
    const cause = over.signal.aborted ? 'it stopped answering' : message;
    const fault = `${title.replace(/^t/, 'T')} could not be downloaded from ${new URL(endpoint).host} (${cause}).`;
    const advice = 'Check the connection and try again, or choose a mirror in Settings.';
    throw new Problem('download-failed', `${fault} ${advice}`, { cause: error });
  } finally {
    clearTimeout(timer);
    over.abort();
  }
}

/** The size and checksum that the hub lists for a large file at the top of the repository. */
export function describeFile(source: Source, path: string): Promise<HubFile> {
  return ask(source, `api/models/${source.repository}/tree/${source.revision}`, {}, async (reply) => {
    if (!reply.ok) throw new Error(`status ${reply.status}`);
    const listed: unknown = await reply.json().catch(() => undefined);
    const entries = (Array.isArray(listed) ? listed : []) as { path?: string; lfs?: { oid?: string; size?: number } }[];
    const { oid = '', size = 0 } = entries.find((entry) => entry.path === path)?.lfs ?? {};
    if (!/^[\da-f]{64}$/.test(oid) || !(size > 0)) throw new Error('it does not list the file');
    return { path, size, sha256: oid };
  });
}

/** Resolves with the hash of the whole part, given that of its first `from` bytes. */
function fetchRest(source: Source, file: HubFile, part: string, from: number, kept: Hash): Promise<Hash> {
  const path = `${source.repository}/resolve/${source.revision}/${file.path}`;
  return ask(source, path, from > 0 ? { range: `bytes=${from}-` } : {}, async (reply, heard) => {
    if (!reply.ok || !reply.body) {
      // Whatever is kept cannot be carried on from.
      if (reply.status === 416) await rm(part);
      throw new Error(`status ${reply.status}`);
    }
    let size = reply.status === 206 ? from : 0;
    // A sign-in page, say, must not take the place of what has been received.
    const length = reply.headers.has('content-encoding') ? null : reply.headers.get('content-length');
    const isPage = reply.headers.get('content-type')?.startsWith('text/html');
    if (size < from && (isPage || (length && Number(length) !== file.size)))
      throw new Error('it sent something else, perhaps a sign-in page');
    const hash = size > 0 ? kept : createHash('sha256');
    const destination = createWriteStream(part, { flags: size > 0 ? 'a' : 'w', flush: true, highWaterMark: 2 ** 20 });
    async function* untilTooLarge(body: AsyncIterable<Uint8Array>) {
      for await (const chunk of body) {
        heard();
        hash.update(chunk);
        yield chunk;
        if ((size += chunk.length) > file.size) return;
      }
    }
    await pipeline(untilTooLarge(reply.body), destination);
    // A mirror may end a reply early and cleanly. If it is the wrong bytes, the hash tells once they are all there.
    if (reply.status === 206 && size < file.size) throw new Error('it stopped before the end');
    return hash;
  });
}

/** Carries on from what an earlier try left. The file gets its name only once its hash is right. */
export async function downloadFile(source: Source, file: HubFile, place: string): Promise<void> {
  const part = partOf(place);
  const kept = await sizeOf(part);
  let hash = createHash('sha256');
  for await (const chunk of kept > 0 ? createReadStream(part, { highWaterMark: 2 ** 20 }) : []) {
    source.signal.throwIfAborted();
    hash.update(chunk as Buffer);
  }
  if (kept < file.size) hash = await fetchRest(source, file, part, kept, hash);
  if (hash.digest('hex') === file.sha256) return rename(part, place);
  await rm(part);
  if (kept > 0) return downloadFile(source, file, place);
  const advice = 'If this network has a sign-in page, sign in and try again, or choose another mirror in Settings.';
  throw new Problem('download-damaged', `What ${new URL(source.endpoint).host} sent is not ${source.title}. ${advice}`);
}
