import type { Command } from 'commander';
import { action, type Output, type Session } from './action.ts';
import { follow } from './follow.ts';

async function convert(session: Session, source: string, { model }: { model?: string }): Promise<Output> {
  const { invoke, runtime } = session;
  const isRun = runtime.history.ids().includes(source);
  const id = await invoke('convert.start', { [isRun ? 'run' : 'skill']: source, model });
  const run = await follow(session, id);
  if (run.failed) return run;
  const { path, ...flow } = await invoke('flows.open', await invoke('convert.keep', { id }));
  return {
    json: { ...(run.json as object), flow: flow.id, path },
    text: `Added the flow ${flow.id} (${path})\nOpen it in Studio, or run it with: skillbook run ${flow.id}`,
  };
}

export function addConvertCommand(program: Command): void {
  program
    .command('convert')
    .description('turn a skill written in prose, or a run that went well, into a flow')
    .argument('<skill|run>', "a skill's name or path, or a run's id")
    .option('--model <model@provider>', 'the model that draws it')
    .action(action(convert));
}
