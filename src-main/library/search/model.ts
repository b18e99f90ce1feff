import { basename, join } from 'node:path';
import { type HubFile, sizeOf } from '../../models/hub/download.ts';

export type ModelFile = HubFile;

export const DIMENSIONS = 384;

export const MODEL = {
  name: 'Xenova/all-MiniLM-L6-v2',
  revision: '751bff37182d3f1213fa05d7196b954e230abad9',
  weights: {
    path: 'onnx/model_quantized.onnx',
    size: 22_972_370,
    sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
  },
  tokenizer: {
    path: 'tokenizer.json',
    size: 711_661,
    sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
  },
};

export const MODEL_FILES = [MODEL.tokenizer, MODEL.weights];
export const MODEL_BYTES = MODEL.tokenizer.size + MODEL.weights.size;

/** Holds the model and the vectors made with it. */
export const modelFolder = (home: string): string => join(home, 'search', basename(MODEL.name));
export const placeOf = (folder: string, file: ModelFile): string => join(folder, basename(file.path));

export async function hasModel(folder: string): Promise<boolean> {
  const whole = await Promise.all(MODEL_FILES.map(async (file) => (await sizeOf(placeOf(folder, file))) === file.size));
  return whole.every(Boolean);
}
