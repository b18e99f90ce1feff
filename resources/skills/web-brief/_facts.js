const SHORTEST_QUOTE = 12;
const LONGEST_QUOTE = 600;
/** What the step that sums up is shown, in characters. */
const LISTING = 9000;
const ADDRESS = /(?:\w+:\/\/|www\.|mailto:)\S+/gi;

/** Models change case, spacing and the shape of quotation marks as they copy. A number keeps its decimal mark. */
const bare = (text) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<!\d)[.,]|[.,](?!\d)|[^\p{L}\p{N}.,%$€£¥]/gu, '');

/** By digits alone, since 1,200.50 is 1.200,50 in another language. */
const figuresIn = (text) => (text.normalize('NFKC').match(/\d+(?:[.,]\d+)*/g) ?? []).map((it) => it.replace(/\D/g, ''));

/** Whether the evidence has every figure that the claim has. */
export function hasFigures(evidence, claim) {
  const known = new Set(figuresIn(evidence));
  return figuresIn(claim).every((figure) => known.has(figure));
}

/** Only code cites, so an address that a model wrote is taken out. */
export const withoutAddresses = (text) => text.replace(ADDRESS, '').replace(/\s+/g, ' ').trim();

/** Keeps the points whose quotation is in their page. One with a figure that its quotation lacks gives way to that. */
export function confirm(parts, taken) {
  const facts = new Map();
  let unconfirmed = 0;
  for (const { id, points } of taken) {
    const { source, text } = parts[id];
    const page = bare(text);
    for (const { quote, point } of points) {
      const sought = bare(quote);
      if (Buffer.byteLength(sought) < SHORTEST_QUOTE || !page.includes(sought) || !hasFigures(text, quote)) {
        unconfirmed++;
        continue;
      }
      const words = withoutAddresses(quote).replace(/^["“]|["”]$/g, '');
      const shown = words.length > LONGEST_QUOTE ? `${words.slice(0, LONGEST_QUOTE)}…` : words;
      const said = (hasFigures(quote, point) && withoutAddresses(point)) || shown;
      facts.set(`${source} ${sought}`, { source, quote: shown, point: said });
    }
  }
  const all = [...facts.values()];
  const room = Math.floor(LISTING / all.length);
  const lineOf = ({ point, quote }) => (point === quote ? point : `${point} (“${quote}”)`).slice(0, room);
  const done = new Set(taken.map(({ id }) => id));
  return {
    facts: all,
    listing: all.map((fact, index) => `${index + 1}. ${lineOf(fact)}`).join('\n'),
    unconfirmed,
    missed: parts.flatMap(({ id, source }) => (done.has(id) ? [] : source)),
  };
}
