import { queriesFor } from './_queries.js';
import { CHINESE, ENGLISH } from './_words.js';

export const title = 'Compare every row';
export const description = 'Match the rows of two tables in SQL, and save each kind of result.';
export const input = 'tables: their shapes. keys and values: pairs of columns. tolerance: a number.';
export const output = 'The counts and sums, and the workbook.';
export const repeatable = true;

const ROWS_IN_WORKBOOK = 10_000;

const fold = (name) => name.replaceAll('"', '').trim().toLowerCase();
const literal = (text) =>
  String(text ?? '')
    .replace(/[\\`*_[\]<>|~]/g, '\\$&')
    .replace(/\s+/g, ' ');

/** The model's pairs as places. Columns of the same name are compared whether or not it listed them. */
function pairsOf({ tables, keys, values, match_on }) {
  const placeOf = (side, name) => tables[side].columns.findIndex((column) => fold(column.name) === fold(name));
  const places = ({ first, second }) =>
    [first, second].map((name, side) => {
      if (placeOf(side, name) >= 0) return placeOf(side, name);
      const names = tables[side].columns.map((column) => column.name).join(', ');
      throw new Error(`The ${ENGLISH.sides[side]} table has no column "${name}". It has: ${names}.`);
    });
  const namesakes = tables[0].columns
    .map(({ name }, index) => [index, placeOf(1, name)])
    .filter(([, other]) => other >= 0);
  const used = [new Set(), new Set()];
  const isNew = (pair) =>
    pair.every((place, side) => !used[side].has(place)) && pair.every((place, side) => used[side].add(place));

  const asked = [0, 1].map((side) => placeOf(side, match_on));
  const keyPairs = (asked.includes(-1) ? keys.map(places) : [asked]).filter(isNew);
  if (keyPairs.length === 0) throw new Error('Give at least one pair of columns in keys.');
  const isAsked = asked.some((place) => place >= 0);
  if (isAsked && !asked.some((place, side) => used[side].has(place)))
    throw new Error(`The keys must include "${match_on}".`);
  return { keys: keyPairs, values: [...[...values, ...keys].map(places), ...namesakes].filter(isNew), isAsked };
}

const withCents = (cell) => (typeof cell === 'number' && /\.\d$/.test(cell) ? cell.toFixed(2) : cell);

async function rowsOf(query, tools) {
  const rows = [];
  for (let page = 1; ; page++) {
    const result = await tools.query_table({ ...query, page });
    rows.push(...result.rows.map((row) => row.map(withCents)));
    if (!result.next_page) return [result.columns, ...rows];
  }
}

export default async function compare({ args }, tools) {
  const { keys, values, isAsked } = pairsOf(args);
  const words = args.tables[0].columns.some(({ name }) => /\p{Script=Han}/u.test(name)) ? CHINESE : ENGLISH;
  const tables = args.tables.map((table, side) => ({ ...table, label: words.sides[side] }));
  const files = tables.map(({ path }) => path);
  const { amount, tally, lists } = queriesFor({ tables, keys, values, tolerance: args.tolerance }, words);
  const namesOf = (pair) => pair.map((place, side) => tables[side].columns[place].name);
  const described = (pairs) => pairs.map((pair) => [...new Set(namesOf(pair))].join(' = ')).join(', ');

  const { rows } = await tools.query_table({ files, sql: tally });
  const counted = (list, side) => rows.find((row) => row[0] === list && row[1] === side)?.slice(2) ?? [0, 0];
  const count = (list) => counted(list, 0)[0] + counted(list, 1)[0];
  const advice = 'Check that these are the right files, or name the column in “Match on”.';
  if (!isAsked && count('shared') === 0) throw new Error(`No value of ${described(keys)} is in both tables. ${advice}`);
  if (!isAsked && count('duplicates') > 0.8 * count('all'))
    throw new Error(`Most rows share their ${described(keys)} with others, so it does not identify a row. ${advice}`);

  const figure = (value, minimumFractionDigits = 0) => value.toLocaleString('en', { minimumFractionDigits });
  const summary = [
    [
      words.result,
      ...words.sides.map(words.rows),
      ...(amount ? namesOf(amount).map((name, side) => `${name} (${words.sides[side]})`) : []),
    ],
    ...Object.entries(words.lists)
      .filter(([list]) => list !== 'keyless' || count(list) > 0)
      .map(([list, name]) => [
        name,
        ...[0, 1].map((side) => figure(counted(list, side)[0])),
        ...(amount ? [0, 1].map((side) => figure(counted(list, side)[1], 2)) : []),
      ]),
  ];
  const unused = tables.flatMap(({ columns }, side) =>
    columns.filter((_, place) => ![...keys, ...values].some((pair) => pair[side] === place)),
  );
  const method = [
    words.files(files),
    words.matchedOn(described(keys)),
    words.compared(described(values)),
    args.tolerance ? words.tolerance(Math.abs(args.tolerance)) : '',
    unused.length > 0 ? words.notCompared(unused.map(({ name }) => name).join(', ')) : '',
    ...tables.flatMap(({ path, notes }) => notes.map((note) => `${path}: ${note}`)),
  ].filter(Boolean);

  const artifacts = [`${words.file}.xlsx`];
  const sheets = { [words.sheets.summary]: summary };
  for (const [list, sql] of Object.entries(lists).filter(([list]) => count(list) > 0)) {
    const name = words.lists[list];
    const length = ['matched', 'differing'].includes(list) ? count(list) / 2 : count(list);
    if (length > ROWS_IN_WORKBOOK) {
      const { saved } = await tools.query_table({ files, sql, save_as: `${words.file} - ${name}.xlsx` });
      artifacts.push(saved);
      method.push(words.apart(name, saved));
    } else sheets[name] = await rowsOf({ files, sql }, tools);
  }
  sheets[words.sheets.method] = [[words.sheets.method], ...method.map((line) => [line])];
  await tools.write_file({ path: artifacts[0], content: JSON.stringify(sheets) });

  const [header, ...body] = summary.map((cells) => cells.map(literal));
  const table = [header, header.map((_, index) => (index ? '-:' : '-')), ...body].map(
    (cells) => `| ${cells.join(' | ')} |`,
  );
  const verdict = count('matched') === count('all') ? words.agree : words.disagree;
  return {
    summary: [verdict, table.join('\n'), method.map((line) => `- ${literal(line)}`).join('\n')].join('\n\n'),
    artifacts,
  };
}
