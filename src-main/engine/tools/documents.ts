import { z } from 'zod';
import { path } from './file-step.ts';
import { content, save } from './saving.ts';
import { asJson, defineTool } from './tool.ts';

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

const read_pieces = defineTool({
  description: 'The whole text of a document, in pieces that are small enough for one step.',
  input: z.object({ path, bytes: z.number().int().min(100).default(12_000) }),
  needsFiles: true,
  codeOnly: true,
  async run({ path, bytes }, { context: { workspace }, skillFolders, signal }) {
    const { readDocumentPieces } = await import('../../workspace/documents/read/index.ts');
    const file = await workspace.contentOf(await workspace.find(path, skillFolders));
    return asJson(await readDocumentPieces(file, bytes, signal));
  },
});

export const documentTools = { draw_chart, read_pieces };
