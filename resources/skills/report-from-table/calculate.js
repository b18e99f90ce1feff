import { literal, WORDS } from './_words.js';

export const title = 'Calculate and draw';
export const description = 'Work out each planned chart in SQL, and draw it.';
export const input = 'shape: the table. charts: what to group by, and what to work out.';
export const output = 'figures: the results as text. report: its sections and notes.';
export const repeatable = true;

const MOST_CHARTS = 6;
const MOST_GROUPS = 12;
const MOST_PERIODS = 60;
const DAY_MS = 86_400_000;
const FUNCTIONS = { total: 'sum', average: 'avg', count: 'count' };

function checked(charts, { columns }) {
  const find = (wanted, choices, role) => {
    const found = choices.find(({ name }) => name.toLowerCase() === wanted?.replaceAll('"', '').trim().toLowerCase());
    if (found) return found;
    const names = choices.map(({ name }) => name).join(', ');
    throw new Error(
      `"${wanted ?? ''}" cannot be a chart's ${role}. ${names ? `Choose from: ${names}.` : 'Use count.'}`,
    );
  };
  const filled = columns.filter(({ distinct }) => distinct > 0);
  const groups = filled.filter(({ type, distinct }) => type !== 'number' || distinct <= MOST_PERIODS);
  const numbers = filled.filter(({ type }) => type === 'number');
  const plans = charts.map(({ group_by, calculation, column }) => ({
    calculation,
    group: find(group_by, groups, 'group_by'),
    column: calculation === 'count' ? undefined : find(column, numbers, 'column'),
  }));
  if (plans.length === 0) throw new Error('Plan at least one chart.');
  return [...new Map(plans.map((plan) => [JSON.stringify(plan), plan])).values()].slice(0, MOST_CHARTS);
}

function groupingOf({ name, type, sql, least, most }, words) {
  if (type !== 'date') return { name, sql };
  const days = (Date.parse(most) - Date.parse(least)) / DAY_MS;
  const [unit, length] = days <= 45 ? ['day', 10] : days <= 30 * (MOST_PERIODS - 2) ? ['month', 7] : ['year', 4];
  return { name: words[unit], sql: `substr(${sql}, 1, ${length})` };
}

async function sectionOf({ group, calculation, column }, number, { path, source }, words, tools) {
  const select = async (sql) => (await tools.query_table({ files: [path], sql })).rows;
  const grouping = groupingOf(group, words);
  const isOrdered = group.type !== 'text';
  const value = `${FUNCTIONS[calculation]}(${column?.sql ?? '*'})`;
  const [[whole, all, filled]] = await select(`SELECT ${value}, count(*), count(${column?.sql ?? '*'}) FROM ${source}`);
  // Past the largest groups, the rest are worked out as one.
  const found = await select(`
    WITH data AS (SELECT *, ${grouping.sql} AS g FROM ${source}),
    ranked AS (SELECT g, row_number() OVER (ORDER BY ${isOrdered ? 'g NULLS LAST' : `${value} DESC, g`}) AS place FROM data GROUP BY g)
    SELECT min(data.g), ${value}, count(*), count(DISTINCT place) FROM data JOIN ranked ON data.g IS ranked.g
    GROUP BY min(place, ${(isOrdered ? MOST_PERIODS : MOST_GROUPS) + 1}) ORDER BY min(place)`);

  const digits = [whole, ...found.map((row) => row[1] ?? 0)].every(Number.isInteger) ? 0 : Math.abs(whole) < 1 ? 4 : 2;
  const show = (figure, places = digits) =>
    figure?.toLocaleString('en', { minimumFractionDigits: places, maximumFractionDigits: places }) ?? '';
  const rows = found.map(([label, figure, count, groups]) => ({
    label: groups > 1 ? words.others(groups) : String(label ?? words.blank),
    ...{ figure, count, shown: show(figure), isGroup: groups === 1 && label !== null && figure !== null },
  }));
  const measure = words.measure(calculation, column?.name);
  const hasShares = calculation !== 'average' && whole > 0 && rows.every(({ figure }) => figure >= 0);
  const cells = ({ label, shown, figure, count }) => [
    ...[literal(label), shown],
    ...(hasShares ? [`${show((100 * figure) / whole, 1)}%`] : []),
    ...(column ? [show(count, 0)] : []),
  ];
  const header = [grouping.name, measure, ...(hasShares ? [words.share] : []), ...(column ? [words.rows] : [])].map(
    literal,
  );
  const last = cells({ label: words.all, shown: show(whole), figure: whole, count: all }).map((cell) => `**${cell}**`);
  const table = [header, header.map((_, index) => (index ? '-:' : ':-')), ...rows.map(cells), last];

  const ranked = rows.filter(({ isGroup }) => isGroup).sort((a, b) => b.figure - a.figure);
  const drawn = rows.filter(({ isGroup }) => isGroup).map(({ label, figure }) => [label, figure]);
  const chart = drawn.length > 1 ? `${words.chart} ${number}.png` : undefined;
  const type = group.type === 'date' && drawn.length > 6 ? 'line' : 'bar';
  if (chart) await tools.draw_chart({ path: chart, type, data: JSON.stringify([[grouping.name, measure], ...drawn]) });
  const isComplete = found.every((row) => row[3] === 1);
  return {
    heading: literal(words.heading(measure, grouping.name)),
    lead: ranked.length > 1 && isComplete ? literal(words.extremes(ranked[0], ranked.at(-1))) : '',
    chart,
    table: table.map((row) => `| ${row.join(' | ')} |`).join('\n'),
    notes: [
      ...(group.type === 'date' ? [words.period(group.name, group.least, group.most)] : []),
      ...(filled < all ? [words.empty(all - filled, column.name)] : []),
    ],
  };
}

export default async function calculate({ args: { shape, charts } }, tools) {
  const language = shape.columns.some(({ name }) => /\p{Script=Han}/u.test(name)) ? 'zh' : 'en';
  const words = WORDS[language];
  const sections = [];
  for (const [index, plan] of checked(charts, shape).entries())
    sections.push(await sectionOf(plan, index + 1, shape, words, tools));
  const source = words.source(shape.total.toLocaleString('en'), shape.path);
  const notes = [...new Set([...sections.flatMap((section) => section.notes), ...shape.notes])];
  const texts = sections.map(({ heading, lead, table }) => [heading, lead, table].filter(Boolean).join('\n'));
  return { figures: [source, ...texts].join('\n\n'), report: { language, source, sections, notes } };
}
