import { hasFigures, withoutAddresses } from './_facts.js';

export const title = 'Write the brief';
export const description = 'Check what each takeaway cites, and save the brief.';
export const repeatable = true;

const ENGLISH = {
  name: 'Web brief',
  none: 'Nothing that could be confirmed was found on this topic.',
  short: 'In short',
  detail: 'What the sources say',
  sources: 'Sources',
  gaps: 'Left out',
  read: (read, all) => `${read} of ${all} ${all === 1 ? 'page' : 'pages'} read`,
  silent: 'Nothing on the topic was confirmed in it.',
  cut: 'It is long, so only its start was read.',
  missed: 'The model could not take notes on all of it.',
  unconfirmed: (count) => `Points that the pages did not bear out: ${count}.`,
};

const CHINESE = {
  name: '网络简报',
  none: '没有找到可以核实的相关内容。',
  short: '要点',
  detail: '各来源的内容',
  sources: '来源',
  gaps: '未纳入',
  read: (read, all) => `共 ${all} 个页面，已读 ${read} 个`,
  silent: '其中没有可核实的相关内容。',
  cut: '页面较长，只读了开头。',
  missed: '模型未能读完该页面。',
  unconfirmed: (count) => `页面中找不到依据的要点：${count} 条。`,
};

const plain = (text) => text.replace(/[\\`*_[\]<>|#&~]|^[-+]|(?<=^\d+)[.)]/g, '\\$&');
const list = (lines) => lines.map((line) => `- ${line}`).join('\n');
const section = (heading, body) => (body ? [`## ${heading}`, body] : []);
const linked = (label, url) => (url ? `[${label}](<${new URL(url).href}>)` : label);
const evidenceIn = (facts) => facts.map(({ quote }) => quote).join(' ');

/** Those that cite real facts, and bring in no figure of their own. */
function supported(takeaways, facts) {
  return takeaways.flatMap(({ text, facts: numbers }) => {
    const cited = (numbers.match(/\d+/g) ?? []).map((number) => facts[number - 1]);
    const said = withoutAddresses(text).replace(/\s*[[(](facts? )?[\d, ]+[\])]/gi, '');
    return said && cited.length > 0 && cited.every(Boolean) && hasFigures(evidenceIn(cited), said)
      ? { said, cited }
      : [];
  });
}

export default async function write({ args }, tools) {
  const { topic, today, sources, notes, missed, facts = [], takeaways = [], headline = '' } = args;
  const kept = supported(takeaways, facts);
  if (facts.length > 0 && kept.length === 0)
    throw new Error(`Give each takeaway the numbers of its facts, 1 to ${facts.length}, and use only their figures.`);

  const words = /\p{sc=Han}/u.test(topic || headline) ? CHINESE : ENGLISH;
  const cited = [...new Set(facts.map(({ source }) => source))];
  const mark = (source) => linked(`\\[${cited.indexOf(source) + 1}\\]`, sources[source].url);
  const marks = (some) => [...new Set(some.map(({ source }) => source))].sort((a, b) => a - b).map(mark);
  const short = list(kept.map(({ said, cited }) => [plain(said), ...marks(cited)].join(' '))) || words.none;

  const details = cited.flatMap((source, index) => [
    `### ${index + 1}. ${plain(sources[source].title)}`,
    ...facts
      .filter((fact) => fact.source === source)
      .map(({ point, quote }) => `${point === quote ? '' : `${plain(point)}\n\n`}> ${plain(quote)}`),
  ]);
  const references = cited.map((source, index) => {
    const { title, url, file } = sources[source];
    const place = linked(plain(url ?? file), url);
    return `${index + 1}. ${title === (url ?? file) ? place : `${plain(title)}: ${place}`}`;
  });
  const gaps = sources.flatMap(({ url, file, fault, isCut }, source) => {
    const outcome = missed.includes(source) ? words.missed : !cited.includes(source) && words.silent;
    const reason = fault ?? [outcome, isCut && words.cut].filter(Boolean).join(' ');
    return reason ? plain(`${url ?? file}: ${reason}`) : [];
  });
  const unconfirmed = args.unconfirmed + takeaways.length - kept.length;
  const closing = [
    ...section(words.sources, references.join('\n')),
    ...section(
      words.gaps,
      list([...notes.map(plain), ...gaps, ...(unconfirmed ? [words.unconfirmed(unconfirmed)] : [])]),
    ),
  ];

  const heading = plain(
    (hasFigures(`${topic} ${today} ${evidenceIn(facts)}`, headline) && withoutAddresses(headline)) || words.name,
  );
  const read = words.read(sources.filter(({ fault }) => !fault).length, sources.length);
  const about = [today, topic && plain(topic), read].filter(Boolean).join(' · ');
  const body = [...section(words.short, short), ...section(words.detail, details.join('\n\n'))];
  const path = `${words.name} ${today}.docx`;
  await tools.write_file({ path, content: [`# ${heading}`, about, ...body, ...closing].join('\n\n') });
  return { summary: [`**${heading}**`, short, ...closing].join('\n\n'), artifacts: [path] };
}
