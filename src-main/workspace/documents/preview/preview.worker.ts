import { withFile } from '../read/open.ts';
import { serve } from '../worker-pool.ts';

/** In pixels: sharp in a dialog on a dense screen. */
const LONGEST_SIDE = 2000;

const jobs = {
  /** A picture, or one page of a PDF. */
  draw: (file: string, page: number) =>
    withFile(file, async (opened) => {
      const { drawScan } = await import('../read/pictures.ts');
      let pages: number | undefined;
      if (opened.kind === 'pdf') {
        const { getDocument } = await import('pdfjs-dist/legacy/build/pdf.mjs');
        const task = getDocument({ data: new Uint8Array(opened.bytes), verbosity: 0 });
        pages = await task.promise.then(({ numPages }) => numPages).finally(() => task.destroy());
      }
      const canvas = await drawScan(opened, { pdfPage: pages && Math.min(page + 1, pages) }, LONGEST_SIDE, 0);
      return { pages, dataUrl: `data:image/jpeg;base64,${(await canvas.encode('jpeg', 90)).toString('base64')}` };
    }),

  async sheet(file: string, sheet: string | undefined, page: number) {
    return (await import('./sheets.ts')).sheetPage(file, sheet, page);
  },
};

export type Jobs = typeof jobs;

serve(jobs);
