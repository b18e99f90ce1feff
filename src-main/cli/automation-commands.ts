import type { Command } from 'commander';
import { once } from 'node:events';
import type { InputOf, OutputOf } from '../api/types.ts';
import { Problem } from '../base/problem.ts';
import { formatUsd } from '../engine/usage.ts';
import type { Schedule, Trigger } from '../runs/automations/types.ts';
import { action, tell } from './action.ts';
import { table } from './format.ts';
import { addArgument, dollars, wholeFrom } from './run-commands.ts';

const DAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const DAY_GROUPS = new Map([
  ['day', [0, 1, 2, 3, 4, 5, 6]],
  ['weekday', [1, 2, 3, 4, 5]],
]);
const WHEN = 'such as 15m, 2h, day, weekday, mon,thu or 31st';

function scheduleOf(every: string, at: string): Schedule {
  const time = at.padStart(5, '0');
  const words = every.trim().toLowerCase();
  const [, number, unit] = /^(\d+) ?(m|h|st|nd|rd|th)$/.exec(words) ?? [];
  if (unit === 'm' || unit === 'h') return { every: 'interval', minutes: Number(number) * (unit === 'h' ? 60 : 1) };
  if (unit) return { every: 'month', day: Number(number), time };
  const dayOf = (word: string) => DAYS.findIndex((day) => word.length > 1 && day.startsWith(word));
  const days = DAY_GROUPS.get(words) ?? words.split(/[, ]+/).map(dayOf);
  if (days.includes(-1)) throw new Problem('usage', `--every must be ${WHEN}.`);
  return { every: 'week', days, time };
}

function describe(trigger: Trigger): string {
  if (trigger.type === 'folder') return `new files in ${trigger.folder}`;
  const { schedule } = trigger;
  if (schedule.every === 'interval') return `every ${schedule.minutes} minutes`;
  if (schedule.every === 'month') return `day ${schedule.day} of each month at ${schedule.time}`;
  return `${schedule.days.map((day) => DAYS[day]?.slice(0, 3)).join()} at ${schedule.time}`;
}

const moment = (time: number) => new Date(time).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });

function rowOf({ id, name, state, trigger, upcoming: [next], queued, trouble }: OutputOf<'automations.list'>[number]) {
  const notes = [describe(trigger), next && `next ${moment(next)}`, queued && `${queued} queued`, trouble?.message];
  return [id, state, name, notes.filter(Boolean).join('; ')];
}

interface AddOptions {
  every?: string;
  at: string;
  watch?: string;
  existing?: boolean;
  results: string;
  name?: string;
  arg?: Record<string, string>;
  attach?: string[];
  model?: string;
  budget?: number;
}

function addAddCommand(automations: Command): void {
  automations
    .command('add <skill> [input]')
    .description('run a skill on a schedule, or on each file that lands in a folder')
    .option('--every <when>', WHEN)
    .option('--at <time>', 'the time of day', '09:00')
    .option('--watch <dir>', 'the folder to watch')
    .option('--existing', 'also run the files that are in it already')
    .requiredOption('--results <dir>', 'where results go')
    .option('--name <name>', "its name, if not the skill's")
    .option('--arg <name=value>', 'a field of the skill; may be repeated', addArgument)
    .option('--attach <path>', 'a file or folder for every run; may be repeated', (path, all: string[] = []) => [
      ...all,
      path,
    ])
    .option('--model <model@provider>', 'the model for its runs')
    .option('--budget <usd>', 'what each run may spend before it asks to go on (1)', dollars)
    .action(
      action(async ({ invoke }, skill: string, input: string | undefined, options: AddOptions) => {
        const { every, at, watch, name, model } = options;
        if (!every === !watch) throw new Problem('usage', 'Give either --every or --watch.');
        const trigger = watch
          ? { type: 'folder', folder: watch }
          : { type: 'schedule', schedule: scheduleOf(every ?? '', at) };
        const id = await invoke('automations.save', {
          ...{ skill, input, name, model, args: options.arg, attachments: options.attach },
          ...{ budgetUsd: options.budget, resultsFolder: options.results, includeExisting: options.existing },
          trigger: trigger as InputOf<'automations.save'>['trigger'],
        });
        const added = (await invoke('automations.list', {})).filter((each) => each.id === id);
        return { json: added[0], text: table(added.map(rowOf), '') };
      }),
    );
}

function addSpendingCommand(program: Command): void {
  program
    .command('spending')
    .description('show what runs have spent, by day and skill')
    .option('--days <n>', 'how many days to show', wholeFrom(1), 30)
    .option('--cap <usd>', 'set what automations may spend in a day, or "off"', (text) =>
      text === 'off' ? text : dollars(text),
    )
    .action(
      action(async ({ invoke }, options: { days: number; cap?: number | 'off' }) => {
        if (options.cap !== undefined)
          await invoke('spending.setCap', { capUsd: options.cap === 'off' ? null : options.cap });
        const [days, cap] = [await invoke('spending.byDay', options), await invoke('spending.cap', {})];
        const rows = days.flatMap(({ day, skills }) =>
          skills.map(({ costUsd, title }) => [day, formatUsd(costUsd), title]),
        );
        const limit = cap.capUsd === null ? 'with no cap' : `of ${formatUsd(cap.capUsd)}`;
        const text = `${table(rows, 'Nothing was spent.')}\n\nAutomations today: ${formatUsd(cap.spentUsd)} ${limit}.`;
        return { json: { days, ...cap }, text };
      }),
    );
}

export function addAutomationCommands(program: Command): void {
  const automations = program.command('automations').description('run skills on a schedule, or when a file arrives');

  automations
    .command('list')
    .description('list them')
    .action(
      action(async ({ invoke }) => {
        const json = await invoke('automations.list', {});
        return { json, text: table(json.map(rowOf), 'No automations.') };
      }),
    );
  addAddCommand(automations);
  automations
    .command('history <id>')
    .description('show its latest runs, and the times that it missed or skipped')
    .action(
      action(async ({ invoke }, id: string) => {
        const json = await invoke('automations.history', { id });
        const rows = json.map((each) => [
          moment(each.dueAt),
          each.cause,
          each.state,
          each.runId ?? '',
          each.message ?? each.result ?? '',
        ]);
        return { json, text: table(rows, 'It has not run yet.') };
      }),
    );
  automations
    .command('run <id> [file]')
    .description('run it now')
    .action(
      action(async ({ invoke }, id: string, file: string | undefined) => {
        await invoke('automations.runNow', { id, file });
        return { json: { id }, text: 'Queued. It runs in the app, or in: skillbook automations serve' };
      }),
    );
  for (const verb of ['pause', 'resume', 'remove'] as const) {
    automations
      .command(`${verb} <id>`)
      .description(`${verb} it`)
      .action(
        action(async ({ invoke }, id: string) => {
          if (verb === 'remove') await invoke('automations.remove', { id });
          else await invoke('automations.setPaused', { id, paused: verb === 'pause' });
          return { json: { id }, text: 'Done.' };
        }),
      );
  }
  automations
    .command('serve')
    .description('keep automations going without the app, until Ctrl-C')
    .action(
      action(async ({ runtime }) => {
        (await runtime.serveAutomations()).on('news', ({ title, body }) => tell(`${title}. ${body}`));
        tell('Automations are on. Questions wait in: skillbook inbox list');
        // Listening for a signal does not keep a process alive.
        const alive = setInterval(() => {}, 2 ** 31 - 1);
        await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
        clearInterval(alive);
        return { json: { stopped: true }, text: '' };
      }),
    );
  addSpendingCommand(program);
}
