import { CHINESE, ENGLISH } from './_words.js';

export const title = 'Write the report';
export const description = 'Save the report on a folder, and a workbook with a row for every file.';
export const repeatable = true;

const LISTED = 30;

const plain = (text) => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|#&~]|^[-+]|(?<=^\d+)[.)](?= )/g, '\\$&');
const table = (head, rows) =>
  [head, head.map((_, index) => (index > 0 ? '---:' : '---')), ...rows]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
const folded = (text) => text.normalize('NFKC').toLowerCase().trim();

function sizeOf(files) {
  const bytes = files.reduce((sum, { bytes }) => sum + bytes, 0);
  const power = Math.min(3, Math.floor(Math.log10(bytes || 1) / 3));
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${['B', 'KB', 'MB', 'GB'][power]}`;
}

/** Each file has exactly one, so that they add up to the folder. */
function statusOf({ file, kind, bytes, fault, copyOf, sameTextAs }, summed) {
  if (kind === 'system') return 'counted';
  if (fault) return 'unread';
  if (bytes === 0) return 'empty';
  if (copyOf) return 'copy';
  if (sameTextAs) return 'twin';
  if (summed.has(file)) return 'summed';
  return ['document', 'table', 'slides'].includes(kind) ? 'unread' : 'counted';
}

export default async function report({ args: { inventory, topics = [], summaries = [] } }, tools) {
  const isChinese = summaries.filter(({ summary }) => /\p{sc=Han}/u.test(summary)).length > summaries.length / 2;
  const words = isChinese ? CHINESE : ENGLISH;
  const names = topics.map(({ name }) => name.trim());
  const topicOf = (answer) =>
    names.find((name) => folded(name) === folded(answer)) ??
    names.find((name) => folded(answer).includes(folded(name))) ??
    words.other;
  const summed = new Map(summaries.map(({ file, summary, topic }) => [file, { summary, topic: topicOf(topic) }]));
  const files = inventory.files.map((entry) => {
    const status = statusOf(entry, summed);
    const note =
      status === 'unread' ? (entry.fault ?? words.failed) : status === 'summed' && entry.isLong && words.long;
    return {
      ...entry,
      ...summed.get(entry.file),
      status,
      note: note || '',
      original: entry.copyOf ?? entry.sameTextAs,
    };
  });
  const having = (...statuses) => files.filter(({ status }) => statuses.includes(status));

  function listed(heading, some, lineOf) {
    const lines = some.slice(0, LISTED).map((entry) => `- ${plain(lineOf(entry))}`);
    const rest = some.length > LISTED ? [words.more(some.length - LISTED)] : [];
    return [`## ${heading} (${some.length})`, lines.join('\n') || words.none, ...rest];
  }

  const tally = Object.entries(words.statuses).flatMap(([status, label]) => {
    const { length } = having(status);
    return length > 0 ? `${label}: ${length}` : [];
  });
  const kinds = Object.entries(words.kinds).flatMap(([kind, label]) => {
    const some = files.filter((entry) => entry.kind === kind);
    return some.length > 0 ? [[label, some.length, sizeOf(some)]] : [];
  });
  const byTopic = [...Map.groupBy(having('summed'), ({ topic }) => topic)].sort((a, b) => b[1].length - a[1].length);
  const topicTable = table(
    words.topicColumns,
    byTopic.map(([topic, { length }]) => [plain(topic), length]),
  );
  const stale = files.filter(({ isStale }) => isStale).sort((a, b) => a.changed.localeCompare(b.changed));
  const unread = having('unread');
  const opening = `${words.total(files.length, sizeOf(files))} ${tally.join(' · ')}`;
  const findings = [
    ...(byTopic.length > 0 ? [`## ${words.headings.topics}`, topicTable] : []),
    ...listed(words.headings.twins, having('copy', 'twin'), ({ status, file, original }) =>
      words[status](file, original),
    ),
    ...listed(words.stale(inventory.months), stale, ({ file, changed }) => `${file} (${changed})`),
    ...(unread.length > 0 ? listed(words.headings.unread, unread, ({ file, note }) => `${file}: ${note}`) : []),
  ];
  const documents = byTopic.flatMap(([topic, some]) => [
    `### ${plain(topic)}`,
    ...some.map(({ file, summary, note }) => `**${plain(file)}**\n${plain(summary)}${note && ` *${note}*`}`),
  ]);
  const content = [
    `# ${plain(words.title(inventory.folder))}`,
    opening,
    `## ${words.headings.kinds}`,
    table(words.kindColumns, kinds),
    ...findings,
    ...(documents.length > 0 ? [`## ${words.headings.all}`, ...documents] : []),
  ];
  await tools.write_file({ path: words.report, content: content.join('\n\n') });

  const rows = files.map(({ file, kind, bytes, changed, isStale, status, original, topic, summary, note }) => [
    ...[file, words.kinds[kind], bytes, changed, isStale ? words.yes : ''],
    ...[words.statuses[status], original, topic, summary, note],
  ]);
  await tools.write_file({ path: words.workbook, content: [words.columns, ...rows] });
  return { summary: [opening, ...findings].join('\n\n'), artifacts: [words.report, words.workbook] };
}
