import pdfmake from 'pdfmake';
import type { Content, CustomTableLayout } from 'pdfmake/interfaces.js';
import { type Block, type Outline, plainText, type Span } from './blocks.ts';
import { BODY_SIZE, COLOURS, fitted, HEADING_SIZES, MARGIN, pageOf, type Picture } from './look.ts';
import { byFont, FAMILIES, noteMissing } from './pdf-fonts.ts';
import type { Made } from './table.ts';

const GAP = 8;
const CELL_PADDING = 6;
const INDENT = 18;

pdfmake.setFonts(FAMILIES);
pdfmake.setUrlAccessPolicy(() => false);
pdfmake.setLocalAccessPolicy((path) => Object.values(FAMILIES).flatMap(Object.values).includes(path));

const padded = (sides: number, ends: number): CustomTableLayout => ({
  hLineWidth: () => 0,
  vLineWidth: () => 0,
  paddingLeft: () => sides,
  paddingRight: () => sides,
  paddingTop: () => ends + 1,
  paddingBottom: () => ends - 2,
});

const RULED: CustomTableLayout = {
  ...padded(CELL_PADDING, 4),
  hLineWidth: (line) => (line === 0 ? 0 : 0.5),
  hLineColor: () => COLOURS.line,
  fillColor: (row) => (row === 0 ? COLOURS.shade : null),
};

function isShort(block: Block): boolean {
  if (block.type === 'heading') return false;
  if (block.type === 'table' && block.rows.length > 10) return false;
  const markup = JSON.stringify(block);
  return (
    markup.length < (block.type === 'table' ? 3000 : 900) &&
    markup.split(/\\n/).length < 10 &&
    markup.split('"picture"').length < 3
  );
}

export async function writePdf(outline: Outline, pictures: Map<string, Picture>): Promise<Made> {
  const page = pageOf(outline.isWide);
  const missing = new Set<string>();

  const runs = (spans: Span[], bold?: boolean): Content[] =>
    spans.flatMap((span) =>
      byFont({ ...span, bold: bold || span.bold }, missing).map((run) => ({
        ...run,
        ...((bold || span.bold) && { bold: true }),
        ...(span.italic && { italics: true }),
        ...(span.strike && { decoration: 'lineThrough' as const }),
        ...(span.code && { background: COLOURS.shade }),
        ...(span.link && { link: span.link, color: COLOURS.accent, decoration: 'underline' as const }),
      })),
    );

  const stack = (blocks: Block[], width: number, gap: number, bold?: boolean): Content[] =>
    blocks.map((block) => ({ marginBottom: gap, ...draw(block, width, bold) }) as Content);

  function draw(block: Block, width: number, bold?: boolean): object {
    switch (block.type) {
      case 'heading': {
        const fontSize = HEADING_SIZES[block.level - 1];
        const marginTop = block === outline.blocks[0] ? 0 : 12;
        const text = runs(block.spans, true);
        return { text, fontSize, marginTop, marginBottom: block.level === 1 ? 8 : 4, lineHeight: 1 };
      }
      case 'paragraph':
        return { text: runs(block.spans, bold) };
      case 'list': {
        const items = block.items.map((item) => ({ stack: item.length ? stack(item, width - INDENT, 2) : [' '] }));
        return { ...(block.start === undefined ? { ul: items } : { ol: items, start: block.start }), marginLeft: 6 };
      }
      case 'quote': {
        const body = [[{ stack: stack(block.blocks, width - 2 * INDENT, 2), color: COLOURS.muted }]];
        const bar = { vLineWidth: (line: number) => (line === 0 ? 2 : 0), vLineColor: () => COLOURS.line };
        return { table: { widths: [width - 22], body }, layout: { ...padded(10, 2), ...bar } };
      }
      case 'code': {
        const text = byFont({ text: block.text, code: true }, missing);
        const body = [[{ text, fontSize: 9, lineHeight: 1, fillColor: COLOURS.shade, preserveLeadingSpaces: true }]];
        const unbreakable = block.text.length < 600 && block.text.split('\n').length < 12;
        return { table: { widths: [width - 16], body }, unbreakable, layout: padded(8, 7) };
      }
      case 'table': {
        const widths = block.columns.map(({ share }) => Math.max(6, share * width - 2 * CELL_PADDING));
        const body = block.rows.map((row, number) =>
          block.columns.map(({ alignment }, column) => ({
            stack: stack(row[column] ?? [], widths[column] ?? width, 0, number === 0),
            alignment,
          })),
        );
        const fontSize = block.columns.length > 10 ? 7.5 : 9.5;
        // A row that is kept whole has to fit on a page.
        const dontBreakRows = block.rows.every((row) => row.every((cell) => plainText(cell).length < 120));
        return {
          table: { headerRows: 1, keepWithHeaderRows: Number(dontBreakRows), dontBreakRows, widths, body },
          layout: RULED,
          fontSize,
          marginTop: 2,
          marginBottom: 12,
        };
      }
      case 'picture': {
        const picture = pictures.get(block.source) as Picture;
        return { image: `picture:${block.source}`, ...fitted(picture, { ...page, width }), alignment: 'center' };
      }
      case 'rule': {
        const line = { type: 'line', x1: 0, y1: 4, x2: width, y2: 4, lineWidth: 0.5, lineColor: COLOURS.line };
        return { canvas: [line], marginBottom: 12 };
      }
    }
  }

  const content: Content[] = [];
  const drawn = stack(outline.blocks, page.width, GAP);
  outline.blocks.forEach((block, index) => {
    const heading = outline.blocks[index - 1];
    const own = drawn[index] as Content;
    // A heading is not left alone at the foot of a page.
    if (heading?.type === 'heading' && isShort(block))
      content.push({ stack: [content.pop() as Content, own], unbreakable: true });
    else content.push(own);
  });
  const notes = noteMissing(missing);
  const images = [...pictures].map(([source, { type, data }]) => [
    `picture:${source}`,
    `data:image/${type === 'png' ? 'png' : 'jpeg'};base64,${data.toString('base64')}`,
  ]);
  const document = pdfmake.createPdf({
    info: { title: outline.title ?? '', creator: 'Skillbook' },
    pageSize: 'A4',
    pageOrientation: outline.isWide ? 'landscape' : 'portrait',
    pageMargins: MARGIN,
    defaultStyle: { font: 'latin', fontSize: BODY_SIZE, lineHeight: 1.12, color: COLOURS.text },
    images: Object.fromEntries(images),
    content,
    footer: (number, count) => ({
      text: `${number} / ${count}`,
      alignment: 'center',
      fontSize: 8.5,
      color: COLOURS.muted,
      marginTop: 22,
    }),
  });
  return { bytes: await document.getBuffer(), notes };
}
