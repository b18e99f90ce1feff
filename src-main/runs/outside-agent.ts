import { join } from 'node:path';
import { newId } from '../base/ids.ts';
import type { Limits } from '../engine/context.ts';
import type { Flow, FlowNode } from '../flow/format.ts';
import { inLine } from '../flow/graph.ts';
import { fsmFiles } from '../library/formats/fsm/index.ts';
import { slugOf } from '../library/formats/skill-file.ts';
import { writeTree } from '../library/formats/tree.ts';
import type { History } from './history.ts';
import { planRun } from './preparation.ts';
import type { Runs } from './runs.ts';
import type { StartRequest } from './types.ts';

// Trying a flow's export as another app would: its SKILL.md, and an agent with a shell and file tools.

/** One agent takes every step of the flow, so it needs far more turns than a skill usually does. */
const TURNS = 200;
const TASK_ID = 'test';

/** The export's own record counts, not the agent's word. */
const VERIFY = `import { execFileSync } from 'node:child_process';
export function main({ script }) {
  const { status, step, summary, message } = JSON.parse(execFileSync(process.execPath, [script, '--task-id', '${TASK_ID}', '--status'], { maxBuffer: Infinity }));
  if (status === 'completed') return { summary };
  throw new Error(message ?? (step ? 'The task is not complete: it waits at ' + step + '.' : 'The task was never begun.'));
}`;

const text = (name: string) => ({ name, type: 'string' as const });

const NODES: FlowNode[] = [
  { id: 'start', type: 'start', name: 'Start', config: { inputs: [text('task'), text('script')] } },
  {
    id: 'agent',
    type: 'llm',
    name: 'Outside agent',
    config: {
      prompt: '{{ task }}',
      tools: 'shell',
      retries: 1,
      outputs: [{ ...text('report'), description: 'Once the task is completed: its result' }],
    },
  },
  {
    id: 'verify',
    type: 'code',
    name: 'Check that the export was driven to its end',
    config: {
      language: 'javascript',
      code: VERIFY,
      repeatable: true,
      inputs: [text('script'), text('report')],
      outputs: [text('summary')],
    },
  },
  {
    id: 'end',
    type: 'end',
    name: 'End',
    config: { summary: 'The outside agent completed the exported flow.\n\n{{ summary }}' },
  },
];

const TRIAL: Flow = { name: 'Outside agent', description: '', ...inLine(NODES) };

export async function testOutside(
  runs: Runs,
  history: History,
  request: StartRequest,
  defaults: Limits,
): Promise<string> {
  const { skill, task, setup } = await planRun(runs.services, request, { ...defaults, maxTurns: TURNS });
  const { ref: model } = await runs.services.models.resolve(request.model);
  const id = newId();
  const name = slugOf(skill.name);
  const folder = join(history.folder(id).path, 'export', name);
  const { files } = await fsmFiles(skill, name, '.flow-tasks');
  await writeTree(files, folder);

  const instructions = files.get('SKILL.md');
  const told = [
    `Follow this skill. Its folder is ${folder}. Use the task id ${TASK_ID}.`,
    instructions?.kind === 'text' && instructions.text,
    Object.keys(task.args).length > 0 && `The inputs: ${JSON.stringify(task.args)}`,
    task.input && `The person said: ${task.input}`,
  ];
  const args = { task: told.filter(Boolean).join('\n\n'), script: join(folder, 'scripts', 'main.mjs') };
  const program = { kind: 'flow', flow: TRIAL, derived: true } as const;
  return runs.launch(
    {
      skill: { ...skill, program, linkedPackages: [folder] },
      task: { input: '', args },
      setup: { ...setup, model },
      listed: { skill: skill.id, title: `${skill.title}, by an outside agent` },
    },
    id,
  );
}
