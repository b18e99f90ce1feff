export const title = 'Read the pages';
export const description = 'Fetch the pages that were named or that a search finds, and cut them into parts.';
export const repeatable = true;

const MOST_SOURCES = 30;
const SEARCH_RESULTS = 6;
/** What a small model reads well at once. */
const PART = /[^]{1,6000}$|[^]{3000,6000}\n|[^]{1,6000}/gu;
const MOST_PARTS = 3;
const ADDRESS = /(?:https?:\/\/|\bwww\.)[^\s<>"，。；、）]+/gi;
const BARE_ADDRESS = /^[a-z\d-]+(\.[a-z\d-]+)*\.(?!js$)[a-z]{2,}(\/\S*)?$/i;

const causeOf = ({ message }) => message.replace(/^Error: /, '').split('\n')[0];

/** Without the punctuation of the sentence around it. */
function asAddress(typed) {
  const address = typed.replace(typed.includes('(') ? /[.,;:!?]+$/ : /[.,;:!?)]+$/, '');
  return /^https?:/i.test(address) ? address : `https://${address}`;
}

/** A link's address would fill the prompt, and would come between the words of a quotation. */
const withoutLinks = (text) =>
  text
    .replace(/^\[From \S+\]\n|\n\[Page 1 of \d+\.[^\]]*\]$/g, '')
    .replace(/!?\[([^[\]]*)\]\((?:[^\s()]|\([^\s()]*\))*\)/g, '$1')
    .replace(/^[ \t*|-]*\n/gm, '')
    .trim();

async function read(source, tools) {
  try {
    const whole = await (source.url ? tools.fetch_page({ url: source.url }) : tools.read_file({ path: source.file }));
    const text = withoutLinks(whole);
    if (!text) return { ...source, fault: 'It holds no text. It may need a browser or a sign-in.' };
    const texts = text.match(PART);
    const title = /^#+ +(.+)/m.exec(text)?.[1].slice(0, 120) ?? source.url ?? source.file;
    const isCut = texts.length > MOST_PARTS || /\n\[Page 1 of \d+\.[^\]]*\]$/.test(whole);
    return { ...source, title, isCut, texts: texts.slice(0, MOST_PARTS) };
  } catch (error) {
    return { ...source, fault: causeOf(error) };
  }
}

export default async function gather({ args: { lines, saved, search } }, tools) {
  const typed = lines.map((line) => (BARE_ADDRESS.test(line) ? `https://${line}` : line)).join('\n');
  const topic = typed
    .replace(ADDRESS, '')
    .replace(/\s+/g, ' ')
    .replace(/^[\s\p{P}]+$/u, '')
    .trim();
  const urls = new Set((typed.match(ADDRESS) ?? []).map(asAddress));
  const files = saved ?? [];
  const given = urls.size + files.length;
  if (!topic && given === 0) throw new Error('Type a topic, or a web address to read.');
  if (given > MOST_SOURCES) throw new Error(`That is ${given} pages, and a brief reads ${MOST_SOURCES} at most.`);

  const notes = [];
  if (topic && (given === 0 || search === 'Always')) {
    try {
      const found = (await tools.web_search({ query: topic.slice(0, 400) })).match(/^https?:\/\/\S+$/gm) ?? [];
      for (const url of found.slice(0, SEARCH_RESULTS)) urls.add(url);
      if (found.length === 0) notes.push('The web search found nothing. Try other words.');
    } catch (error) {
      notes.push(causeOf(error));
    }
  }

  const wanted = [...[...urls].map((url) => ({ url })), ...files.map((file) => ({ file }))];
  if (wanted.length === 0) throw new Error(`${notes[0]} Or type the addresses of the pages to read.`);
  const sources = await Promise.all(wanted.map((source) => read(source, tools)));
  const parts = sources.flatMap(({ title, texts = [] }, source) => texts.map((text) => ({ title, source, text })));
  if (parts.length === 0)
    throw new Error(
      `No page could be read.\n${sources.map((one) => `- ${one.url ?? one.file}: ${one.fault}`).join('\n')}`,
    );
  return {
    topic,
    today: new Date().toLocaleDateString('sv'),
    notes,
    sources: sources.map((source) => ({ ...source, texts: undefined })),
    parts: parts.map((part, id) => ({ ...part, id })),
  };
}
