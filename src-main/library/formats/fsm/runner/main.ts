import { parseArgs } from 'node:util';
import type { Value } from '../../../../flow/format.ts';
import { readPackage } from './package.ts';
import { Refusal } from './refusal.ts';
import { Task } from './task.ts';

// `scripts/main.mjs` of an export. It is bundled with the interpreter, and runs on Node 20 with nothing installed.

const USAGE = `Usage: node scripts/main.mjs --task-id ID [--step-id STEP [--step-param JSON | --step-param-b64 BASE64] [--turn N]]
       node scripts/main.mjs --task-id ID --finalize | --retry | --status`;

function readArguments() {
  const text = { type: 'string' } as const;
  const flag = { type: 'boolean' } as const;
  const { values } = parseArgs({
    options: {
      ...{ 'task-id': text, task_id: text, 'step-id': text, 'step-param': text, 'step-param-b64': text, turn: text },
      ...{ finalize: flag, retry: flag, status: flag },
    },
  });
  const { 'task-id': taskId = values.task_id, 'step-id': stepId, 'step-param-b64': encoded } = values;
  const json = encoded === undefined ? values['step-param'] : Buffer.from(encoded, 'base64url').toString();
  if (!taskId?.trim()) throw new Error('--task-id is missing.');
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.:-]{0,127}$/u.test(taskId))
    throw new Error('A task id is made of letters, digits, - and _.');
  if (json !== undefined && stepId === undefined) throw new Error('The parameters need a --step-id.');
  return { ...values, taskId, stepId, params: JSON.parse(json ?? '{}') as Value };
}

async function serve({ taskId, stepId, params, turn, finalize, retry, status }: ReturnType<typeof readArguments>) {
  const task = new Task(readPackage(), taskId);
  if (status) return task.status();
  if (retry) await task.retry();
  if (stepId === undefined) await task.carryOn();
  else await task.enter(stepId, params, turn);
  if (finalize) await task.finalize();
  return task.tell();
}

async function main(): Promise<number> {
  let request;
  try {
    request = readArguments();
  } catch (error) {
    console.error(
      `${error instanceof SyntaxError ? 'The parameters are not valid JSON. ' : ''}${(error as Error).message}\n${USAGE}`,
    );
    return 2;
  }
  try {
    const { text, fault } = await serve(request);
    if (text) console.log(text);
    if (fault) console.error(fault);
    return fault ? 1 : 0;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    console.error(`${error.name}: ${error.message}`);
    return 1;
  }
}

process.exitCode = await main();
