import { ANGLES, finderIn, readContract } from './_contract.js';

export const title = 'Write the review';
export const description = 'Save the findings, gravest first, each with the contract’s own words.';
export const input = 'path and side. findings, mended quotations, and the readings that failed.';
export const output = 'The main findings, and the document.';
export const repeatable = true;

const RISKS = ['high', 'medium', 'low'];
const SHOWN = 8;

const WORDS = {
  en: {
    ...{ file: 'Contract review.docx', title: 'Contract review', ask: 'Ask for:', angles: ['Angle', 'Points raised'] },
    ...{
      high: 'High risk',
      medium: 'Medium risk',
      low: 'Low risk',
      unread: 'Not fully read',
      covered: 'What was looked at',
    },
    clause: (number) => (/^\d/.test(number) ? `Clause ${number}` : number),
    lead: (file, side) => `${file}, read for: ${side}.`,
    tally: (all, high) =>
      `Points to raise: **${all}**, of which high risk: **${high}**. Each quotation is the contract’s own wording.`,
    unconfirmed: 'Not confirmed',
    unconfirmedNote: (count) => `Points set apart because the words that they quote are not in the contract: ${count}.`,
    incomplete: 'This review is incomplete: some of the contract could not be read from every angle.',
    caution:
      'This is a first reading by AI, not legal advice. It can miss things, and it does not look for terms that are absent.',
  },
  zh: {
    ...{ file: '合同审阅.docx', title: '合同审阅', ask: '建议：', angles: ['角度', '问题数'] },
    ...{ high: '高风险', medium: '中风险', low: '低风险', unread: '未读完', covered: '审阅范围' },
    clause: (number) => (/^\d/.test(number) ? `第 ${number} 条` : number),
    lead: (file, side) => `${file}，审阅立场：${side}。`,
    tally: (all, high) => `共 **${all}** 个问题，其中高风险 **${high}** 个。所有引文均为合同原文。`,
    unconfirmed: '未能核实',
    unconfirmedNote: (count) => `另有 ${count} 个问题所引的文字不在合同中，已单独列出。`,
    incomplete: '审阅不完整：合同的部分内容未能从所有角度阅读。',
    caution: '这是 AI 的初步审阅，不构成法律意见；可能有遗漏，也不检查缺失的条款。',
  },
};

const literal = (text) =>
  text
    .replace(/[\\`*_[\]<>|~#]/g, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2')
    .replace(/\s+/g, ' ');

export default async function write({ args }, tools) {
  const { pieces, notes } = await readContract(args.path, tools);
  const text = pieces.join('');
  const language = text.replace(/\P{Script=Han}/gu, '').length * 4 > text.replace(/\P{L}/gu, '').length ? 'zh' : 'en';
  const words = WORDS[language];
  const find = finderIn(text);
  const mended = new Map(args.mended.map(({ number, passage }) => [number, passage]));
  const findings = args.findings
    .map((finding, number) => ({ ...finding, place: find(mended.get(number) ?? finding.quote) }))
    .sort((a, b) => RISKS.indexOf(a.risk) - RISKS.indexOf(b.risk) || (a.place?.start ?? 0) - (b.place?.start ?? 0));
  const [confirmed, unconfirmed] = [findings.filter(({ place }) => place), findings.filter(({ place }) => !place)];
  // Several angles may object to one sentence. It is quoted once, under the gravest.
  const points = [...Map.groupBy(confirmed, ({ place }) => place.start).values()];

  const distinct = (texts) => [...new Set(texts.map(literal))].join(' ');
  const nameOf = ({ place, angle }) =>
    [place.clause && words.clause(place.clause), ANGLES[angle][language]].filter(Boolean).join(' · ');
  const pointOf = (group) => [
    `### ${literal(nameOf(group[0]))}`,
    `> ${literal(group[0].place.words.replaceAll('**', ''))}`,
    distinct(group.map(({ concern }) => concern)),
    `**${words.ask}** ${distinct(group.map(({ ask_for }) => ask_for))}`,
  ];
  const byRisk = Map.groupBy(points, ([{ risk }]) => risk);
  const angles = Object.entries(ANGLES).map(([angle, names]) => [
    names[language],
    args.failed.some(({ item }) => item.angle === angle)
      ? words.unread
      : confirmed.filter((each) => each.angle === angle).length,
  ]);
  const opening = [
    args.failed.length > 0 && `**${words.incomplete}**`,
    words.tally(points.length, byRisk.get('high')?.length ?? 0),
  ];
  const apart = unconfirmed.length > 0 && words.unconfirmedNote(unconfirmed.length);
  const document = [
    `# ${words.title}`,
    literal(words.lead(args.path, args.side)),
    ...opening,
    ...[...byRisk].flatMap(([risk, groups]) => [`## ${words[risk]}`, ...groups.flatMap(pointOf)]),
    ...(apart
      ? [`## ${words.unconfirmed}`, apart, unconfirmed.map(({ concern }) => `- ${literal(concern)}`).join('\n')]
      : []),
    `## ${words.covered}`,
    [words.angles, ['-', '-:'], ...angles].map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
    notes.join(' '),
    `*${words.caution}*`,
  ];
  await tools.write_file({ path: words.file, content: document.filter(Boolean).join('\n\n') });

  const lines = points
    .slice(0, SHOWN)
    .map(([first]) => `- **${words[first.risk]}** · ${literal(nameOf(first))}: ${literal(first.concern)}`);
  return {
    summary: [...opening, lines.join('\n'), apart, words.caution].filter(Boolean).join('\n\n'),
    artifacts: [words.file],
  };
}
