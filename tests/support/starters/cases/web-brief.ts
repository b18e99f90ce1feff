import { answer } from '../../scripted-model.ts';
import { between, textOf, wanted } from '../outputs.ts';

export const expected = {
  'the street closes': true,
  'the fee rises': true,
  'coffee costs more': true,
  'pages cited': ['council.html', 'roasters.html'],
};

export async function observe(run) {
  const text = await textOf(run, '.docx');
  const cited = /## Sources(.*?)(##|$)/s.exec(text)?.[1] ?? '';
  return {
    'the street closes': text.includes('from 6 April to 15 May'),
    'the fee rises': text.includes('from £180 to £240'),
    'coffee costs more': text.includes('up by 7%'),
    'pages cited': [...cited.matchAll(/\w+\.html/g)].flat(),
  };
}

export function reply(asked) {
  if (wanted(asked).includes('points')) {
    const quotes = between('page', asked).match(/[A-Z][^.\n]* (closed to|rises|go up) [^.\n]*\./g) ?? [];
    return answer({ points: quotes.map((quote) => ({ quote, point: quote.split(/ while |, | on /)[0] })) });
  }
  const facts = [...between('facts', asked).matchAll(/^(\d+)\. (.+?)(?: \(“|$)/gm)];
  return answer({ headline: facts[0][2], takeaways: facts.map(([, facts, text]) => ({ text, facts })) });
}
