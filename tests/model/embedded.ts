import { availableParallelism } from 'node:os';

export const realModelFile = process.env.TEST_GGUF;
if (!realModelFile) throw new Error('Run this with `npm run test:model`, or name a GGUF file in TEST_GGUF.');

/** Variables that make the real model the default, run by Skillbook itself: `env: { ...embeddedEnv, SKILLBOOK_HOME }`. */
export const embeddedEnv = {
  SKILLBOOK_MODEL: `${realModelFile}@embedded`,
  // Its threads spin while they wait for each other, so one core is left for the tests.
  SKILLBOOK_MODEL_THREADS: String(Math.min(8, Math.max(1, availableParallelism() - 1))),
};
