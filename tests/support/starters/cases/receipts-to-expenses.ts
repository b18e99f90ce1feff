import { answer } from '../../scripted-model.ts';
import { between, sheetsOf, wanted } from '../outputs.ts';

export const expected = {
  'the café’s photo': ['2026-03-12', '28.70', 'EUR', 'Meals', 'Yes'],
  'the taxi’s photo': ['2026-03-17', '34.50', 'GBP', 'Travel', 'Yes'],
  'the hotel’s invoice': ['2026-03-14', '246.60', 'EUR', 'Lodging', 'Yes'],
  'the hotel’s bank line is a duplicate': ['2026-03-16', '246.60', 'EUR', 'Lodging', 'No'],
  'the receipt with no amount is listed': true,
  'income is set apart': ['1,200.00'],
  'travel in euros': '129.60',
  totals: ['EUR 423.90', 'GBP 34.50'],
};

export function observe(run) {
  const sheets = sheetsOf(run, 'Expenses.xlsx');
  const entry = (file) => {
    const row = sheets.Expenses.find(({ File }) => File === file);
    return row && [row.Date, row.Amount, row.Currency, row.Category, row.Counted];
  };
  const totals = (category) => sheets.Totals.filter(({ Category }) => Category === category);
  return {
    'the café’s photo': entry('IMG_2041.jpg'),
    'the taxi’s photo': entry('IMG_2042.jpg'),
    'the hotel’s invoice': entry('Hotel invoice.pdf'),
    'the hotel’s bank line is a duplicate': entry('Bank export.csv, entry 3'),
    'the receipt with no amount is listed': sheets['To check'].some(({ File }) => File === 'IMG_2043.jpg'),
    'income is set apart': sheets['Money in']?.map(({ Amount }) => Amount),
    'travel in euros': totals('Travel').find(({ Currency }) => Currency === 'EUR')?.Total,
    totals: totals('Total')
      .map(({ Currency, Total }) => `${Currency} ${Total}`)
      .sort(),
  };
}

const SIGNS = { Meals: /cafe/i, Travel: /taxi|rail/i, Lodging: /hotel/i, Software: /software/i, Other: /./ };
const categoryOf = (text) => Object.keys(SIGNS).find((name) => SIGNS[name].test(text));

export function script(asked) {
  if (wanted(asked).includes('chosen')) {
    const lines = between('payees', asked).split('\n');
    return answer({ chosen: lines.map((line) => ({ number: parseInt(line), category: categoryOf(line) })) });
  }
  if (wanted(asked).includes('date_column')) {
    const [names, first] = between('table', asked)
      .split('\n')
      .map((line) => line.split(' | '));
    const named = (pattern) => names[first.findIndex((cell) => pattern.test(cell))];
    const [date_column, payee_column, amount_column] = [/^\d{4}-/, /\p{L}{2}/u, /^-\d/].map(named);
    return answer({ date_column, payee_column, amount_column, spending_sign: 'negative' });
  }
  const text = between('file', asked).replace(/^\[.*\]\n/, '');
  const [, currency, total] = /total\s+([A-Z]{3})\s+([\d.]+)/i.exec(text) ?? [];
  const date = /\d{4}-\d\d-\d\d/.exec(text)?.[0];
  return answer({ payments: [{ seller: text.split('\n')[0], date, total, currency, category: categoryOf(text) }] });
}
