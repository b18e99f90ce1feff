import { markDuplicates } from './_duplicates.js';
import { CHINESE, ENGLISH } from './_words.js';

export const title = 'Write the workbook';
export const description = 'Mark duplicates, add up the expenses, and save them with all that needs a look.';
export const input = 'ledger: entries and unread files. chosen: the payees’ categories. categories: those allowed.';
export const output = 'The totals, and the workbook.';
export const repeatable = true;

const SHOWN = 8;

const isDate = (date) => new Date(date).toJSON()?.slice(0, 10) === String(date).slice(0, 10);
const literal = (text) => text.replace(/[\\`*_[\]<>|~]/g, '\\$&').replace(/\s+/g, ' ');
const money = (amount) => amount?.toLocaleString('en', { minimumFractionDigits: 2 }) ?? '';
const inFolder = (path) => path.replace(/^[^/]*\//, '');

function complete(entry, chosen, categories, words) {
  const given = (entry.category ?? chosen.get(entry.seller) ?? '').trim().toLowerCase();
  const category = categories.find((name) => [name.toLowerCase(), words.categories[name]].includes(given));
  const date = isDate(entry.date) ? entry.date.slice(0, 10) : null;
  const lacks = Object.entries({ total: entry.total !== null, date, currency: entry.currency, category });
  const doubts = [...entry.doubts, ...lacks.flatMap(([name, has]) => (has ? [] : name))];
  const name = category ?? 'Other';
  return { ...entry, date, doubts, category: words.categories[name] ?? name };
}

/** One row for each category of each currency, and then that currency's total. Currencies are never mixed. */
function totalsOf(counted, categories, words) {
  const sum = (entries) => entries.reduce((mills, { total }) => mills + Math.round(total * 1000), 0) / 1000;
  return [...Map.groupBy(counted, ({ currency }) => currency || words.unknown)].flatMap(([currency, entries]) => [
    // Unused categories have a row too, for entries that the person moves there.
    ...[
      ...new Set([
        ...entries.map(({ category }) => category),
        ...categories.map((name) => words.categories[name] ?? name),
      ]),
    ]
      .map((name) => [name, entries.filter(({ category }) => category === name)])
      .map(([category, own]) => ({ category, currency, count: own.length, total: sum(own) }))
      .sort((a, b) => b.total - a.total),
    { currency, count: entries.length, total: sum(entries) },
  ]);
}

function formulaRow({ category, currency }, index, words) {
  const column = (letter) => `'${words.sheets.expenses}'!$${letter}:$${letter}`;
  const conditions = [column('F'), `"${words.yes}"`, column('E'), `B${index + 2}`];
  if (category) conditions.push(column('C'), `A${index + 2}`);
  const formulas = [`COUNTIFS(${conditions})`, `ROUND(SUMIFS(${column('D')},${conditions}),2)`];
  return [category ?? words.total, currency, ...formulas.map(($formula) => ({ $formula }))];
}

export default async function write({ args }, tools) {
  const { entries, unread, files } = args.ledger;
  const isChinese = entries.filter(({ seller }) => /\p{Script=Han}/u.test(seller)).length * 2 > entries.length;
  const words = isChinese ? CHINESE : ENGLISH;
  const categories = args.categories.split(/[,;，、；]/).flatMap((name) => name.trim() || []);
  const chosen = new Map(
    args.chosen.flatMap(({ names, chosen }) => chosen.map(({ number, category }) => [names[number - 1], category])),
  );
  const income = entries.filter(({ isIncome }) => isIncome);
  const expenses = entries
    .filter(({ isIncome }) => !isIncome)
    .map((entry) => complete(entry, chosen, categories, words));
  markDuplicates(expenses);
  expenses.sort((a, b) => (a.date ?? '9').localeCompare(b.date ?? '9'));

  const source = ({ file, line }) => (line ? words.line(inFolder(file), line) : inFolder(file));
  const isCounted = ({ total, repeats }) => total !== null && !repeats;
  const noteOn = ({ repeats, resembles, doubts }) =>
    repeats
      ? words.repeats(source(repeats))
      : [
          ...doubts.map((doubt) => words.doubts[doubt]),
          ...(resembles ? [words.resembles(source(resembles))] : []),
        ].join(' ');
  const rowOf = (entry) => [
    ...[entry.date, entry.seller, entry.category, money(entry.total), entry.currency || words.unknown],
    ...[isCounted(entry) ? words.yes : words.no, source(entry), noteOn(entry)],
  ];
  const toCheck = [
    ...unread.map((each) => [source(each), '', '', each.error ?? words.noReceipt]),
    ...expenses.filter(noteOn).map((entry) => [source(entry), entry.seller, money(entry.total), noteOn(entry)]),
  ];
  const counted = expenses.filter(isCounted);
  const totals = totalsOf(counted, categories, words);

  const [date, seller, , amount, currency, , file, note] = words.columns;
  const sheets = {
    [words.sheets.totals]: [words.totalColumns, ...totals.map((total, index) => formulaRow(total, index, words))],
    [words.sheets.expenses]: [words.columns, ...expenses.map(rowOf)],
    [words.sheets.check]: [[file, seller, amount, note], ...toCheck],
  };
  if (income.length > 0) {
    const rows = income.map((entry) => [entry.date, entry.seller, money(entry.total), entry.currency, source(entry)]);
    sheets[words.sheets.income] = [[date, seller, amount, currency, file], ...rows];
  }
  await tools.write_file({ path: words.file, content: JSON.stringify(sheets) });

  const table = totals
    .filter(({ count }) => count > 0)
    .map(({ category, currency, count, total }) =>
      category
        ? [literal(category), currency, count, money(total)]
        : [words.total, currency, count, money(total)].map((cell) => `**${cell}**`),
    );
  const paragraphs = [
    words.counted(counted.length, files),
    totals.length > 0 &&
      [words.totalColumns, ['-', '-', '-:', '-:'], ...table].map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
    toCheck.length > 0 && words.toCheck(toCheck.length),
    toCheck
      .slice(0, SHOWN)
      .map((row) => `- ${literal(row[0])}: ${literal(row[3])}`)
      .join('\n'),
    toCheck.length > SHOWN && words.more(toCheck.length - SHOWN),
    income.length > 0 && words.income(income.length),
    words.advice,
  ];
  return { summary: paragraphs.filter(Boolean).join('\n\n'), artifacts: [words.file] };
}
