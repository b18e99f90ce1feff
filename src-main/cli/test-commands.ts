import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { Problem } from '../base/problem.ts';
import { action, type Output, type Session } from './action.ts';
import { table } from './format.ts';
import { dollars, wholeFrom } from './run-commands.ts';
import { attendTests, describeReport } from './test-report.ts';

interface Options {
  save?: string;
  name?: string;
  list?: boolean;
  last?: boolean;
  case?: string[];
  against?: string;
  model?: string[];
  repeat?: number;
  budget?: number;
}

const collect = (value: string, all: string[] = []) => [...all, value];

function addModel(model: string, all: string[] = []): string[] {
  if (all.length === 2) throw new InvalidArgumentError('Two models at most can be compared.');
  return collect(model, all);
}

async function versionsOf({ runtime }: Session, ref: string) {
  const { editorOf } = await import('../api/commands/editor.ts');
  return (await editorOf(runtime, existsSync(ref) && /[\\/.]/.test(ref) ? resolve(ref) : ref)).versions.list();
}

async function list(session: Session, ref: string): Promise<Output> {
  const [cases, versions] = [await session.invoke('tests.list', { ref }), await versionsOf(session, ref)];
  const lines = cases.map(({ name, file, problem }) => `${name}\n    ${problem ?? file}`);
  const kept = table(
    versions.map(({ id, at }) => [id, new Date(at).toLocaleString()]),
    'None.',
  );
  return { json: { cases, versions }, text: `${lines.join('\n') || 'No tests yet.'}\n\nEarlier versions:\n${kept}` };
}

async function otherVersion(session: Session, ref: string, against: string) {
  const versions = await versionsOf(session, ref);
  const version = against === 'previous' ? versions[0] : versions.find(({ id }) => id === against);
  if (version) return { version: version.id };
  if (existsSync(against)) return { path: resolve(against) };
  throw new Problem('version-not-found', `“${against}” is no path, and no version that --list shows.`);
}

async function run(session: Session, ref: string, options: Options): Promise<Output> {
  const { invoke } = session;
  const { against, model: [first, second] = [] } = options;
  const other = against ? await otherVersion(session, ref, against) : undefined;
  const sides = [{ ...other, model: first }, ...(other || second ? [{ model: second ?? first }] : [])];
  const request = { ref, sides, only: options.case, repeats: options.repeat, budgetUsd: options.budget };
  if (!options.last) await invoke('tests.start', request);
  const read = () => invoke('tests.results', { ref });
  const report = await (options.last ? read() : attendTests(read, () => invoke('tests.stop', { ref })));
  if (!report) throw new Problem('no-results', 'This skill’s tests have not been run yet.');
  // That the other version fails is no fault of this one.
  const own = report.sides.filter(({ kind }) => kind === 'present');
  const failed = report.status !== 'finished' || own.some(({ passed, total }) => passed < total);
  return { json: report, text: describeReport(report), failed };
}

export function addTestCommand(program: Command): void {
  program
    .command('test')
    .description('run a skill’s test cases, or compare two versions or two models on them')
    .argument('<skill>', 'a path, or its name')
    .option('--save <run>', 'save that run as a case, and run nothing')
    .option('--name <name>', 'what to call the saved case')
    .option('--list', 'list its cases and earlier versions')
    .option('--last', 'show the last results')
    .option('--case <name>', 'only this case; may be repeated', collect)
    .option('--against <version|path>', 'compare with "previous", an earlier version’s id, or a path')
    .option('--model <model@provider>', 'the model to test with; give two to compare them', addModel)
    .option('--repeat <n>', 'run each case this often (1)', wholeFrom(1))
    .option('--budget <usd>', 'what all of it may spend (2)', dollars)
    .action(
      action(async (session, ref: string, options: Options) => {
        if (options.list) return list(session, ref);
        if (!options.save) return run(session, ref, options);
        const saved = await session.invoke('tests.save', { ref, runId: options.save, name: options.name });
        return { json: saved, text: `Saved. Edit what it expects in ${saved.file}` };
      }),
    );
}
