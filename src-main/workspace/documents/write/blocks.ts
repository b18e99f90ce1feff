import MarkdownIt, { type Token } from 'markdown-it';
import cjkFriendly from 'markdown-it-cjk-friendly';
import { displayWidth } from './table.ts';
import { typed } from './values.ts';

export interface Span {
  text: string;
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: boolean;
  link?: string;
}

export type Alignment = 'left' | 'center' | 'right';

export type Block =
  | { type: 'heading'; level: number; spans: Span[] }
  | { type: 'paragraph'; spans: Span[] }
  | { type: 'list'; start?: number; items: Block[][] }
  | { type: 'quote'; blocks: Block[] }
  | { type: 'code'; text: string }
  | { type: 'table'; rows: Block[][][]; columns: { alignment: Alignment; share: number }[] }
  | { type: 'picture'; source: string; description: string }
  | { type: 'rule' };

const OPENABLE = /^(https?:\/\/|mailto:)/i;
const MARKS: Record<string, keyof Span> = { strong: 'bold', em: 'italic', s: 'strike' };

const markdown = new MarkdownIt({ linkify: true }).use(cjkFriendly);
// Many file names end as a domain does, such as notes.md.
markdown.linkify.set({ fuzzyLink: false });

export const plainText = (blocks: Block[]): string =>
  blocks.flatMap((block) => ('spans' in block ? block.spans.map(({ text }) => text) : [])).join('');

/** A picture stands on a line of its own, so it parts the paragraph that it is in. */
function inline(tokens: Token[], found: Found): Block[] {
  const blocks: Block[] = [];
  let spans: Span[] = [];
  let marks: Omit<Span, 'text'> = {};
  const close = () => {
    if (spans.some(({ text }) => text.trim())) blocks.push({ type: 'paragraph', spans });
    spans = [];
  };
  for (const token of tokens) {
    const address = String(token.attrGet('href') ?? token.attrGet('src') ?? '');
    const mark = MARKS[token.tag];
    if (mark) marks = { ...marks, [mark]: token.nesting > 0 };
    else if (token.tag === 'a') marks = { ...marks, link: OPENABLE.test(address) ? address : undefined };
    else if (token.type === 'image' && /^(https?:|data:|\/\/)/i.test(address)) {
      found.notes.push('Pictures from the web are not fetched, so each became a link.');
      spans.push({ ...marks, text: token.content || 'Picture', link: OPENABLE.test(address) ? address : undefined });
    } else if (token.type === 'image') {
      close();
      const source = markdown.utils.lib.mdurl.decode(address, '');
      found.pictures.add(source);
      blocks.push({ type: 'picture', source, description: token.content });
    } else if (token.type.endsWith('break')) {
      if (spans.length) spans.push({ text: '\n' });
    } else if (token.type === 'code_inline') spans.push({ ...marks, text: token.content, code: true });
    else if (token.content) {
      const text = token.content.replace(/<br\s*\/?>/gi, '\n');
      const box = (_: string, inside: string) => (inside === ' ' ? '□ ' : '✓ ');
      spans.push({ ...marks, text: spans.length ? text : text.replace(/^\[([ x])\] /i, box) });
    }
  }
  close();
  return blocks;
}

/** Figures go to the right. A column's share of the width grows with its text, and has room for its longest word. */
function columnsOf(rows: Block[][][], given: (Alignment | undefined)[]) {
  const columns = given.map((alignment, index) => {
    const texts = rows.map((row) => plainText(row[index] ?? []));
    const filled = texts.slice(1).filter((text) => /[\p{L}\p{N}]/u.test(text));
    const isFigures = filled.length > 0 && filled.every((text) => typed(text.replace(/^\+/, '')).type === 'number');
    const longest = (parts: string[]) => parts.reduce((most, part) => Math.max(most, displayWidth(part)), 2);
    const word = Math.min(20, longest(texts.flatMap((text) => text.split(/[\s\u2e80-\uffdc]/))));
    const share = Math.max(word, Math.min(longest(texts), 5 * Math.sqrt(longest(texts)))) + 4;
    return { alignment: alignment ?? (isFigures ? ('right' as const) : ('left' as const)), share };
  });
  const whole = columns.reduce((sum, { share }) => sum + share, 0);
  return columns.map((column) => ({ ...column, share: column.share / whole }));
}

interface Found {
  pictures: Set<string>;
  notes: string[];
}

export interface Outline extends Found {
  blocks: Block[];
  title?: string;
  /** It has a table too wide for an upright page. */
  isWide: boolean;
}

export function parseMarkdown(text: string): Outline {
  const source = text
    .toWellFormed()
    .replace(/(?![\t\r\n])\p{Cc}|[\uFEFF\uFFFE\uFFFF]/gu, '')
    // Models leave spaces in a picture's path, which Markdown allows only between angle brackets.
    .replace(/(!\[[^\]\n]*\]\()([^()<>"\n]{1,300}\.\w{3,4})\)/g, (all, start, path) =>
      path.includes(' ') ? `${start}<${path}>)` : all,
    );
  const tokens = markdown.parse(source, {});
  const found: Found = { pictures: new Set(), notes: [] };
  let isWide = false;
  let at = 0;

  /** Reads each element up to the close of the one that they are in. */
  function children<Item>(read: (token: Token) => Item): Item[] {
    const items: Item[] = [];
    for (let token; (token = tokens[at++]) && token.nesting >= 0;) items.push(read(token));
    return items;
  }
  const blocks = (): Block[] => children(block).flat();

  function block(token: Token): Block[] {
    switch (token.type) {
      case 'inline':
        return inline(token.children ?? [], found);
      case 'heading_open':
        return blocks().map((one) => ('spans' in one ? { ...one, type: 'heading', level: Number(token.tag[1]) } : one));
      case 'bullet_list_open':
        return [{ type: 'list', items: children(blocks) }];
      case 'ordered_list_open':
        return [{ type: 'list', start: Number(token.attrGet('start') ?? 1), items: children(blocks) }];
      case 'blockquote_open':
        return [{ type: 'quote', blocks: blocks() }];
      case 'fence':
      case 'code_block':
        return [{ type: 'code', text: token.content.replace(/\n$/, '').replaceAll('\t', '    ') }];
      case 'hr':
        return [{ type: 'rule' }];
      case 'table_open': {
        const alignments: (Alignment | undefined)[] = [];
        const cell = (open: Token) => {
          if (open.tag === 'th') alignments.push(String(open.attrGet('style')).split(':')[1] as Alignment | undefined);
          return blocks();
        };
        const rows = children(() => children(() => children(cell))).flat();
        isWide ||= alignments.length > 7;
        return [{ type: 'table', rows, columns: columnsOf(rows, alignments) }];
      }
      default:
        return token.nesting > 0 ? blocks() : [];
    }
  }

  const all = blocks();
  const heading = all.find(({ type }) => type === 'heading');
  return { ...found, blocks: all, isWide, title: heading && plainText([heading]) };
}
