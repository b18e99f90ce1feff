import { answer } from '../../scripted-model.ts';
import { between, textOf, wanted } from '../outputs.ts';

export const expected = {
  'all revenue': '96,566.00',
  December: '9,716.25',
  'the best region': '50,881.00',
  'the best product': '40,552.00',
  'it has charts': true,
  'it has main points': true,
  'no made-up figure': true,
};

export async function observe(run) {
  const text = (await textOf(run, 'Report.docx')).replaceAll('**', '');
  const revenue = (label) => new RegExp(`^\\| ${label} \\| ([\\d,]+\\.\\d\\d) \\| [\\d.]+% `, 'm').exec(text)?.[1];
  return {
    'all revenue': revenue('All'),
    December: revenue('2025-12'),
    'the best region': revenue('South'),
    'the best product': revenue('House blend'),
    'it has charts': text.split('[Picture').length > 2,
    'it has main points': /Main points\s+- \S/i.test(text),
    'no made-up figure': !text.includes('123,456'),
  };
}

export function script(asked) {
  if (wanted(asked).includes('points')) {
    const sentences = [...between('figures', asked).match(/^(Highest|最高).*/gm), 'Next year will bring 123,456.'];
    return answer({ points: sentences.map((sentence) => ({ sentence })) });
  }
  const columns = [...between('columns', asked).matchAll(/^- "(.*)": (numbers)?/gm)];
  const column = columns.findLast(([, , isNumber]) => isNumber)[1];
  const groups = columns.filter(([, , isNumber]) => !isNumber);
  return answer({
    title: `${column} report`,
    charts: groups.map(([, group_by]) => ({ group_by, calculation: 'total', column })),
  });
}
