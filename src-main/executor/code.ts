import type { Duplex } from 'node:stream';
import { hostArguments, isPython, LONGEST_REPLY, readReply, requestFor } from '../flow/code-hosts.ts';
import type { CodeConfig, Variables } from '../flow/format.ts';
import { node, python } from './interpreters.ts';
import { type Invocation, runJob } from './job.ts';
import { Mask } from './secrets.ts';
import type { JobOptions, JobResult, ModuleResult } from './types.ts';

export interface CodeResult extends ModuleResult {
  /** The class of what was thrown, such as TypeError. */
  errorType?: string;
}

function unanswered({ status, exitCode, stderr }: JobResult): Pick<CodeResult, 'error' | 'errorType'> {
  if (status === 'timeout') return { error: 'The code ran out of time.', errorType: 'TimeoutError' };
  if (status === 'stopped') return { error: 'The code was stopped.' };
  if (exitCode === 126 || exitCode === 127) return { error: stderr.trim() };
  return { error: `The code ended without a result (exit code ${exitCode}).`, errorType: 'SystemExit' };
}

/** Calls the `main` of a flow's Code node, in a process of its own. The time-out is that of the options. */
export async function runCode(config: CodeConfig, params: Variables, options: JobOptions): Promise<CodeResult> {
  const args = hostArguments(config);
  const own = options.toolkit?.python;
  const invocation = async (path: string): Promise<Invocation> =>
    !isPython(config) ? node(args) : own ? { program: own, args } : python(args, path);

  let received = '';
  const converse = ([channel]: Duplex[]) =>
    channel?.setEncoding('utf8').on('data', (text: string) => {
      if (received.length <= LONGEST_REPLY) received += text;
    });
  const stdin = requestFor(config, params, options.env?.SKILLBOOK_SKILL_DIR);
  const result = await runJob({ invocation, piping: { stdin, channels: 1 }, converse }, options);

  const reply = result.status === 'exited' ? readReply(received) : undefined;
  if (!reply) return { ...result, ...unanswered(result) };
  const mask = new Mask(options.secrets);
  return 'value' in reply
    ? { ...result, value: mask.json(reply.value) }
    : { ...result, error: mask.text(reply.error), errorType: mask.text(reply.errorType) };
}
