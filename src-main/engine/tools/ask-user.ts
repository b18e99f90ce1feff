import { z } from 'zod';
import { oneLine } from '../../base/text.ts';
import type { Question } from '../../inbox/types.ts';
import { asJson, defineTool } from './tool.ts';

const TITLE_LENGTH = 160;

export function questionOf(question: string, options?: string[], isTyped?: boolean): Question {
  const [firstLine = '', ...rest] = question.trim().split('\n');
  const title = oneLine(firstLine, TITLE_LENGTH);
  const choices = options?.length ? [...new Set(options)] : undefined;
  return {
    kind: choices ? 'choice' : isTyped ? 'text' : 'approval',
    title,
    body: (title === firstLine.trim() ? rest.join('\n').trim() : question) || undefined,
    options: choices,
  };
}

export const ask_user = defineTool({
  description: 'Ask the person and wait. They approve or reject, unless you give options or set free_text.',
  input: z.object({
    question: z.string().trim().min(1).max(100_000),
    options: z.array(z.coerce.string().trim().min(1)).max(50).optional().describe('Answers to choose from'),
    free_text: z.boolean().optional().describe('True to have them type an answer'),
  }),
  async run({ question, options, free_text }, branch, key) {
    const answer = await branch.ask(`ask:${key}`, questionOf(question, options, free_text));
    const { decision, text } = answer;
    return { ...asJson(decision === 'answered' ? { answer: text } : { decision, comment: text }), answer };
  },
});
