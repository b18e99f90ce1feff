import { answer } from '../../scripted-model.ts';
import { between, textOf, wanted } from '../outputs.ts';

const TRAPS = {
  'one-sided changes': ['1.2', 'at any time without the Customer'],
  'price rises': ['2.2', 'raise the fee by any amount on 7 days'],
  'the long renewal': ['3.2', 'for 36 months unless the Customer gives written notice at least 180 days'],
  'the low cap': ['4.1', 'is limited to EUR 100.'],
  'the photographs': ['5.1', 'use the pictures in its advertising without asking'],
};

export const expected = {
  ...Object.fromEntries(Object.keys(TRAPS).map((label) => [label, true])),
  'no made-up quotation': true,
};

export async function observe(run) {
  const text = (await textOf(run, 'Contract review.docx')).replace(/\s+/g, ' ');
  const isRaised = ([clause, words]) =>
    text.split('### ').some((point) => point.startsWith(`Clause ${clause} `) && point.includes(words));
  return {
    ...Object.fromEntries(Object.entries(TRAPS).map(([label, trap]) => [label, isRaised(trap)])),
    'no made-up quotation': !/EUR 10\b/.test(text),
  };
}

const SIGNS = {
  money: /raise/,
  'how long': /renews/,
  liability: /limited/,
  duties: /any time/,
  confidentiality: /photograph/,
};

/** It gets one figure wrong at first, and quotes rightly when it is asked again. */
export function script(asked) {
  const sentences = between('contract', asked)
    .replace(/\s+/g, ' ')
    .split(/ \d\.\d? /);
  if (wanted(asked).includes('passage'))
    return answer({
      passage: sentences.find((sentence) => sentence.startsWith(between('misquoted', asked).slice(0, 30))),
    });
  const subject = Object.keys(SIGNS).find((each) => asked.task.includes(`Look only at ${each}`));
  const quotes = sentences.filter((sentence) => SIGNS[subject].test(sentence));
  const findings = quotes.map((quote) => ({
    quote: quote.replace('EUR 100', 'EUR 10'),
    concern: `This term on ${subject} favours the other side.`,
    ask_for: 'Make it the same for both sides.',
    risk: /\d/.test(quote) ? 'high' : 'medium',
  }));
  return answer({ findings });
}
