import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Flow } from '../../../../flow/format.ts';

/** `scripts/flow.json`. The `code` of each Code node is the name of its file beside it. */
export interface Manifest {
  flow: Flow;
  /** Seconds without a call, after which a task has expired. */
  idleSeconds: number;
  /** Where tasks are kept, if not in the temporary folder. */
  tasksFolder?: string;
}

export interface Package extends Manifest {
  script: string;
  /** Tells its tasks from those of other flows, and of other versions of this one. */
  hash: string;
}

export function readPackage(): Package {
  const script = fileURLToPath(import.meta.url);
  const text = readFileSync(join(dirname(script), 'flow.json'), 'utf8');
  const manifest = JSON.parse(text) as Manifest;
  const { FLOW_TASK_TIMEOUT, FLOW_TASKS_DIR } = process.env;
  return {
    ...manifest,
    idleSeconds: Number(FLOW_TASK_TIMEOUT) || manifest.idleSeconds,
    tasksFolder: FLOW_TASKS_DIR || manifest.tasksFolder,
    script,
    hash: createHash('sha256').update(text).digest('hex').slice(0, 16),
  };
}
