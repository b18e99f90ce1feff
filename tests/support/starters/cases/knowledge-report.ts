import { answer } from '../../scripted-model.ts';
import { between, sheetsOf, wanted } from '../outputs.ts';

export const expected = {
  files: 9,
  'summed up': 5,
  duplicates: [
    ['Customers/Returns policy (for print).pdf', 'Same text', 'Customers/Returns policy.docx'],
    ['Staff/Meeting - Copy.txt', 'Exact copy', 'Staff/Meeting.txt'],
  ],
  'documents without a topic': 0,
  'the meeting is about Sundays': true,
  'the returns policy has its 30 days': true,
};

export function observe(run) {
  const [rows] = Object.values(sheetsOf(run, 'All files.xlsx'));
  const summaryOf = (name) => rows.find(({ File }) => File.endsWith(name)).Summary;
  return {
    files: rows.length,
    'summed up': rows.filter(({ Summary }) => Summary).length,
    duplicates: rows.filter((row) => row['Duplicate of']).map((row) => [row.File, row.Status, row['Duplicate of']]),
    'documents without a topic': rows.filter(({ Topic }) => Topic === 'Other').length,
    'the meeting is about Sundays': /sunday/i.test(summaryOf('Meeting.txt')),
    'the returns policy has its 30 days': /30/.test(summaryOf('policy.docx')),
  };
}

export function reply(asked) {
  if (wanted(asked).includes('topics')) {
    const folders = new Set(between('documents', asked).match(/^\w+/gm));
    return answer({ topics: [...folders].map((name) => ({ name })) });
  }
  const summary = between('document', asked).trim().split('\n').at(-1);
  return answer({ summary, topic: /name="(\w+)/.exec(asked.task)[1].toLowerCase() });
}
