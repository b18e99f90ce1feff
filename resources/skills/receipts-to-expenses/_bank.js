const SIGNS = { '€': 'EUR', '£': 'GBP', 元: 'CNY', RMB: 'CNY', 人民币: 'CNY', US$: 'USD' };
const CODES = new Set(Intl.supportedValuesOf('currency'));
const OUT = /^(debit|dr|d|out|outgoing|af|soll|s|支出|支|借)$/i;
const DEBITS = /debit|\bout\b|withdraw|spent|支出/i;
const NOT_OUT = /^(credit|cr|c|in|incoming|bij|haben|h|收入|收|贷|不计收支|\/)$/i;

/** Empty where it could be several, as with $ and ¥. */
export function currencyOf(given) {
  const text = String(given ?? '')
    .trim()
    .toUpperCase();
  return CODES.has(text) ? text : (SIGNS[text] ?? '');
}

async function rowsOf({ path, table }, tools) {
  const rows = [];
  for (let page = 1; page;) {
    const result = await tools.query_table({ files: [path], sql: `SELECT ${table.select} FROM t1`, page });
    rows.push(...result.rows);
    page = result.next_page;
  }
  return rows;
}

/** Every row of an export, as an expense or as money in. */
export async function readExport(source, tools) {
  const { path, table, columns } = source;
  const rows = await rowsOf(source, tools);
  const all = (index, fits) => rows.every((row) => row[index] === null || fits(String(row[index])));
  const columnOf = (fits, some = fits) =>
    table.columns.findIndex((_, index) => all(index, fits) && rows.some((row) => some(String(row[index]))));
  const direction = columnOf(
    (text) => OUT.test(text) || NOT_OUT.test(text),
    (text) => OUT.test(text),
  );
  const amountName = table.columns[columns.amount].name;
  // Beside the currency that was charged, there may be the one that a purchase was made in.
  const currencies = [...table.columns.keys()]
    .filter((index) => all(index, currencyOf) && rows.some((row) => row[index] !== null))
    .sort((a, b) => Math.abs(a - columns.amount - 0.5) - Math.abs(b - columns.amount - 0.5));
  const unit = table.notes.find((note) => note.startsWith(`"${amountName}" is in `))?.match(/ is in (.+)\.$/)[1];
  const stated = [unit, ...(amountName.match(/\b[A-Z]{3}\b|[€£元]/g) ?? [])].map(currencyOf).find(Boolean) ?? '';

  const count = (sign) => rows.filter((row) => Math.sign(row[columns.amount]) === sign).length;
  const said = columns.sign === 'negative' ? -1 : 1;
  const sign = count(said) > 0 ? said : -said;
  const isSure = direction >= 0 || (count(sign) >= count(-sign) && (sign === said || DEBITS.test(amountName)));

  return rows.map((row, index) => {
    const amount = row[columns.amount];
    const isOut = direction < 0 ? amount * sign > 0 : OUT.test(row[direction]);
    const isUnread = typeof amount === 'string';
    return {
      file: path,
      line: index + 1,
      seller: String(row[columns.payee] ?? ''),
      date: row[columns.date],
      total: isUnread || amount === null ? null : Math.abs(amount),
      currency: stated || currencyOf(row[currencies[0]]),
      isIncome: !isUnread && !isOut,
      doubts: isOut && !isSure ? ['sign'] : [],
    };
  });
}
