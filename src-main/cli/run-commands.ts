import { type Command, InvalidArgumentError } from 'commander';
import { formatUsd } from '../engine/usage.ts';
import { action, type Session } from './action.ts';
import { follow, reportRun } from './follow.ts';
import { describeChanges, table } from './format.ts';

const numberWhere = (fits: (value: number) => boolean, expected: string) => (text: string) => {
  const value = Number(text.replace(/^\$/, '').trim() || Number.NaN);
  if (Number.isFinite(value) && fits(value)) return value;
  throw new InvalidArgumentError(`It must be ${expected}.`);
};
export const dollars = numberWhere((usd) => usd >= 0, 'an amount such as 0.50');
export const wholeFrom = (least: number) =>
  numberWhere((value) => Number.isInteger(value) && value >= least, `a whole number from ${least}`);

export function addArgument(pair: string, args: Record<string, string> = {}): Record<string, string> {
  const split = pair.indexOf('=');
  if (split === 0) throw new InvalidArgumentError('It must be name=value.');
  return split < 0 ? { ...args, command: pair } : { ...args, [pair.slice(0, split)]: pair.slice(split + 1) };
}

interface RunOptions {
  arg?: Record<string, string>;
  attach?: string[];
  each?: string;
  workspace?: string;
  model?: string;
  maxTurns?: number;
  maxDepth?: number;
  concurrency?: number;
  budget?: number;
  maxTokens?: number;
  timeout?: number;
}

export function addRunCommand(program: Command): void {
  program
    .command('run')
    .description('run a skill, and wait for its result')
    .argument('<skill>', 'its name, or a path')
    .argument('[input]', 'what to do, in your own words; put -- before text that starts with a dash')
    .option('--arg <name=value>', 'a field of the skill; may be repeated', addArgument)
    .option('--attach <path>', 'a file or folder to hand it; may be repeated', (path, all: string[] = []) => [
      ...all,
      path,
    ])
    .option('--each <folder|table>', 'run it for each file of the folder, or each row of the table')
    .option('--workspace <dir>', 'the folder to work in; one that holds files is treated as an attachment')
    .option('--model <model@provider>', 'the model for this run')
    .option('--max-turns <n>', 'turns for each branch before it asks to go on (20)', wholeFrom(1))
    .option('--max-depth <n>', 'how deep branches may nest (3)', wholeFrom(0))
    .option('--concurrency <n>', 'model requests, and processes, at once', wholeFrom(1))
    .option('--budget <usd>', 'what it may spend before it asks to go on (2)', dollars)
    .option('--max-tokens <n>', 'tokens it may use before it asks to go on', wholeFrom(1))
    .option(
      '--timeout <seconds>',
      'stop it after this long',
      numberWhere((seconds) => seconds > 0, 'a number above 0'),
    )
    .action(
      action(async (session, skill: string, input: string | undefined, options: RunOptions) => {
        const { arg: args, attach: attachments, each, workspace, model, budget, timeout, ...counts } = options;
        const limits = { ...counts, budgetUsd: budget, timeoutSeconds: timeout };
        const request = { skill, input, args, attachments, workspace, model, limits };
        const started = each
          ? session.invoke('many.start', { ...request, each })
          : session.invoke('runs.start', request);
        return follow(session, await started);
      }),
    );
}

export function addRunsCommands(program: Command): void {
  const runs = program.command('runs').description('look at past runs, and steer them');

  runs
    .command('list')
    .description('list runs, newest first')
    .argument('[words...]', 'only those that mention these')
    .option('--limit <n>', 'at most this many', wholeFrom(1))
    .action(
      action(async ({ invoke }, words: string[], { limit }: { limit?: number }) => {
        const json = await invoke('runs.list', { query: words.join(' '), limit });
        const rows = json.map(({ id, status, createdAt, usage, title, summary }) => [
          id,
          status,
          new Date(createdAt).toLocaleString('sv').slice(0, 16),
          formatUsd(usage.costUsd),
          summary ? `${title}: ${summary}` : title,
        ]);
        return { json, text: table(rows, 'No runs.') };
      }),
    );

  const shown = (session: Session, id: string) => reportRun(session, id, { withBranches: true });

  runs.command('show <id>').description('show a run and its branches').action(action(shown));

  runs
    .command('resume <id>')
    .description('carry on with an interrupted or paused run')
    .action(
      action(async (session, id: string) => {
        await session.invoke('runs.resume', { id });
        return follow(session, id);
      }),
    );

  runs
    .command('pause <id>')
    .description('let the steps under way finish, and start no more')
    .action(
      action(async (session, id: string) => {
        await session.invoke('runs.pause', { id });
        return shown(session, id);
      }),
    );

  runs
    .command('cancel <id>')
    .description('stop a run, and every process that it started')
    .action(
      action(async (session, id: string) => {
        await session.invoke('runs.stop', { id });
        await (await session.runtime.runs()).settled(id);
        return shown(session, id);
      }),
    );

  runs
    .command('retry <id>')
    .description('try a failed or stopped run again, from its last finished step')
    .option('--from <branch>', 'the branch that failed, such as root.1')
    .option('--model <model@provider>', 'with another model')
    .action(
      action(async (session, id: string, { from, model }: { from?: string; model?: string }) =>
        follow(session, await session.invoke('runs.retry', { id, branch: from, model })),
      ),
    );

  runs
    .command('rerun <id>')
    .description('run it again as a new run')
    .option('--from <branch>', 'do only this branch again, and what depended on it')
    .action(
      action(async (session, id: string, { from }: { from?: string }) =>
        follow(session, await session.invoke('runs.rerun', { id, branch: from })),
      ),
    );

  runs
    .command('continue <id> <message>')
    .description('send a finished run a follow-up message')
    .action(
      action(async (session, id: string, text: string) => {
        await session.invoke('runs.followUp', { id, text });
        return follow(session, id);
      }),
    );

  runs
    .command('undo <id>')
    .description('take back what the run changed in your files')
    .action(
      action(async ({ invoke }, id: string) => {
        const status = await invoke('runs.undo', { id });
        return { json: { id, ...status }, text: describeChanges(status), failed: status.conflicts.length > 0 };
      }),
    );

  runs
    .command('export <id> <dir>')
    .description('write its results, transcript and files into a new or empty folder')
    .action(
      action(async ({ invoke }, id: string, folder: string) => {
        const path = await invoke('runs.export', { id, folder });
        return { json: { id, path }, text: `Exported to ${path}` };
      }),
    );
}
