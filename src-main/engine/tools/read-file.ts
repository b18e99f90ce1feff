import { z } from 'zod';
import { isInside } from '../../base/paths.ts';
import { isBinaryName, isCsvName, isWebPageName } from '../../workspace/documents/read/files.ts';
import { isPlainText, readTextPage } from '../../workspace/text-pages.ts';
import type { Branch } from '../branch.ts';
import type { ToolOutcome } from '../events.ts';
import { page, path } from './file-step.ts';
import { defineTool } from './tool.ts';

const PAGE_BYTES = 16_000;

const OUTLINE_NOTE = '[Only the first rows are shown. Use query_table for the rest, and for any sum or count.]';
const WEB_PAGE_NOTE = '[This is the text of the page. For its HTML, which edit_file needs, read it with raw: true.]';

function paged(text: string, page: number, pages: number, note = ''): ToolOutcome {
  const next = page < pages ? ` Read on with page ${page + 1}.` : '';
  const shown = pages > 1 ? `${text}\n[Page ${page} of ${pages}.${next}]` : text || '[The file is empty.]';
  return { text: shown + note, ...(next && { hasMore: true }) };
}

async function readDocument(branch: Branch, file: string, page: number, raw: boolean): Promise<ToolOutcome> {
  const { readDocumentPage } = await import('../../workspace/documents/read/index.ts');
  const { models, outputsFolder } = branch.context;
  // A function's branch has no model, and no prompt to keep rows out of.
  const { model } = branch.view;
  const { text, pages, pictures, isOutline, isWebPage } = await readDocumentPage(file, {
    page,
    pageBytes: PAGE_BYTES,
    source: raw,
    outlineOver: model && !raw ? PAGE_BYTES : undefined,
    picturesFolder: model && (await models.resolve(model)).sees ? outputsFolder : undefined,
    signal: branch.signal,
  });
  const note = isOutline ? `\n${OUTLINE_NOTE}` : isWebPage && model ? `\n${WEB_PAGE_NOTE}` : '';
  return { ...paged(text, page, pages, note), ...(pictures.length > 0 && { pictures }) };
}

export const read_file = defineTool({
  description: 'Read a text, PDF, Word, Excel, PowerPoint or image file. A long file comes in pages.',
  input: z.object({ path, page, raw: z.boolean().optional().describe('HTML source, or all rows') }),
  needsFiles: true,
  async run({ path, page = 1, raw = false }, branch) {
    const { workspace, outputsFolder } = branch.context;
    const found = await workspace.find(path, [...branch.skillFolders, outputsFolder]);
    const file = await workspace.contentOf(found);
    // The HTML that comes with a skill is a template, of use only as source.
    const asItIs = raw || (isWebPageName(file) && !isInside(found, workspace.root));
    if (isBinaryName(file) || (isWebPageName(file) && !asItIs) || !(await isPlainText(file)))
      return readDocument(branch, file, page, asItIs);
    const { text, pages } = await readTextPage(file, page, PAGE_BYTES);
    const isLongTable = isCsvName(file) && pages > 1 && !raw && branch.view.model;
    return isLongTable ? readDocument(branch, file, page, raw) : paged(text, page, pages);
  },
});
