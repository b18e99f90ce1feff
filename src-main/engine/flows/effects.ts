import { Problem, toFailure } from '../../base/problem.ts';
import type { CodeResult } from '../../executor/code.ts';
import { DEFAULT_TIMEOUT_SECONDS, type Value } from '../../flow/format.ts';
import type { Effect } from '../../flow/protocol.ts';
import { asText } from '../../flow/templates.ts';
import { parseArguments } from '../../library/index.ts';
import { resultsName } from '../apart.ts';
import type { Branch } from '../branch.ts';
import type { EventOf } from '../events.ts';
import { Declined, runJob } from '../jobs.ts';
import type { Task } from '../run-tree.ts';
import { questionOf } from '../tools/ask-user.ts';
import { readForFlow, saveTable } from './files.ts';
import { stepSkill, stepTask } from './prompt-step.ts';

// Carrying out what the interpreter asks for. Each is found again by its key, so a crash repeats none unasked.

export type Arrival = Pick<EventOf<'flow.advanced'>, 'event' | 'collected' | 'job'>;
type Of<Type extends Effect['type']> = Extract<Effect, { type: Type }>;

const CANNOT_START = [126, 127];

const done = ({ key }: Effect, value: Value): Arrival => ({ event: { type: 'done', key, value } });

const failed = ({ key }: Effect, kind: string, message: string, isFatal: boolean): Arrival => ({
  event: { type: 'failed', key, kind, message, fatal: isFatal || undefined },
});

async function awaitChild(branch: Branch, effect: Of<'prompt' | 'skill'>, child: Branch): Promise<Arrival> {
  while (child.running) await child.changes.next(branch.signal);
  branch.signal.throwIfAborted();
  const { status, summary, artifacts, failure } = child.ending;
  const value = effect.type === 'prompt' ? summary : { summary, files: artifacts.map(({ path }) => path) };
  // The step is named wherever its error is told.
  const cause = summary.replace(/^“[^”]*” failed: /, '');
  const arrival =
    status === 'completed'
      ? done(effect, value)
      : failed(effect, failure?.code ?? status, cause, status === 'cancelled');
  return { ...arrival, collected: [child.id] };
}

/** A folder's name on every system, and one for each item. */
const resultsFolder = ({ context }: Branch, { node, index, label = node }: Effect): string =>
  `${resultsName(context.attachments)}/${index === undefined ? '' : `${index + 1} `}${label
    .replace(/^.*\/|\.\w+$|^\d+ /g, '')
    .replace(/[^\p{L}\p{N}_-]+/gu, ' ')
    .trim()}`.trim();

async function forkSkill(branch: Branch, effect: Of<'skill'>): Promise<Branch> {
  const { key, input, args, label, apart } = effect;
  const skill = await branch.tree.loadSkill(effect.skill, branch.skill);
  return branch.tree.fork(branch, key, skill, {
    input,
    args: parseArguments(skill, input, args),
    title: label ? `${skill.title}: ${label}` : skill.title,
    apart: apart && { files: apart, results: resultsFolder(branch, effect) },
  });
}

async function runCodeNode(branch: Branch, effect: Of<'code'>): Promise<Arrival> {
  const { config, params, key, title } = effect;
  const { runCode } = await import('../../executor/code.ts');
  const seconds = config.timeout ?? DEFAULT_TIMEOUT_SECONDS;
  const { value, error, errorType, status, exitCode, stdout, stderr, durationMs } = (await runJob(branch, key, {
    code: config.code,
    title,
    consent: branch.skill.trusted ? undefined : `Let “${branch.view.title}” run its step “${title}”?`,
    repeatable: config.repeatable,
    timeoutMs: seconds * 1000,
    start: (options) => runCode(config, params, options),
  })) as CodeResult;
  const job = { status, exitCode, stdout, stderr, durationMs };
  if (status === 'timeout')
    return { ...failed(effect, 'TimeoutError', `It took more than ${seconds} seconds.`, false), job };
  if (error === undefined) return { ...done(effect, value ?? null), job };
  return { ...failed(effect, errorType ?? 'Error', error, CANNOT_START.includes(exitCode ?? 0)), job };
}

/** The next step may turn on the answer, so words in place of a decision or a choice are not guessed at. */
async function askPerson(branch: Branch, effect: Of<'ask'>): Promise<Arrival> {
  const { key, question, options, typed } = effect;
  const asked = questionOf(question, options, typed);
  const { decision, text = '' } = await branch.ask(`flow:${key}:ask`, { ...asked, closed: typed ? undefined : true });
  return done(effect, { approved: decision !== 'rejected', text: asText(text) });
}

async function carryOut(branch: Branch, effect: Effect, task: Task): Promise<Arrival> {
  const child = branch.children.get(effect.key);
  switch (effect.type) {
    case 'prompt': {
      const begin = () =>
        branch.tree.fork(branch, effect.key, stepSkill(branch, effect), stepTask(branch, effect, task));
      return awaitChild(branch, effect, child ?? begin());
    }
    case 'skill':
      return awaitChild(branch, effect, child ?? (await forkSkill(branch, effect)));
    case 'code':
      return runCodeNode(branch, effect);
    case 'ask':
      return askPerson(branch, effect);
    case 'read':
      return done(effect, await readForFlow(branch, effect));
    case 'table':
      return done(effect, await saveTable(branch, effect));
  }
}

/** Rejects only where the flow itself has been stopped. */
export async function perform(branch: Branch, effect: Effect, task: Task): Promise<Arrival> {
  try {
    await branch.unpaused();
    return await carryOut(branch, effect, task);
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code === 'disk-full') branch.tree.halt(new Problem(code, message));
    branch.signal.throwIfAborted();
    return failed(effect, code, message, error instanceof Declined);
  }
}
