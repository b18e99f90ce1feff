import { z } from 'zod';
import { fetchPage } from '../../executor/index.ts';
import { defineTool } from './tool.ts';

export const fetch_page = defineTool({
  description: 'Read a web page as text.',
  input: z.object({ url: z.string().trim().min(1).max(8000) }),
  async run({ url }, branch) {
    const page = await fetchPage(url, {
      allowHost: (host, port) => branch.tree.permissions.allowPage(branch, url, host, port),
      fetch: branch.context.fetchPages,
      signal: branch.signal,
    });
    if (page.status >= 400)
      return { text: `Error: ${page.url} answered with status ${page.status}.\n${page.text}`, error: true };
    return { text: page.url === url ? page.text : `[From ${page.url}]\n${page.text}` };
  },
});
