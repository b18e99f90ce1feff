import { expect, test } from 'vitest';
import { fitAnswer } from '../../../src-main/inbox/answers.ts';

test('a closed question takes only its options', () => {
  const question = { kind: 'choice', title: 'Go on?', options: ['Skip', 'Stop'] };
  const answer = (text, closed) => fitAnswer({ ...question, closed }, { decision: 'answered', text }).text;
  expect([answer('Maybe'), answer('skip', true), answer('2', true)]).toEqual(['Maybe', 'Skip', 'Stop']);
  expect(() => answer('Maybe', true)).toThrow('one of these answers: Skip, Stop');
});
