import { Problem } from '../base/problem.ts';
import type { Answer, Question } from './types.ts';

const SPELLED_OUT = new Map<string | undefined, Answer>([
  ['once', { decision: 'approved' }],
  ['always', { decision: 'approved', always: true }],
  ['no', { decision: 'rejected' }],
]);

function chosenOption(options: string[], typed: string): string | undefined {
  const sameLetters = (option: string) => option.trim().toLowerCase() === typed.toLowerCase();
  const byNumber = /^\d+$/.test(typed) ? options[Number(typed) - 1] : undefined;
  return options.find((option) => option === typed) ?? options.find(sameLetters) ?? byNumber;
}

/** The answer as it is stored, or a Problem where it does not fit the question. Anything may be rejected. */
export function fitAnswer(question: Question, { decision, text: typed, always, except }: Answer): Answer {
  const text = typed?.trim() || undefined;
  if (decision === 'rejected') return { decision, text };
  if (always && !question.always) throw new Problem('decision-needed', 'This answer cannot be remembered.');

  const { kind, options = [], closed } = question;
  if (kind === 'choice') {
    // Models often spell out the two usual buttons as options.
    const option = chosenOption(options, decision === 'approved' ? 'approve' : (text ?? ''));
    if (option !== undefined) return { decision: 'answered', text: option };
    if (decision === 'answered' && text && !closed) return { decision, text };
    throw new Problem('answer-needed', `This question needs one of these answers: ${options.join(', ')}.`);
  }
  if (kind === 'text' || (kind === 'approval' && decision === 'answered' && !closed)) {
    if (decision === 'answered' && text) return { decision, text };
    throw new Problem('answer-needed', 'This question needs a typed answer.');
  }
  if (decision === 'approved') return { decision, text, always, except };
  const spelledOut = question.always ? SPELLED_OUT.get(text?.toLowerCase()) : undefined;
  if (spelledOut) return spelledOut;
  throw new Problem('decision-needed', 'This request can only be approved or rejected.');
}
