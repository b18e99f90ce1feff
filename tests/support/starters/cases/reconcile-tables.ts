import { answer } from '../../scripted-model.ts';
import { between, sheetsOf } from '../outputs.ts';

export const expected = {
  matched: ['INV-1001', 'INV-1002', 'INV-1004', 'INV-1007', 'INV-1010'],
  different: ['INV-1003 -180', 'INV-1008 -15'],
  unpaid: ['INV-1006', 'INV-1009'],
  'paid without an invoice': ['INV-1042'],
  'paid twice': ['INV-1005', 'INV-1005', 'INV-1005'],
  'all rows and sums': ['All rows', '10', '10', '9,138.05', '6,543.30'],
};

export function observe(run) {
  const sheets = sheetsOf(run, 'Reconciliation.xlsx');
  const column = (sheet, name) => sheets[sheet]?.map((row) => row[name]);
  return {
    matched: column('Matched', 'Invoice No'),
    different: sheets.Different?.map((row) => `${row['Invoice No']} ${row['Amount: second less first']}`),
    unpaid: column('Only in first', 'Invoice No'),
    'paid without an invoice': column('Only in second', 'Reference'),
    'paid twice': column('Duplicates', 'Invoice No'),
    'all rows and sums': Object.values(sheets.Summary.at(-1)),
  };
}

/** Pairs the columns by their order, and takes the first as the key. */
export function script(asked) {
  const [firsts, seconds] = ['first', 'second'].map((tag) => between(tag, asked).match(/(?<=^- ").*?(?=":)/gm));
  const [key, ...values] = firsts.map((first, index) => ({ first, second: seconds[index] }));
  return answer({ keys: [key], values });
}
