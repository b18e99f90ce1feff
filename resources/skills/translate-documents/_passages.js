const LONGEST = 1200;
const MARKS = /^\s*(?:(?:#{1,6}|[-*+•>]|\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+)\s+)*/;
const CELL_BORDER = /(\s*(?<!\\)\|\s*|\t+)/;
const ADDRESS = /^(https?:\/\/\S+|\S+@\S+)$/;
/** A line as long as this that ends no sentence was broken by the page, not by its writer. */
const FULL_LINE = 60;

const sentences = new Intl.Segmenter(undefined, { granularity: 'sentence' });

function unwrapped(lines) {
  const joined = [];
  lines.forEach((line, index) => {
    const before = lines[index - 1] ?? '';
    const isBroken = Buffer.byteLength(before) >= FULL_LINE && !/[.:;!?。：；！？]["”’)]?\s*$|^\s*[#|]|\t/.test(before);
    const goesOn = isBroken && line.trim() && !MARKS.exec(line)[0].trim() && !/^\s*\||\t/.test(line);
    if (goesOn) joined[joined.length - 1] += (/\p{Script=Han}$/u.test(before) ? '' : ' ') + line.trim();
    else joined.push(line);
  });
  return joined;
}

function shortened(text) {
  if (text.length <= LONGEST) return [text];
  const parts = [''];
  const all = Array.from(sentences.segment(text), ({ segment }) => segment.match(/.{1,1200}(?:\s|$)|.{1,1200}/gsu));
  for (const sentence of all.flat()) {
    if (parts.at(-1) && parts.at(-1).length + sentence.length > LONGEST) parts.push('');
    parts[parts.length - 1] += sentence;
  }
  return parts;
}

/** The passages to translate, and the layout: for each line, the text that stays and the places of its passages. */
export function takeApart(text, { isWrapped }) {
  const passages = [];
  const place = (part) => {
    if (!/\p{L}/u.test(part) || ADDRESS.test(part.trim())) return [part];
    const [, before, words, after] = /^(\s*)(.*\S)(\s*)$/s.exec(part);
    return [before, passages.push(words) - 1, after];
  };
  let isCode = false;
  const lines = text.split(/\r?\n/);
  const layout = (isWrapped ? unwrapped(lines) : lines).map((line) => {
    const isFence = /^\s*```/.test(line);
    if (isFence) isCode = !isCode;
    if (isFence || isCode) return [line];
    const [marks] = MARKS.exec(line);
    return [marks, ...line.slice(marks.length).split(CELL_BORDER).flatMap(shortened).flatMap(place)].filter(
      (part) => part !== '',
    );
  });
  return { passages, layout };
}

export const putTogether = (layout, passages) =>
  layout.map((line) => line.map((part) => (typeof part === 'number' ? passages[part] : part)).join(''));
