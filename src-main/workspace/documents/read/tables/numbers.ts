export type DecimalMark = '.' | ',';

/** What text means with each decimal mark. "1,234" has two meanings, and "1,5" has one. */
export type Amount = Partial<Record<DecimalMark, number>> & { unit?: string };

const CURRENCY = String.raw`(?:US|CA|AU|NZ|HK|NT|[ACRS])?\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|INR|SEK|NOK|DKK|PLN|CZK|BRL|MXN|HKD|SGD|NZD|ZAR|kr\.?|zł|Kč|元|円`;
const AMOUNT = new RegExp(
  String.raw`^([-+(]?) ?(${CURRENCY})? ?([-(]?)([\d.,](?:[\d.,' ]*[\d.,])?)([eE][-+]\d+)?([-)]?) ?(${CURRENCY}|%)?([-)]?)$`,
  'u',
);
const PLAIN = /^-?(0|[1-9]\d{0,14})$/;
const DIGITS = {
  '.': /^(0?|[1-9]\d*|[1-9]\d{0,2}([,' ])(\d{2,3}\2)*\d{3})(\.\d+)?$/,
  ',': /^(0?|[1-9]\d*|[1-9]\d{0,2}([.' ])(\d{3}\2)*\d{3})(,\d+)?$/,
};
/** Where these stand before an amount, the mark is a point. */
const POINT_CURRENCIES = /^(US\$|[$£¥₹])$/;

/** Undefined for what is no amount: a code with leading zeros, an id too long for a number, a phone number. */
export function parseAmount(text: string): Amount | undefined {
  if (PLAIN.test(text)) return { '.': Number(text), ',': Number(text) };
  if (text.length > 40 || !/[\d０-９]/.test(text)) return undefined;
  const plain = text.normalize('NFKC').replace(/[−–]/g, '-').replaceAll('’', "'");
  const [, first = '', before, second = '', digits, exponent = '', third = '', after, last = ''] =
    AMOUNT.exec(plain) ?? [];
  const sign = first + second + third + last;
  if (!digits || !['', '+', '-', '()'].includes(sign) || /^\d{16,}$/.test(digits) || /^\+[\d ]{8,}$/.test(plain))
    return undefined;
  const amount: Amount = { unit: before ?? after };
  for (const mark of ['.', ','] as const) {
    if (!DIGITS[mark].test(digits)) continue;
    const size = Number(
      digits
        .replace(mark, '_')
        .replace(/[.,' ]/g, '')
        .replace('_', '.') + exponent,
    );
    const value = after === '%' ? Number((size / 100).toPrecision(15)) : size;
    amount[mark] = sign === '-' || sign === '()' ? 0 - value : value;
  }
  if (amount['.'] !== undefined && POINT_CURRENCIES.test(before ?? '') && digits.includes(',')) delete amount[','];
  return (amount['.'] ?? amount[',']) === undefined ? undefined : amount;
}
