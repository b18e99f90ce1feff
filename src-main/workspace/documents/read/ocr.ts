import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import type { Canvas } from '@napi-rs/canvas';
import { createWorker, OEM, type Worker } from 'tesseract.js';
import { redraw } from './pictures.ts';

/** Out of 100. Text that lies on its side, and things that are not text, score below it. */
const LEGIBLE = 60;
const NOISE = 35;

const languageFile = (code: string) =>
  fileURLToPath(import.meta.resolve(`@tesseract.js-data/${code}/4.0.0_best_int/${code}.traineddata.gz`));

async function start(): Promise<Worker> {
  // With a local `langPath` nothing is downloaded. There is only one, so the second language is handed over as a file.
  const worker = await createWorker('eng', OEM.LSTM_ONLY, {
    langPath: dirname(languageFile('eng')),
    cacheMethod: 'none',
  });
  await worker.FS('writeFile', ['chi_sim.traineddata', gunzipSync(await readFile(languageFile('chi_sim')))]);
  await worker.reinitialize('eng', OEM.LSTM_ONLY, 'tessedit_load_sublangs chi_sim');
  // Sauvola's thresholds follow the shadows in a photo.
  await worker.setParameters({ preserve_interword_spaces: '1', thresholding_method: '2' });
  return worker;
}

let engine: Promise<Worker> | undefined;

export async function recognizeText(canvas: Canvas): Promise<string> {
  const worker = await (engine ??= start());
  let best = { text: '', confidence: NOISE };
  for (const quarters of [0, 1, 3, 2]) {
    const picture = await (quarters ? redraw(canvas, 1, quarters) : canvas).encode('jpeg', 95);
    const { data } = await worker.recognize(picture, { rotateAuto: true });
    if (data.text.trim() && data.confidence > best.confidence) best = data;
    if (best.confidence >= LEGIBLE) break;
  }
  return best.text.replace(/ {3,}/g, '\t').trim();
}
