import mammoth from 'mammoth';
import { htmlToMarkdown } from './html.ts';

export async function readWord(buffer: Buffer): Promise<string> {
  const { value } = await mammoth.convertToHtml(
    { buffer },
    {
      styleMap: ['comment-reference => sup', "p[style-name='Title'] => h1:fresh"],
      convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
    },
  );
  return htmlToMarkdown(value);
}
