import { compile, type DomNode, type FormatCallback } from 'html-to-text';
import { markdownTable } from './markdown.ts';

const DEEPEST_NESTING = 200;
const UNREAD = ['script', 'style', 'template', 'svg', 'select', '[hidden]', 'a[href^="#footnote-ref"]'];

const heading: FormatCallback = (element, walk, builder) => {
  builder.openBlock({ leadingLineBreaks: 2 });
  builder.addInline(`${'#'.repeat(Number(element.name?.[1]) || 1)} `);
  walk(element.children, builder);
  builder.closeBlock({ trailingLineBreaks: 2 });
};

const picture: FormatCallback = ({ attribs }, _walk, builder) =>
  builder.addInline(attribs?.alt ? `[Picture: ${attribs.alt}]` : '[Picture]');

/** Run together with what stands before it, 10³ would read as 103. Footnote marks and 1st need no sign. */
const raised: FormatCallback = (element, walk, builder) => {
  if (/^[-−+]?\d/.test(element.children[0]?.data ?? '')) builder.addInline('^');
  walk(element.children, builder);
};

const rowsOf = (element: DomNode): DomNode[] =>
  (element.children ?? []).flatMap((child) => (child.name === 'tr' ? [child] : rowsOf(child)));

const table: FormatCallback = (element, walk, builder) => {
  const textOf = (cell: DomNode) => {
    let text = '';
    builder.openBlock({ leadingLineBreaks: 0 });
    walk(cell.children, builder);
    builder.closeBlock({ trailingLineBreaks: 0, blockTransform: (inner) => ((text = inner), '') });
    return text;
  };
  const span = (cell: DomNode, name: string) => Math.min(Number(cell.attribs?.[name]) || 1, 100);
  const lines = rowsOf(element);
  const rows = lines.map((): string[] => []);
  for (const [index, line] of lines.entries()) {
    for (const cell of line.children.filter(({ name }) => name === 'td' || name === 'th')) {
      let column = 0;
      while (rows[index]?.[column] !== undefined) column++;
      // What a merged cell covers stays empty, so that the cells after it keep their columns.
      for (const row of rows.slice(index, index + span(cell, 'rowspan')))
        for (let offset = 0; offset < span(cell, 'colspan'); offset++) row[column + offset] = '';
      (rows[index] as string[])[column] = textOf(cell);
    }
  }
  builder.openBlock({ leadingLineBreaks: 2 });
  builder.addLiteral(markdownTable(rows));
  builder.closeBlock({ trailingLineBreaks: 2 });
};

const convert = compile({
  wordwrap: false,
  limits: { maxDepth: DEEPEST_NESTING, maxInputLength: Infinity },
  baseElements: { selectors: [] },
  formatters: { titled: heading, picture, raised, markdownTable: table },
  selectors: [
    ...UNREAD.map((selector) => ({ selector, format: 'skip' })),
    ...['title', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, format: 'titled' })),
    { selector: 'table', format: 'markdownTable' },
    { selector: 'img', format: 'picture' },
    { selector: 'sup', format: 'raised' },
    ...['s', 'del', 'strike'].map((selector) => ({
      selector,
      format: 'inlineSurround',
      options: { prefix: '~~', suffix: '~~' },
    })),
    { selector: 'ul', options: { itemPrefix: '- ' } },
    { selector: 'a', options: { hideLinkHrefIfSameAsText: true, linkBrackets: ['(', ')'] } },
  ],
});

/** A table's cells leave their line breaks behind. */
export const htmlToMarkdown = (html: string): string =>
  convert(html)
    .replace(/\n{3,}/g, '\n\n')
    .trim();
