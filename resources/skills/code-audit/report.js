import { confirm, SEVERITIES } from './_findings.js';
import { CHINESE, ENGLISH } from './_words.js';

export const title = 'Check the findings and write the report';
export const description = 'Keep the findings whose code is in their file, rank them, and save the report.';
export const repeatable = true;

const SHOWN = 10;

const plain = (text) => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|#&~]|^[-+]|(?<=^\d+)[.)](?= )/g, '\\$&');
const table = (head, rows) => [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

export default async function report({ args: { folder, focus, parts, secrets, reviews, ...args } }, tools) {
  const said = focus || (reviews.flatMap(({ findings }) => findings)[0]?.fix ?? '');
  const words = /\p{sc=Han}/u.test(said) ? CHINESE : ENGLISH;
  const { findings, unconfirmed } = confirm(parts, reviews, secrets, words.secret);
  const done = new Set(reviews.map(({ id }) => id));
  const failed = new Set(parts.flatMap(({ id, file }) => (done.has(id) ? [] : file)));
  const files = args.files.map((entry) => (failed.has(entry.file) ? { ...entry, status: 'failed' } : entry));
  const countOf = (status) => files.filter((entry) => entry.status === status).length;

  const groups = SEVERITIES.map((severity) => [
    words.severities[severity],
    findings.filter((one) => one.severity === severity),
  ]).filter(([, { length }]) => length > 0);
  const opening = [
    [`**${words.found(findings.length)}**`, ...groups.map(([label, { length }]) => `${label}: ${length}`)].join(' · '),
    [
      words.reviewed(countOf('reviewed'), countOf('reviewed') + failed.size),
      words.caveat,
      unconfirmed > 0 && words.unconfirmed(unconfirmed),
    ]
      .filter(Boolean)
      .join(' '),
  ];

  let rank = 0;
  const details = groups.flatMap(([label, some]) => [
    `## ${label}`,
    ...some.flatMap(({ file, line, kind, problem, fix, code }) => [
      `### ${++rank}. ${plain(file)}:${line} · ${words.kinds[kind]}`,
      plain(problem),
      ...(code ? [`    ${code}`] : []),
      `**${words.fix}** ${plain(fix)}`,
    ]),
  ]);
  const coverage = Object.entries(words.statuses).flatMap(([status, label]) =>
    countOf(status) ? [[label, countOf(status)]] : [],
  );
  const content = [
    `# ${plain(words.title(folder))}`,
    ...opening,
    ...details,
    `## ${words.coverage[0]}`,
    table([words.fileColumns[1], words.coverage[1]], coverage),
  ];
  await tools.write_file({ path: words.report, content: content.join('\n\n') });

  const byFile = Map.groupBy(findings, ({ file }) => file);
  const findingRows = findings.map(({ severity, kind, file, line, problem, fix, code }, index) => [
    index + 1,
    words.severities[severity],
    words.kinds[kind],
    file,
    line,
    problem,
    fix,
    code,
  ]);
  const fileRows = files.map(({ file, status, lines }) => [
    file,
    words.statuses[status],
    lines || null,
    byFile.get(file)?.length ?? 0,
  ]);
  await tools.write_file({
    path: words.workbook,
    content: {
      [words.sheets[0]]: [words.columns, ...findingRows],
      [words.sheets[1]]: [words.fileColumns, ...fileRows],
    },
  });

  const top = findingRows
    .slice(0, SHOWN)
    .map(
      ([rank, severity, , file, line, problem]) =>
        `${rank}. **${severity}** · ${plain(file)}:${line} · ${plain(problem)}`,
    );
  const summary = [...opening, top.join('\n'), findings.length > SHOWN && words.more(findings.length - SHOWN)];
  return { summary: summary.filter(Boolean).join('\n\n'), artifacts: [words.report, words.workbook] };
}
