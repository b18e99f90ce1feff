import { z } from 'zod';
import { defineTool } from './tool.ts';

/** Ends a flow's step. Its schema is the step's, and the flow checks what it is given. */
export const answer = defineTool({
  description: 'Give your answer to this step, and end it.',
  input: z.looseObject({}),
  run: async (values) => ({
    text: 'Received.',
    result: { summary: JSON.stringify(values), confidence: 1, artifacts: [] },
  }),
});
