import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const folder = join(import.meta.dirname, 'cases');

/**
 * One for each file in `cases`, which is named after its skill and exports:
 * - `expected`: what the skill's example must give, as `{ label: value }`.
 * - `observe(run, fields)`: the same labels, read from the ended run and its form. See `outputs.ts`.
 * - `script(asked)`, optionally: a scripted model for the end-to-end test, which runs only the cases that have one.
 */
export const starters = await Promise.all(
  readdirSync(folder).map(async (name) => ({
    skill: name.replace(/\.ts$/, ''),
    ...(await import(pathToFileURL(join(folder, name)).href)),
  })),
);
