import { basename } from 'node:path';
import { z } from 'zod';
import { Problem } from '../base/problem.ts';
import { clip, sha256 } from '../base/text.ts';
import { describeTemplate, runModule, runScript, runTemplate } from '../executor/index.ts';
import type { Json, ModuleInput, ModuleResult, ToolCaller } from '../executor/types.ts';
import { parseArguments } from '../library/index.ts';
import type { Branch } from './branch.ts';
import type { HostedFunction } from './context.ts';
import type { EventOf, Result } from './events.ts';
import { Declined, type Job, runJob } from './jobs.ts';
import { permissionOf } from './permissions.ts';
import type { Task } from './run-tree.ts';
import { declaredArtifacts, resolveArtifacts } from './tools/finish.ts';
import { callTool } from './tools/index.ts';

// Skills that need no model: scripts, commands, functions and channels.

const ERROR_LENGTH = 2000;

/** A module's calls are steps too, named by what they ask, so a module that is run again gets the same answers. */
function toolsFor(branch: Branch, jobKey: string): ToolCaller {
  const occurrences = new Map<string, number>();
  return async (name, args) => {
    const call = { name, arguments: JSON.stringify(args) };
    const asked = sha256(name + call.arguments).slice(0, 12);
    occurrences.set(asked, (occurrences.get(asked) ?? 0) + 1);
    const key = `${jobKey}.${asked}.${occurrences.get(asked)}`;
    await branch.step('tool.called', key, async () => call);
    const outcome = await branch.step('tool.finished', key, () => callTool(branch, key, call, { forModel: false }));
    await branch.context.journal.committed();
    if (outcome.error) throw new Error(outcome.text);
    return outcome.json ? (JSON.parse(outcome.text) as Json) : outcome.text;
  };
}

async function runHosted(hosted: HostedFunction, input: ModuleInput, tools: ToolCaller, signal: AbortSignal) {
  const startedAt = Date.now();
  const outcome = await hosted(input, tools, signal).then(
    (value) => ({ value, exitCode: 0 }),
    (error: unknown) => ({ error: error instanceof Error ? error.message : String(error), exitCode: 1 }),
  );
  const status = signal.aborted ? 'stopped' : 'exited';
  return { status, stdout: '', stderr: '', durationMs: Date.now() - startedAt, ...outcome } satisfies ModuleResult;
}

function jobOf(branch: Branch, key: string, task: Task): Job {
  const { skill, context } = branch;
  const { program, title } = skill;
  const args = parseArguments(skill, task.input, task.args);
  const consent = skill.trusted ? undefined : `Let “${title}” run its code?`;

  if (program.kind === 'command') {
    const values = { ...Object.fromEntries(skill.inputs.map(({ name }) => [name, null])), ...args };
    return {
      code: describeTemplate(program.template, values),
      consent: `Let “${title}” run this command?`,
      timeoutMs: program.timeoutMs,
      start: (options) => runTemplate(program.template, values, options),
    };
  }
  if (program.kind === 'agent' || program.kind === 'flow') throw new Error(`A ${program.kind} is not a program.`);

  const details = Object.entries(args).map(([name, value]) => `\n${name}: ${JSON.stringify(value)}`);
  const code = basename(program.file || skill.name) + details.join('');
  if (program.kind === 'script') {
    const isFreeText = task.input.trim() && !/^\s*\{/.test(task.input) && !Object.values(args).includes(task.input);
    const values = isFreeText ? { command: task.input, ...args } : args;
    return {
      code,
      consent,
      timeoutMs: program.timeoutMs,
      start: (options) => runScript(program.file, values, options),
    };
  }

  const workspace = context.fileTools ? context.workspace.root : null;
  const input = { skill: skill.id, input: task.input, args, branchId: branch.id, depth: branch.depth, workspace };
  const hosted = context.hosted?.get(skill.id);
  if (!hosted && !program.file) {
    throw new Problem(
      'not-hosted',
      `“${title}” lives in the program that started this run. Resume the run from there.`,
    );
  }
  const isChannel = program.kind === 'channel';
  return {
    code,
    consent,
    hosted: hosted !== undefined,
    repeatable: isChannel ? skill.trusted : program.repeatable,
    timeoutMs: isChannel ? undefined : program.timeoutMs,
    start(options, whileWaiting) {
      const tools = toolsFor(branch, key);
      if (hosted) return whileWaiting(runHosted(hosted, input, tools, options.signal));
      if (isChannel) return whileWaiting(runModule(program.file, input, tools, options));
      return runModule(program.file, input, (name, toolArgs) => whileWaiting(tools(name, toolArgs)), options);
    },
  };
}

/** A custom channel speaks for the person, so it is used only once they have switched it on. */
async function requireEnabledChannel(branch: Branch): Promise<void> {
  const { skill, context } = branch;
  const { grants, hosted } = context;
  const permission = permissionOf(skill, 'channel');
  if (skill.kind !== 'channel' || skill.trusted || hosted?.has(skill.id)) return;
  if (grants.has(permission)) return;
  const answer = await branch.ask('channel', {
    kind: 'channel',
    title: `Switch on the channel “${skill.title}”?`,
    body: 'It will pass on the questions that skills send to it, and bring back the answers.',
    labels: { approve: 'Switch on', reject: 'Not now' },
  });
  if (answer.decision !== 'approved') throw new Declined('The person did not switch this channel on.', answer);
  await grants.give(permission, skill.title);
}

const returnedResult = z.object({
  summary: z.string(),
  confidence: z.number().min(0).max(1).default(1),
  artifacts: declaredArtifacts.default([]),
});

async function resultOf(branch: Branch, job: EventOf<'job.finished'>): Promise<Result> {
  const { title } = branch.skill;
  if (job.status === 'timeout') {
    throw new Problem(
      'job-timeout',
      `“${title}” timed out: it was stopped after ${Math.round(job.durationMs / 1000)} seconds.`,
    );
  }
  if (job.error !== undefined) throw new Problem('job-failed', `“${title}” failed: ${clip(job.error, ERROR_LENGTH)}`);
  if (job.exitCode !== 0) {
    const output = clip(job.stderr.trim() || job.stdout.trim(), ERROR_LENGTH);
    throw new Problem('job-failed', `“${title}” failed with exit code ${job.exitCode}.\n${output}`.trim());
  }
  const value = job.value ?? job.stdout.trim();
  if (typeof value === 'object' && 'summary' in value) {
    const returned = returnedResult.safeParse(value);
    if (!returned.success)
      throw new Problem('job-failed', `“${title}” returned a faulty result.\n${z.prettifyError(returned.error)}`);
    return { ...returned.data, artifacts: await resolveArtifacts(branch, returned.data.artifacts) };
  }
  return { summary: typeof value === 'string' ? value : JSON.stringify(value), confidence: 1, artifacts: [] };
}

export async function runProgram(branch: Branch, task: Task): Promise<Result> {
  // Trying a failed program again is a new job. One that was cut short stays the same job, and is asked about.
  const key = `job${branch.failedJobs}`;
  const job = await branch.step('job.finished', key, async () => {
    await requireEnabledChannel(branch);
    return runJob(branch, key, jobOf(branch, key, task));
  });
  return resultOf(branch, job);
}
