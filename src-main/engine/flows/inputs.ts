import { stat } from 'node:fs/promises';
import { posix } from 'node:path';
import { Problem } from '../../base/problem.ts';
import { byName, isOwnFile } from '../../flow/folders.ts';
import type { Flow, Value, Variables } from '../../flow/format.ts';
import { startingValues } from '../../flow/interpreter.ts';
import { MOST_ITEMS } from '../../flow/loops.ts';
import { StepFault } from '../../flow/templates.ts';
import { inputsOf } from '../../flow/variables.ts';
import { listTree } from '../../workspace/listing.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Branch } from '../branch.ts';
import type { Task } from '../run-tree.ts';

async function located(workspace: Workspace, given: string, type: 'file' | 'folder'): Promise<Value> {
  const real = await workspace.find(given);
  const path = workspace.nameOf(real);
  const isFolder = (await stat(real)).isDirectory();
  if (type === 'file' && isFolder) throw new Problem('bad-arguments', `${given} is a folder, and a file is needed.`);
  if (type === 'file') return path;
  if (!isFolder) return { path: posix.dirname(path), files: [path] };
  const found = await listTree(real, MOST_ITEMS, isOwnFile);
  if (found.length === 0) throw new Problem('bad-arguments', `There are no files in the folder ${given}.`);
  if (found.length > MOST_ITEMS) {
    throw new Problem('too-large', `The folder ${given} has more than ${MOST_ITEMS} files. Choose a part of it.`);
  }
  return { path: path || '.', files: found.map((file) => posix.join(path, file.path)).sort(byName) };
}

/** The task's fields, with each folder listed as it is now. */
export async function startingInputs({ context }: Branch, flow: Flow, { args }: Task): Promise<Variables> {
  const inputs = { ...args };
  for (const { name, type } of inputsOf(flow)) {
    const given = args[name];
    if (typeof given !== 'string' || (type !== 'file' && type !== 'folder')) continue;
    inputs[name] = await located(context.workspace, given, type);
  }
  try {
    startingValues(flow, inputs);
  } catch (fault) {
    throw fault instanceof StepFault ? new Problem('bad-arguments', fault.message) : fault;
  }
  return inputs;
}
