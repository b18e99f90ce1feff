import { join } from 'node:path';
import type { Hub } from '../../models/hub/address.ts';
import { alone, downloadFile, receivedOf, sizeOf } from '../../models/hub/download.ts';
import { MODEL, MODEL_FILES, placeOf } from './model.ts';

export interface Download extends Hub {
  folder: string;
  signal: AbortSignal;
}

export async function receivedBytes(folder: string): Promise<number> {
  const sizes = await Promise.all(MODEL_FILES.map((file) => receivedOf(placeOf(folder, file))));
  return sizes.reduce((total, size) => total + size);
}

export function downloadModel({ folder, ...hub }: Download, files = MODEL_FILES): Promise<void> {
  const source = { ...hub, repository: MODEL.name, revision: MODEL.revision, title: 'the search model' };
  return alone(join(folder, 'lock'), hub.signal, async () => {
    for (const file of files) {
      const place = placeOf(folder, file);
      if ((await sizeOf(place)) !== file.size) await downloadFile(source, file, place);
    }
  });
}
