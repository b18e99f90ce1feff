import { currencyOf, readExport } from './_bank.js';

export const title = 'Check the amounts';
export const description = 'Take the rows of the bank exports, and look for each receipt’s total in its own text.';
export const input = 'read: what was found in each file. failed: the files that could not be read.';
export const output = 'ledger: entries and unread files. batches: the payees that need a category.';
export const repeatable = true;

const PAYEES_A_STEP = 15;

/** With either decimal mark, and with or without grouped thousands. */
export function mentions(text, amount) {
  const readings = (figure) => [figure.replace(/[^\d.]/g, ''), figure.replace(/[^\d,]/g, '').replace(',', '.')];
  const figures = [/\d[\d.,'’]*\d|\d/g, /\d{1,3}(?:[^\S\n]\d{3})+(?:[.,]\d+)?/g].flatMap(
    (form) => text.match(form) ?? [],
  );
  return figures.flatMap(readings).some((figure) => Number(figure) === Math.abs(amount));
}

async function readReceipts({ path, payments }, tools) {
  const text = await tools.read_pieces({ path }).then(
    ({ pieces }) => pieces.join(''),
    () => '',
  );
  return payments.map(({ currency, ...payment }) => ({
    ...payment,
    file: path,
    currency: currencyOf(currency),
    doubts: [
      ...(payment.total === null || mentions(text, payment.total) ? [] : ['unconfirmed']),
      // The text confirms an amount, but not its sign.
      ...(payment.total < 0 ? ['refund'] : []),
    ],
  }));
}

export default async function gather({ args }, tools) {
  const found = [];
  const unread = args.failed.map(({ item, error }) => ({ file: item.path, error: error.replace(/^[^:]*: /, '') }));
  for (const source of args.read) {
    const own = await (source.kind === 'table' ? readExport : readReceipts)(source, tools);
    if (own.length === 0) unread.push({ file: source.path });
    found.push(own);
  }
  const entries = found.flat();
  const payees = [...new Set(entries.filter(({ line, isIncome }) => line && !isIncome).map(({ seller }) => seller))];
  const batches = [];
  for (let first = 0; first < payees.length; first += PAYEES_A_STEP) {
    const names = payees.slice(first, first + PAYEES_A_STEP);
    const list = names.map((name, index) => `${index + 1}. ${name.replace(/\s+/g, ' ').slice(0, 120)}`).join('\n');
    batches.push({ label: names[0], names, list });
  }
  return { ledger: { entries, unread, files: args.read.length + args.failed.length }, batches };
}
