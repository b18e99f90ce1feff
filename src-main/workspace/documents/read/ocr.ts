import { copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Canvas } from '@napi-rs/canvas';
import { createWorker, OEM, type Worker } from 'tesseract.js';
import { redraw } from './pictures.ts';

/** English first: the other way round, currency signs are read as Chinese. */
const LANGUAGES = ['eng', 'chi_sim'];
/** Out of 100. Text that lies on its side, and things that are not text, score below it. */
const LEGIBLE = 60;
const NOISE = 35;
const TRIAL_SIDE = 1100;
const WORD = /[\p{L}\d]{3}|\p{Script=Han}{2}/u;

const languageFile = (code: string) =>
  fileURLToPath(import.meta.resolve(`@tesseract.js-data/${code}/4.0.0_best_int/${code}.traineddata.gz`));

/** With a local `langPath` nothing is downloaded. It is one folder, and the languages come in a package each. */
async function start(): Promise<Worker> {
  const langPath = await mkdtemp(join(tmpdir(), 'skillbook-ocr-'));
  for (const file of LANGUAGES.map(languageFile)) await copyFile(file, join(langPath, basename(file)));
  const worker = await createWorker(LANGUAGES, OEM.LSTM_ONLY, { langPath, cacheMethod: 'none' });
  await rm(langPath, { recursive: true });
  // Sauvola's thresholds follow the shadows in a photo.
  await worker.setParameters({ preserve_interword_spaces: '1', thresholding_method: '2' });
  return worker;
}

let engine: Promise<Worker> | undefined;

async function read(canvas: Canvas, rotateAuto: boolean): Promise<{ text: string; confidence: number }> {
  const worker = await (engine ??= start());
  const { data } = await worker.recognize(await canvas.encode('jpeg', 95), { rotateAuto });
  return WORD.test(data.text) && data.confidence > NOISE ? data : { text: '', confidence: 0 };
}

export async function recognizeText(canvas: Canvas): Promise<string> {
  let best = await read(canvas, true);
  // A small copy tells which way is up, and soon gives up on a photo without text.
  const scale = Math.min(1, TRIAL_SIDE / Math.max(canvas.width, canvas.height));
  for (const quarters of [1, 3, 2]) {
    if (best.confidence >= LEGIBLE) break;
    if ((await read(redraw(canvas, scale, quarters), false)).confidence <= best.confidence) continue;
    const turned = await read(redraw(canvas, 1, quarters), true);
    if (turned.confidence > best.confidence) best = turned;
  }
  return best.text.replace(/ {3,}/g, '\t').trim();
}
