import * as word from 'docx';
import type { Alignment, Block, Outline, Span } from './blocks.ts';
import { BODY_SIZE, COLOURS, fitted, HEADING_SIZES, MARGIN, pageOf, type Picture, type Room } from './look.ts';

/** Word measures in twentieths of a point, and type in halves. */
const twips = (points: number) => Math.round(points * 20);
const INDENT = 20;
const LEVELS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const SHADED = { type: word.ShadingType.CLEAR, fill: COLOURS.shade };
const LINE = { style: word.BorderStyle.SINGLE, size: 4, color: COLOURS.line };
const NO_LINE = { style: word.BorderStyle.NONE };
const FONT = { ascii: 'Calibri', hAnsi: 'Calibri', cs: 'Calibri', eastAsia: 'Microsoft YaHei' };
const MONO = { ascii: 'Consolas', hAnsi: 'Consolas' };

const style = (id: string, name: string, rest: object) => ({ id, name, basedOn: 'Normal', quickFormat: true, ...rest });

const STYLES: word.IStylesOptions = {
  default: {
    document: { run: { font: FONT, size: BODY_SIZE * 2 + 1, language: { eastAsia: 'zh-CN' } } },
    ...Object.fromEntries(
      HEADING_SIZES.map((size, level) => [
        `heading${level + 1}`,
        {
          run: { size: size * 2 + 1, bold: true, color: COLOURS.text },
          paragraph: {
            keepNext: true,
            outlineLevel: level,
            spacing: { before: twips(level ? 14 : 6), after: twips(6) },
          },
        },
      ]),
    ),
    hyperlink: { run: { color: COLOURS.accent, underline: {} } },
    listParagraph: { paragraph: { contextualSpacing: true, spacing: { after: twips(8) } } },
  },
  paragraphStyles: [
    {
      id: 'Normal',
      name: 'Normal',
      quickFormat: true,
      paragraph: { spacing: { after: twips(8), line: 271, lineRule: 'auto' } },
    },
    style('Quote', 'Quote', {
      run: { color: COLOURS.muted },
      paragraph: { indent: { left: twips(12) }, border: { left: { ...LINE, size: 16, space: 10 } } },
    }),
    style('CodeBlock', 'Code Block', {
      run: { font: MONO, size: 19 },
      paragraph: { shading: SHADED, spacing: { after: twips(8), line: 240, lineRule: 'auto' } },
    }),
    style('TableText', 'Table Text', {
      run: { size: 20 },
      paragraph: { spacing: { after: 0, line: 240, lineRule: 'auto' } },
    }),
  ],
};

/** Where a block stands. */
interface Place {
  width: number;
  /** How many lists it is in. */
  depth: number;
  style?: string;
  alignment?: Alignment;
  bold?: boolean;
  numbering?: { reference: string; level: number };
}

function runsOf({ text, bold, italic, strike, code, link }: Span, place?: Place): word.ParagraphChild[] {
  const runs = text.split('\n').map(
    (line, index) =>
      new word.TextRun({
        text: line,
        ...(index > 0 && { break: 1 }),
        ...((bold || place?.bold) && { bold: true }),
        ...(italic && { italics: true }),
        ...(strike && { strike }),
        ...(code && { font: MONO, shading: SHADED }),
        ...(link && { style: 'Hyperlink' }),
      }),
  );
  return link ? [new word.ExternalHyperlink({ link, children: runs })] : runs;
}

