import { markdownTable } from './markdown.ts';
import { all, OfficePackage, textOf, type XmlElement } from './package.ts';

const PRESENTATION = 'ppt/presentation.xml';

function paragraphs(element: XmlElement): string {
  const line = (paragraph: XmlElement) =>
    paragraph.children
      .filter((child) => 'attribs' in child)
      .map((run) => (run.name === 'a:br' ? '\n' : all(run, 'a:t').map(textOf).join('')))
      .join('');
  return all(element, 'a:p').map(line).filter(Boolean).join('\n');
}

const isPlaceholder = (shape: XmlElement, type: RegExp) => type.test(all(shape, 'p:ph')[0]?.attribs.type ?? '');

/** The figures that a chart keeps beside its drawing. */
function chart(series: XmlElement[]): string {
  const points = (one: XmlElement | undefined, tag: string) => {
    const values: string[] = [];
    for (const point of all(all(one, tag)[0], 'c:pt')) values[Number(point.attribs.idx)] ??= textOf(point);
    return values;
  };
  const rows = series.map((one) => [points(one, 'c:tx')[0] ?? '', ...points(one, 'c:val')]);
  return markdownTable([['Chart', ...points(series[0], 'c:cat')], ...rows]);
}

function slideText(deck: OfficePackage, part: string, number: number): string {
  const slide = deck.xml(part);
  const linked = (kind: RegExp) =>
    [...deck.links(part).values()].filter((name) => kind.test(name)).map((name) => deck.xml(name));
  const shapes = all(slide, 'p:sp').filter((shape) => !isPlaceholder(shape, /sldNum/));
  const title = shapes.find((shape) => isPlaceholder(shape, /^(title|ctrTitle)$/));
  const hidden = all(slide, 'p:sld')[0]?.attribs.show === '0' ? ' (hidden)' : '';
  const notes = linked(/notesSlides\//)
    .flatMap((page) => all(page, 'p:sp').filter((shape) => isPlaceholder(shape, /body/)))
    .map(paragraphs);
  return [
    `## Slide ${number}${hidden}${title ? `: ${paragraphs(title).replaceAll('\n', ' ')}` : ''}`,
    ...shapes.filter((shape) => shape !== title).map(paragraphs),
    ...all(slide, 'a:tbl').map((table) =>
      markdownTable(all(table, 'a:tr').map((row) => all(row, 'a:tc').map(paragraphs))),
    ),
    ...linked(/charts\/chart/).map((drawn) => chart(all(drawn, 'c:ser'))),
    ...linked(/diagrams\/data/).flatMap((diagram) => all(diagram, 'dgm:t').map(paragraphs)),
    ...all(slide, 'p:pic').map(() => '[Picture]'),
    ...notes.map((text) => text && `Speaker notes: ${text}`),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Each slide's text, in the order of the show. */
export function readSlides(bytes: Buffer): string[] {
  const deck = new OfficePackage(bytes);
  const links = deck.links(PRESENTATION);
  return all(deck.xml(PRESENTATION), 'p:sldId').map(({ attribs }, index) =>
    slideText(deck, links.get(attribs['r:id']) ?? '', index + 1),
  );
}
