import { resourcePath } from '../../../base/locations.ts';

export const fontFile = (name: string): string => resourcePath('fonts', `${name}.ttf`);

/** For a canvas, which goes down the list for each character. */
export const CANVAS_FONTS = '"NotoSans-Regular", "NotoSansSC-Regular", sans-serif';
export const BOLD_CANVAS_FONTS = `"NotoSans-Bold", "NotoSansSC-Bold", ${CANVAS_FONTS}`;

let registered = false;

export async function registerCanvasFonts(): Promise<void> {
  const { GlobalFonts } = await import('@napi-rs/canvas');
  if (registered) return;
  registered = true;
  for (const name of ['NotoSans-Regular', 'NotoSans-Bold', 'NotoSansSC-Regular', 'NotoSansSC-Bold'])
    GlobalFonts.registerFromPath(fontFile(name), name);
}
