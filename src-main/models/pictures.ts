import { readFile, stat } from 'node:fs/promises';
import { memoize } from './json.ts';
import type { Message } from './types.ts';

/** What one picture counts as, once a provider has scaled it. */
export const PICTURE_TOKENS = { likely: 1500, most: 5000 };

/** In one request. As base64 this is under 20 MB, the smallest limit among the providers. */
const MOST = { pictures: 60, bytes: 14e6 };
const CACHE_CHARACTERS = 48e6;

const FAMILIES =
  /claude|gemini|gpt-(4o|4\.[15]|4-turbo|[5-9])|(^|\/)o(1|3|4-mini)(?!-mini|-preview)\b|gemma-?(3(?![-:]?(1b|270m))|4)|llama-?4|pixtral|llava|vision|vl\b/i;

/** For providers that do not say which of their models see. */
export const familySees = (id: string): boolean => FAMILIES.test(id);

export interface Picture {
  mediaType: 'image/png' | 'image/jpeg';
  base64: string;
}

/** A message as a wire gets it. */
export type Outgoing = Message & { images?: Picture[] };

export const dataUrl = ({ mediaType, base64 }: Picture): string => `data:${mediaType};base64,${base64}`;

export const picturesOf = (message: Message): string[] =>
  message.role === 'assistant' ? [] : (message.pictures ?? []);

/** By path, the most recently used last. */
const cache = new Map<string, Picture>();
let cachedCharacters = 0;

async function load(path: string): Promise<Picture | undefined> {
  let picture = cache.get(path);
  if (!picture) {
    const bytes = await readFile(path).catch(() => undefined);
    if (!bytes) return undefined;
    picture = { mediaType: bytes[0] === 0xff ? 'image/jpeg' : 'image/png', base64: bytes.toString('base64') };
  }
  if (!cache.delete(path)) cachedCharacters += picture.base64.length;
  cache.set(path, picture);
  for (const [oldest, { base64 }] of cache) {
    if (cachedCharacters <= CACHE_CHARACTERS) break;
    cache.delete(oldest);
    cachedCharacters -= base64.length;
  }
  return picture;
}

const measured = memoize((message: Message) =>
  Promise.all(
    picturesOf(message).map(async (path) => ({ path, bytes: (await stat(path).catch(() => undefined))?.size ?? 0 })),
  ),
);

/** The latest pictures that fit. Old ones go many at a time, so that the provider's cache is seldom spoilt. */
async function fitting(messages: Message[]): Promise<Set<object>> {
  const kept = new Set<{ bytes: number }>();
  let bytes = 0;
  const over = (share: number) => kept.size > MOST.pictures * share || bytes > MOST.bytes * share;
  for (const message of messages) {
    const added = await measured(message);
    for (const picture of added) {
      kept.add(picture);
      bytes += picture.bytes;
    }
    if (!over(1)) continue;
    for (const oldest of kept) {
      if (!over(kept.size > added.length ? 0.5 : 1)) break;
      kept.delete(oldest);
      bytes -= oldest.bytes;
    }
  }
  return kept;
}

const noting = (message: Message, note: string) => ({ ...message, content: `${message.content}\n[${note}]` });

/**
 * The messages with their pictures read in, or a note where one is left out. Those with pictures are new objects each
 * time, so that what a wire remembers of them ends with the request.
 */
export async function withPictures(messages: Message[], sees: boolean): Promise<Outgoing[]> {
  const pictured = new Set(messages.filter((message) => picturesOf(message).length > 0));
  if (pictured.size === 0) return messages;
  const kept = await fitting(sees ? [...pictured] : []);
  async function show(message: Message): Promise<Outgoing> {
    if (!sees) return noting(message, 'The pictures here are left out, because you cannot see pictures.');
    const all = await measured(message);
    const loaded = await Promise.all(all.filter((each) => kept.has(each)).map(({ path }) => load(path)));
    const images = loaded.filter((picture) => picture !== undefined);
    const missing = all.length - images.length;
    const note = `${missing} of the ${all.length} pictures here are not shown. Read the file again to see them.`;
    return { ...(missing > 0 ? noting(message, note) : message), ...(images.length > 0 && { images }) };
  }
  return Promise.all(messages.map((message) => (pictured.has(message) ? show(message) : message)));
}
