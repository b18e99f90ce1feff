import { z } from 'zod';
import { readTextPage } from '../../workspace/text-pages.ts';
import { page, path } from './file-step.ts';
import { defineTool } from './tool.ts';

const PAGE_BYTES = 16_000;

export const read_file = defineTool({
  description: 'Read a text file. A long file comes in pages.',
  input: z.object({ path, page }),
  needsFiles: true,
  async run({ path, page = 1 }, branch) {
    const { workspace, outputsFolder } = branch.context;
    const file = await workspace.find(path, [...branch.skillFolders, outputsFolder]);
    const { text, pages } = await readTextPage(await workspace.contentOf(file), page, PAGE_BYTES);
    const next = page < pages ? ` Read on with page ${page + 1}.` : '';
    return { text: pages > 1 ? `${text}\n[Page ${page} of ${pages}.${next}]` : text || '[The file is empty.]' };
  },
});
