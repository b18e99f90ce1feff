/** A contract of some six pages is read whole, and a model with a small context still has room to answer. */
const PIECE_BYTES = 18_000;
/** In bytes. Fewer could be found in any contract. */
const SHORTEST_QUOTE = 15;
/** Words and whole figures: spacing, line breaks, hyphens and kinds of quotation mark do not count. */
const TOKEN = /\d+(?:[.,]\d+)*|[\p{L}\p{Sc}%]/gu;
const CLAUSE =
  /^[#*\s]*(\d+(?:\.\d+)+(?=\.?\s)|\d+(?=[.)、]\s*\D)|(?:article|section|clause|§) ?\d+(?:\.\d+)*|第.{1,6}?条)/gim;
const SENTENCE_END = /[.;!?](?=\s|$)|[。；！？]|\n\n/g;
const LONGEST_REST = 400;

export const ANGLES = {
  money: {
    en: 'Money',
    zh: '费用与付款',
    focus: 'money: prices, payment terms, price rises, interest and extra costs',
  },
  term: {
    en: 'Term and ending',
    zh: '期限与终止',
    focus: 'how long it lasts: renewal, notice periods and the right to end it',
  },
  liability: { en: 'Liability', zh: '责任与赔偿', focus: 'liability: limits, indemnities, warranties and penalties' },
  duties: {
    en: 'Duties and changes',
    zh: '义务与变更',
    focus: 'duties: deadlines, service levels, exclusivity and one-sided changes',
  },
  rights: {
    en: 'Data, ownership and disputes',
    zh: '数据、权属与争议',
    focus: 'confidentiality, use of data, who owns what, and how disputes are settled',
  },
};

export const readContract = (path, tools) => tools.read_pieces({ path, bytes: PIECE_BYTES });

function spelled(text) {
  let letters = '';
  const places = [];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const plain = token.normalize('NFKC').toLowerCase();
    letters += /^\d/.test(plain) ? `<${plain}>` : plain;
    while (places.length < letters.length) places.push([index, index + token.length]);
  }
  return { letters, places };
}

/** Gives a function that finds a quotation, as the contract's own whole sentence, so that no "not" is cut off. */
export function finderIn(text) {
  const { letters, places } = spelled(text);
  const clauses = [...text.matchAll(CLAUSE)];
  const ends = [...text.matchAll(SENTENCE_END)].map((match) => match.index + match[0].length);
  return (quote) => {
    const wanted = spelled(quote).letters;
    const at = Buffer.byteLength(wanted) < SHORTEST_QUOTE ? -1 : letters.indexOf(wanted);
    if (at < 0) return undefined;
    const [from, to] = [places[at][0], places[at + wanted.length - 1][1]];
    const clause = clauses.findLast(({ index }) => index <= from);
    const start = Math.max(
      ends.findLast((end) => end <= from) ?? 0,
      clause ? clause.index + clause[0].length : 0,
      from - LONGEST_REST,
    );
    const end = Math.min(ends.find((each) => each >= to) ?? text.length, to + LONGEST_REST);
    const words = text
      .slice(start, end)
      .replace(/(?<=\p{Script=Han})\n(?=\p{Script=Han})/gu, '')
      .replace(/^[.)、*\s]+/, '');
    return { start, clause: clause?.[1], words: words.replace(/\s+/g, ' ').trim() };
  };
}
