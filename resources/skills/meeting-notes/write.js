export const title = 'Write the minutes';
export const description = 'Check each owner and date against the notes, and save the minutes.';
export const input = 'title, date and overview. parts: the notes. found: what each part holds.';
export const output = 'The decisions and actions, and the document.';
export const repeatable = true;

const ENGLISH = {
  ...{ file: 'Minutes.docx', decisions: 'Decisions', actions: 'Actions', questions: 'Open questions' },
  ...{ columns: ['Action', 'Owner', 'Due'], none: 'None were recorded.', unstated: 'Not stated', unsure: ' (check)' },
  check: '“(check)” marks an owner or date that is not in the notes in those words.',
  missing: (labels) => `These minutes are incomplete: part ${labels} of the notes could not be worked through.`,
};
const CHINESE = {
  ...{ file: '会议纪要.docx', decisions: '决定', actions: '待办事项', questions: '待定问题' },
  ...{ columns: ['事项', '负责人', '期限'], none: '无。', unstated: '未说明', unsure: '（待核实）' },
  check: '标有“（待核实）”的负责人或期限，在记录中没有原话。',
  missing: (labels) => `纪要不完整：记录的第 ${labels} 部分未能处理。`,
};
const NOTHING = /^(none|null|n\/a|unknown|unassigned|not (stated|specified|given)|无|未知|未指定|-+)$/i;

const literal = (text) => text.replace(/[\\`*_[\]<>|~#]/g, '\\$&').replace(/\s+/g, ' ');
/** Whole words and numbers, so that "4 May" is not found in "14 May". */
const wordsOf = (text) =>
  ` ${(
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/\p{Script=Han}|\d+|(?:(?!\p{Script=Han})\p{L})+/gu) ?? []
  ).join(' ')} `;
const distinct = (list) => [...new Map(list.map((each) => [wordsOf(Object.values(each).join(' ')), each])).values()];

export default async function write({ args }, tools) {
  const notes = args.parts.map(({ text }) => text).join('');
  const words =
    notes.replace(/\P{Script=Han}/gu, '').length * 4 > notes.replace(/\P{L}/gu, '').length ? CHINESE : ENGLISH;
  const said = wordsOf(notes);
  const isSaid = (text) => text.split(/,|、|&|\band\b/).every((part) => !part.trim() || said.includes(wordsOf(part)));
  const cell = (text) =>
    !text || NOTHING.test(text.trim()) ? words.unstated : literal(text) + (isSaid(text) ? '' : words.unsure);
  const all = (kind) => distinct(args.found.flatMap((part) => part[kind]));

  const actions = all('actions').map(({ task, owner, due }) => [literal(task), cell(owner), cell(due)]);
  const table = [words.columns, ['-', '-', '-'], ...actions].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  const questions = all('questions').map(({ question }) => `- ${literal(question)}`);
  const missing = args.parts
    .map(({ label }) => label)
    .filter((label) => !args.found.some((part) => part.label === label));
  const body = [
    missing.length > 0 && `**${words.missing(missing.join(', '))}**`,
    literal(args.overview),
    `## ${words.decisions}`,
    all('decisions')
      .map(({ decision }, index) => `${index + 1}. ${literal(decision)}`)
      .join('\n') || words.none,
    `## ${words.actions}`,
    actions.length > 0 ? table : words.none,
    table.includes(words.unsure) && words.check,
    ...(questions.length > 0 ? [`## ${words.questions}`, questions.join('\n')] : []),
  ].filter(Boolean);

  const date = args.date && isSaid(args.date) ? `*${literal(args.date).trim()}*` : '';
  await tools.write_file({ path: words.file, content: [`# ${literal(args.title)}`, date, ...body].join('\n\n') });
  return { summary: [...body, ...args.remarks].join('\n\n'), artifacts: [words.file] };
}
