import { z } from 'zod';
import { asJson, defineTool } from './tool.ts';

/** A tool, because the sandbox keeps a function from the app's own folder. */
const search_manual = defineTool({
  description: "Find the parts of Skillbook's manual that fit a question.",
  input: z.object({ query: z.string() }),
  codeOnly: true,
  async run({ query }) {
    const { searchManual } = await import('../../library/manual.ts');
    return asJson(await searchManual(query));
  },
});

export const helperTools = { search_manual };
