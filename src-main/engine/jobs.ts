import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { newId } from '../base/ids.ts';
import { Problem } from '../base/problem.ts';
import type { JobOptions, ModuleResult } from '../executor/types.ts';
import type { Answer } from '../inbox/types.ts';
import type { Branch } from './branch.ts';
import { confinementOf } from './confinement.ts';
import type { Obstacle } from './events.ts';
import { findObstacle, removeObstacle } from './obstacles.ts';

const MOST_OBSTACLES = 10;

/** The person said no, so nothing ran. */
export class Declined extends Problem {
  readonly answer: Answer;

  constructor(message: string, answer: Answer) {
    super('declined', answer.text ? `${message} They said: ${answer.text}` : message);
    this.answer = answer;
  }
}

export interface Job {
  /** What runs, as the person is shown it. */
  code: string;
  /** Where it is one of several steps. */
  title?: string;
  /** The question to ask first where no sandbox works. Absent for code that ships with the app. */
  consent?: string;
  /** It is a function of the program that embeds Skillbook, and starts no process. */
  hosted?: boolean;
  /** It may run again after a crash without asking. */
  repeatable?: boolean;
  timeoutMs: number | undefined;
  /** `whileWaiting` gives up the job's slot for as long as it waits on something else. */
  start(options: JobOptions, whileWaiting: <Value>(wait: Promise<Value>) => Promise<Value>): Promise<ModuleResult>;
}

async function askToRepeat(branch: Branch, key: string, { code, title }: Job): Promise<void> {
  const answer = await branch.ask(key, {
    kind: 'recovery',
    title: `Run ${title ? `the step “${title}”` : 'this step'} of “${branch.view.title}” again?`,
    body: 'It was cut short, and may have done some or all of its work.',
    code,
    labels: { approve: 'Run again', reject: 'Skip' },
  });
  if (answer.decision === 'approved') return;
  throw new Declined('This was cut short and may have partly run. The person chose not to run it again.', answer);
}

/** Asks what must be asked, and resolves with how the job is to be run. */
async function authorize(branch: Branch, key: string, job: Job): Promise<Partial<JobOptions>> {
  const { skill, context } = branch;
  const starts = branch.remembered('job.started', key).length;
  if (starts > 0 && !job.repeatable) await askToRepeat(branch, `again:${key}:${starts}`, job);
  if (job.hosted) return {};

  const sandbox = await context.sandboxStatus();
  if (!sandbox.works && job.consent) {
    const answer = await branch.ask(`run:${key}`, {
      kind: 'command',
      title: job.consent,
      body: 'There is no sandbox here, so it can reach all your files.',
      code: job.code,
      fix: { label: 'Set up the sandbox', screen: 'safety' },
    });
    if (answer.decision !== 'approved') throw new Declined('The person did not allow this to run.', answer);
    // Only the sandbox keeps a write through a link from reaching the original.
    await context.workspace.materialize('.');
  }
  const readiness = await context.readiness();
  return {
    confinement: sandbox.works ? await confinementOf(branch) : undefined,
    toolkit: await readiness.toolkit(skill),
    secrets: await readiness.secrets(skill),
  };
}

/** Consent, then the intent on disk, then the work. */
async function runOnce(branch: Branch, key: string, job: Job): Promise<ModuleResult> {
  const { signal } = branch;
  const { journal, workspace, logsFolder } = branch.context;
  const setting = await authorize(branch, key, job);
  const slot = await branch.tree.processSlots.lend(signal);
  try {
    await branch.unpaused();
    const marker = newId();
    const log = `${marker}.log`;
    branch.record({ type: 'job.started', key, marker, log });
    await journal.committed({ sync: !job.repeatable });
    signal.throwIfAborted();
    const options: JobOptions = {
      ...setting,
      cwd: workspace.root,
      env: {
        SKILLBOOK_RUN: journal.runId,
        SKILLBOOK_WORKSPACE: workspace.root,
        SKILLBOOK_SKILL_DIR: branch.skill.folder,
      },
      marker,
      timeoutMs: job.timeoutMs,
      signal,
      logFile: join(logsFolder, log),
      onSpawn: (process) => branch.record({ type: 'job.spawned', key, process }),
    };
    const outcome = await job.start(options, slot.whileWaiting);
    // A stopped job has no outcome: whoever carries on must ask about it.
    if (outcome.status === 'stopped') signal.throwIfAborted();
    return outcome;
  } finally {
    slot.release();
  }
}

/** Runs something with effects outside the journal. Where the person removes what made it fail, it runs again. */
export async function runJob(branch: Branch, jobKey: string, job: Job): Promise<ModuleResult> {
  const met: Obstacle[] = [];
  for (;;) {
    const key = met.length > 0 ? `${jobKey}+${met.length}` : jobKey;
    let [blocked] = branch.remembered('job.blocked', key);
    if (!blocked) {
      const outcome = await runOnce(branch, key, job);
      const obstacle = job.hosted || met.length === MOST_OBSTACLES ? undefined : await findObstacle(branch, outcome);
      if (!obstacle || met.some((earlier) => isDeepStrictEqual(earlier, obstacle))) return outcome;
      blocked = branch.record({ type: 'job.blocked', key, outcome, obstacle });
    }
    met.push(blocked.obstacle);
    const wasRemoved = branch.remembered('job.started', `${jobKey}+${met.length}`).length > 0;
    if (!wasRemoved && !(await removeObstacle(branch, key, blocked.obstacle))) return blocked.outcome;
  }
}
