import { isCsvName, isTableName, isWebPageName } from './files.ts';
import { withFile } from './open.ts';
import type { Contents } from './types.ts';

export interface How {
  /** A web page's source, in place of its text. */
  source?: boolean;
  /** A table with more text than this comes as its shape and first rows. */
  outlineOver?: number;
}

/** Each parser loads when its kind of file first comes. */
export const readContents = (file: string, { source, outlineOver = Infinity }: How): Promise<Contents> =>
  withFile(file, async (opened): Promise<Contents> => {
    const { kind, bytes } = opened;
    if (kind === 'picture' || kind === 'heic') return { parts: [{}] };
    if (kind === 'pdf') return { parts: await (await import('./pdf.ts')).readPdf(opened) };
    if (kind === 'word') return { parts: await (await import('./word.ts')).readWord(bytes) };
    if (kind === 'slides') return { parts: (await import('./slides.ts')).readSlides(bytes) };
    if (kind === 'workbook' || (isTableName(file) && !isCsvName(file)))
      return (await import('./tables/text.ts')).workbookText(file, outlineOver);
    if (isCsvName(file) && bytes.length > outlineOver) return (await import('./tables/text.ts')).outlineOf(file);
    const isWebPage = isWebPageName(file);
    const { text } = (await import('./decode.ts')).decode(bytes, { name: opened.name, isWebPage });
    return isWebPage && !source
      ? { parts: [(await import('./html.ts')).htmlToMarkdown(text)], isWebPage }
      : { parts: [text] };
  });
