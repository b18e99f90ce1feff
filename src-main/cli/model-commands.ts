import type { Command } from 'commander';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Invoke, OutputOf } from '../api/invoke.ts';
import { action, type Output, tell } from './action.ts';
import { table } from './format.ts';

const PROGRESS_INTERVAL_MS = 500;

type Listed = OutputOf<'embedded.list'>[number];

const sizeOf = ({ bytes: { total } }: Listed) =>
  total < 1e9 ? `${Math.ceil(total / 1e6)} MB` : `${(total / 1e9).toFixed(1)} GB`;

export const aboutModel = (model: Listed): string =>
  [
    sizeOf(model),
    model.path ?? model.licence,
    model.recommended && 'recommended for this computer',
    !model.fitsMemory && 'too large for its memory',
  ]
    .filter(Boolean)
    .join(', ');

/** Without an id, the recommended model. Resolves with the id. */
export async function downloadWithProgress(invoke: Invoke, makeDefault: boolean, wanted?: string): Promise<string> {
  const find = async () =>
    (await invoke('embedded.list', {})).find((model) => (wanted ? model.id === wanted : model.recommended));
  const id = wanted ?? ((await find())?.id as string);
  const finished = invoke('embedded.download', { id, makeDefault }).then(() => true);
  let told: string | undefined;
  while (!(await Promise.race([finished, sleep(PROGRESS_INTERVAL_MS, false, { ref: false })]))) {
    const model = await find();
    if (!model) continue;
    // In steps of a twentieth, so that a log is not flooded.
    const percent = Math.floor((model.bytes.received / model.bytes.total) * 20) * 5;
    const line =
      model.state === 'ready' ? 'Loading the model…' : `Downloading ${model.name} (${sizeOf(model)}): ${percent}%`;
    if (line !== told) tell((told = line));
  }
  return id;
}

async function ready(invoke: Invoke, id: string): Promise<Output> {
  const model = `${id}@embedded`;
  const isDefault = (await invoke('models.overview', {})).defaultModel === model;
  const text = isDefault ? `Ready. Skills now run on ${model}.` : `Ready. Use it with --model ${model}.`;
  return { json: { id, model, default: isDefault }, text };
}

export function addModelCommands(program: Command): void {
  const model = program.command('model').description('manage the models that run on this computer');
  model
    .command('list')
    .description('show the models on offer, and those that are here')
    .action(
      action(async ({ invoke }) => {
        const models = await invoke('embedded.list', {});
        return {
          json: models,
          text: table(
            models.map((each) => [each.id, each.state, aboutModel(each)]),
            '',
          ),
        };
      }),
    );
  model
    .command('download')
    .description('download a model, or carry on with its download')
    .argument('[id]', 'one of the list; without it, the one that suits this computer')
    .option('--default', 'make it the default, even if there is one')
    .action(
      action(async ({ invoke }, id: string | undefined, options: { default?: boolean }) =>
        ready(invoke, await downloadWithProgress(invoke, options.default === true, id)),
      ),
    );
  model
    .command('add')
    .description('use a GGUF file of your own, where it lies')
    .argument('<file>')
    .option('--default', 'make it the default, even if there is one')
    .action(
      action(async ({ invoke }, path: string, options: { default?: boolean }) =>
        ready(invoke, await invoke('embedded.add', { path, makeDefault: options.default === true })),
      ),
    );
  model
    .command('remove')
    .description('delete a download, or forget a file of your own')
    .argument('<id>')
    .action(
      action(async ({ invoke }, id: string) => {
        await invoke('embedded.remove', { id });
        return { json: { removed: id }, text: `Removed ${id}.` };
      }),
    );
}
