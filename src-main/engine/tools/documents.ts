import { z } from 'zod';
import { path } from './file-step.ts';
import { content, save } from './saving.ts';
import { defineTool } from './tool.ts';

const TABLE_FILE = /^[^\n]+\.(csv|tsv|xls[xmb]?|ods)$/i;

const draw_chart = defineTool({
  description: 'Draw a chart as .png or .svg.',
  input: z.object({
    path,
    type: z.enum(['bar', 'line', 'pie', 'scatter']),
    data: content.describe('CSV with a header row, or the path of a table'),
    title: z.string().optional(),
    columns: z.array(z.string()).optional().describe('Labels, then values'),
    sheet: z.string().optional(),
  }),
  needsFiles: true,
  async run({ path, data, sheet, ...request }, branch, key) {
    const { composeChart } = await import('../../workspace/documents/write/index.ts');
    const { workspace } = branch.context;
    return save(branch, key, await workspace.locate(path), async () => {
      const source = TABLE_FILE.test(data.trim())
        ? { file: await workspace.contentOf(await workspace.find(data.trim(), branch.skillFolders)), sheet }
        : { text: data };
      return composeChart(path, request, source, branch.signal);
    });
  },
});

export const documentTools = { draw_chart };
