import type { Command } from 'commander';
import type { OutputOf } from '../api/types.ts';
import { toFailure } from '../base/problem.ts';
import { action, type Output, type Session, tell } from './action.ts';
import { attend, reportRun } from './follow.ts';
import { attendTests, describeReport } from './test-report.ts';

interface Options {
  check?: boolean;
  wish?: string;
  model?: string;
}

function report(json: OutputOf<'optimize.check'>): Output {
  const { errors, warnings } = json;
  const lines = Object.entries({ error: errors, warning: warnings }).flatMap(([level, findings]) =>
    findings.map(({ file, line, code, message }) => `${file}:${line}: ${level} ${code}: ${message}`),
  );
  return {
    json,
    text: lines.join('\n') || 'It keeps the six principles, and its steps fit together.',
    failed: errors.length > 0,
  };
}

async function improve(session: Session, ref: string, { wish, model }: Options): Promise<Output> {
  const { runId, skill } = await session.invoke('optimize.start', { ref, wish, model });
  tell(`Improving ${skill}`);
  const readTests = () => session.invoke('tests.tryProposal', { runId });
  let testing: Promise<void> | undefined;
  async function compare(): Promise<void> {
    if (!(await readTests())) return;
    tell('Running its tests, as it is and with the edits');
    const tests = await attendTests(readTests, () => session.invoke('tests.stop', { ref: skill, slot: 'proposal' }));
    if (tests) tell(`\n${describeReport(tests)}`);
  }
  // The edits are put to the person even where the tests cannot be run.
  const beforeRequest = () => (testing = compare().catch((error: unknown) => tell(toFailure(error).message)));
  await attend(session, runId, { beforeRequest });
  await testing;
  const { json, text } = await reportRun(session, runId);
  const { withheld } = await session.invoke('optimize.latest', { ref: skill });
  return {
    json: { ...json, target: skill, withheld, tests: await readTests() },
    text: withheld ? `${text}\n\n${withheld}` : text,
    failed: json.status !== 'completed' || withheld !== undefined,
  };
}

export function addOptimizeCommand(program: Command): void {
  program
    .command('optimize')
    .description('check a skill against the six principles, and have a model propose edits')
    .argument('<skill>', 'a path, or its name')
    .option('--check', 'only report the findings, which needs no model')
    .option('--wish <text>', 'what you would like it to do better')
    .option('--model <model@provider>', 'the model that proposes the edits')
    .action(
      action(async (session, ref: string, options: Options) =>
        options.check ? report(await session.invoke('optimize.check', { ref })) : improve(session, ref, options),
      ),
    );
}
