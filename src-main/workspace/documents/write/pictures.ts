import { createCanvas, loadImage } from '@napi-rs/canvas';
import { readFile } from 'node:fs/promises';
import { withFile } from '../read/open.ts';
import { drawScan } from '../read/pictures.ts';
import { Problem } from '../../../base/problem.ts';
import { registerCanvasFonts } from './fonts.ts';
import { extensionOf } from './formats.ts';
import type { Picture } from './look.ts';

/** Sharp in print across a page. */
const LONGEST_SIDE = 2000;

async function drawSvg(file: string, name: string): Promise<Picture> {
  await registerCanvasFonts();
  const image = await loadImage(await readFile(file)).catch(() => undefined);
  if (!image?.width) throw new Problem('bad-picture', `${name} is not a valid SVG picture.`);
  const { width, height } = image;
  const scale = LONGEST_SIDE / Math.max(width, height);
  const canvas = createCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  // Drawn again at its new size, rather than stretched.
  Object.assign(image, { width: canvas.width, height: canvas.height });
  canvas.getContext('2d').drawImage(image, 0, 0, canvas.width, canvas.height);
  return { type: 'png', data: await canvas.encode('png'), width, height };
}

/** Upright, no larger than print needs, and in a format that every reader shows. */
export function loadPicture(file: string, name: string): Promise<Picture> {
  if (extensionOf(file) === 'svg') return drawSvg(file, name);
  return withFile(file, async (opened) => {
    if (opened.kind !== 'picture' && opened.kind !== 'heic')
      throw new Problem('bad-picture', `${name} is not a picture. Use a PNG, JPEG, HEIC or SVG file.`);
    const canvas = await drawScan(opened, {}, LONGEST_SIDE, 0);
    const { width, height } = canvas;
    return /^(png|gif|bmp)$/.test(extensionOf(file))
      ? { type: 'png', data: await canvas.encode('png'), width, height }
      : { type: 'jpg', data: await canvas.encode('jpeg', 88), width, height };
  });
}
