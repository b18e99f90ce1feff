import { type Canvas, createCanvas, type Image, ImageData, loadImage } from '@napi-rs/canvas';
import type { Opened } from './open.ts';
import type { Scan } from './types.ts';

async function decodeHeic(buffer: Buffer): Promise<Canvas> {
  const { default: decode } = await import('heic-decode');
  const { width, height, data } = await decode({ buffer });
  const canvas = createCanvas(width, height);
  canvas.getContext('2d').putImageData(new ImageData(data, width, height), 0, 0);
  return canvas;
}

/** On white, scaled, and turned clockwise by quarters. */
export function redraw(image: Image | Canvas, scale: number, quarters = 0): Canvas {
  const [width, height] = [image.width, image.height].map((side) => Math.ceil(side * scale)) as [number, number];
  const canvas = quarters % 2 ? createCanvas(height, width) : createCanvas(width, height);
  const context = canvas.getContext('2d');
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = 'high';
  context.translate(canvas.width / 2, canvas.height / 2);
  context.rotate((quarters * Math.PI) / 2);
  context.drawImage(image, -width / 2, -height / 2, width, height);
  return canvas;
}

/** Upright, since both decoders follow the camera's note of how it was held. */
export async function drawScan(
  { kind, bytes }: Opened,
  { pdfPage }: Scan,
  longestSide: number,
  smallest: number,
): Promise<Canvas> {
  if (pdfPage) return (await import('./pdf.ts')).drawPdfPage(bytes, pdfPage, longestSide);
  const image = kind === 'heic' ? await decodeHeic(bytes) : await loadImage(bytes);
  const side = Math.max(image.width, image.height);
  return redraw(image, Math.min(Math.max(side, smallest), longestSide) / side);
}