export function writeDocx(outline: Outline, pictures: Map<string, Picture>, room?: Room): Promise<Buffer> {
  const page = room ?? pageOf(outline.isWide);
  const lists = new Map<string, word.ILevelsOptions[]>();

  /** Each numbered list counts for itself. */
  function listOf(start: number | undefined): string {
    const reference = start === undefined ? 'bullets' : `numbers-${lists.size}`;
    const levels = LEVELS.map((level) => ({
      level,
      ...(start === undefined
        ? { format: word.LevelFormat.BULLET, text: level % 2 ? '–' : '•' }
        : { format: word.LevelFormat.DECIMAL, text: `%${level + 1}.`, start }),
      style: { paragraph: { indent: { left: twips(INDENT * (level + 1) + 4), hanging: twips(INDENT - 2) } } },
    }));
    lists.set(reference, levels);
    return reference;
  }

  const stack = (blocks: Block[], place: Place): (word.Paragraph | word.Table)[] =>
    blocks.flatMap((block, index) => draw(block, index ? { ...place, numbering: undefined } : place));

  function draw(block: Block, place: Place): (word.Paragraph | word.Table)[] {
    const { width, depth, style, alignment, numbering } = place;
    const indent = depth && !numbering ? { left: twips(INDENT * depth + 4) } : undefined;
    const paragraph = (options: word.IParagraphOptions) => [
      new word.Paragraph({ style: style ?? 'Normal', alignment, numbering, indent, ...options }),
    ];
    switch (block.type) {
      case 'heading':
        return paragraph({ style: `Heading${block.level}`, children: block.spans.flatMap((span) => runsOf(span)) });
      case 'paragraph':
        return paragraph({ children: block.spans.flatMap((span) => runsOf(span, place)) });
      case 'list': {
        const numbering = { reference: listOf(block.start), level: Math.min(depth, LEVELS.length - 1) };
        const inner = { ...place, width: width - INDENT, depth: depth + 1, style: 'ListParagraph', numbering };
        return block.items.flatMap((item) => stack(item.length ? item : [{ type: 'paragraph', spans: [] }], inner));
      }
      case 'quote':
        return stack(block.blocks, { ...place, style: 'Quote' });
      case 'code':
        return paragraph({ style: 'CodeBlock', children: runsOf({ text: block.text }) });
      case 'rule':
        return paragraph({ border: { bottom: LINE } });
      case 'picture': {
        const picture = pictures.get(block.source) as Picture;
        const size = fitted(picture, { ...page, width });
        const image = new word.ImageRun({
          type: picture.type,
          data: picture.data,
          // In pixels.
          transformation: { width: size.width / 0.75, height: size.height / 0.75 },
          altText: { name: block.source, description: block.description },
        });
        return paragraph({ alignment: 'center', children: [image] });
      }
      case 'table': {
        const rows = block.rows.map((row, number) => {
          const children = block.columns.map(({ alignment, share }, column) => {
            const inner = { width: width * share - 12, depth: 0, style: 'TableText', alignment, bold: number === 0 };
            const blocks = row[column]?.length ? row[column] : [{ type: 'paragraph' as const, spans: [] }];
            return new word.TableCell({ children: stack(blocks, inner), shading: number === 0 ? SHADED : undefined });
          });
          return new word.TableRow({ children, cantSplit: true, ...(number === 0 && { tableHeader: true }) });
        });
        const table = new word.Table({
          rows,
          width: { size: twips(width), type: word.WidthType.DXA },
          layout: word.TableLayoutType.FIXED,
          columnWidths: block.columns.map(({ share }) => twips(width * share)),
          margins: { top: twips(4), bottom: twips(4), left: twips(6), right: twips(6) },
          borders: {
            top: NO_LINE,
            left: NO_LINE,
            right: NO_LINE,
            insideVertical: NO_LINE,
            bottom: LINE,
            insideHorizontal: LINE,
          },
        });
        // Word joins tables that touch.
        return [table, new word.Paragraph({ style: 'TableText' })];
      }
    }
  }

  const children = stack(outline.blocks, { width: page.width, depth: 0 });
  const { CURRENT, TOTAL_PAGES } = word.PageNumber;
  const number = new word.TextRun({ children: [CURRENT, ' / ', TOTAL_PAGES], size: 17, color: COLOURS.muted });
  const side = twips(MARGIN);
  const margin = { top: side, bottom: side, left: side, right: side };
  const document = new word.Document({
    title: outline.title,
    creator: 'Skillbook',
    lastModifiedBy: 'Skillbook',
    styles: STYLES,
    numbering: { config: [...lists].map(([reference, levels]) => ({ reference, levels })) },
    sections: [
      {
        properties: { page: { margin, size: { orientation: outline.isWide ? 'landscape' : 'portrait' } } },
        footers: {
          default: new word.Footer({ children: [new word.Paragraph({ alignment: 'center', children: [number] })] }),
        },
        children,
      },
    ],
  });
  return word.Packer.toBuffer(document);
}
