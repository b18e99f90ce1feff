import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { tempFolder } from './folders.ts';

/** The `--step-id` and `--turn` of the command that an export has printed. */
export const stepIn = (printed) => /--step-id \S+ --turn \d+/.exec(printed)?.[0].split(' ');

/** `run(...arguments)` calls an export for the task `t1`. `TEST_OLDEST_NODE` names another Node to run it on. */
export function flowIn(folder, cwd = tempFolder()) {
  const env = { ...process.env, FLOW_TASKS_DIR: tempFolder() };
  const script = join(folder, 'scripts/main.mjs');
  const node = process.env.TEST_OLDEST_NODE ?? process.execPath;
  const run = (...args) => {
    const { status, stdout, stderr } = spawnSync(node, [script, '--task-id', 't1', ...args], {
      cwd,
      env,
      encoding: 'utf8',
    });
    return { status, stdout, stderr };
  };
  return { folder, env, run };
}

export async function exportedFlow(cli, name, cwd) {
  const folder = join(tempFolder(), name);
  expect(await cli.run(['export', name, '--format', 'fsm', '--out', folder])).toMatchObject({ status: 0, stderr: '' });
  return flowIn(folder, cwd);
}
