import { literal, WORDS } from './_words.js';

export const title = 'Write the report';
export const description = 'Save the report, with only those main points whose numbers were calculated.';
export const input = 'title and points: the wording. figures and report: what was calculated. format: Word or PDF.';
export const output = 'The main points, and the report.';
export const repeatable = true;

const numbersIn = (text) =>
  (text.match(/\d+(?:,\d{3})*(?:\.\d+)?(?: ?%)?/g) ?? []).map(
    (number) => Number.parseFloat(number.replaceAll(',', '')) + (number.endsWith('%') ? '%' : ''),
  );

export default async function write({ args }, tools) {
  const { language, source, sections, notes } = args.report;
  const words = WORDS[language];
  const calculated = new Set(numbersIn(args.figures));
  const points = args.points.filter(({ sentence }) => numbersIn(sentence).every((number) => calculated.has(number)));
  const dropped = points.length < args.points.length ? words.dropped(args.points.length - points.length) : '';
  const list = (lines) => lines.map((line) => `- ${literal(line)}`).join('\n');
  const main = list(points.map(({ sentence }) => sentence));
  const about = [...notes, ...(main ? [words.written] : [])];

  const paragraphs = [
    `# ${literal(args.title)}`,
    literal(source),
    ...(main ? [`## ${words.points}`, main] : []),
    ...sections.flatMap(({ heading, lead, chart, table }) => [
      `## ${heading}`,
      chart && `![${heading}](<${chart}>)`,
      lead,
      table,
    ]),
    ...(about.length > 0 ? [`## ${words.about}`, list(about)] : []),
  ];
  const path = `${words.file}.${args.format === 'PDF' ? 'pdf' : 'docx'}`;
  await tools.write_file({ path, content: paragraphs.filter(Boolean).join('\n\n') });
  return {
    summary: [`**${literal(args.title)}**`, main, literal(source), dropped].filter(Boolean).join('\n\n'),
    artifacts: [path],
  };
}
