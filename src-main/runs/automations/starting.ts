import { access, constants, stat } from 'node:fs/promises';
import { Problem } from '../../base/problem.ts';
import { allowanceOf, ROOT } from '../../engine/events.ts';
import type { Services } from '../../engine/context.ts';
import { formatUsd } from '../../engine/usage.ts';
import type { Inbox } from '../../inbox/inbox.ts';
import { readRun } from '../../store/run-rows.ts';
import type { Store } from '../../store/store.ts';
import type { History } from '../history.ts';
import type { SavedPreferences } from '../preferences.ts';
import type { Plan } from '../preparation.ts';
import type { Runs } from '../runs.ts';
import { runningFirings } from './rows.ts';
import { automatedToday, dailyCap } from './spending.ts';
import type { Definition, Trouble } from './types.ts';

/** What automations need of the runtime. */
export interface Host {
  store: Store;
  history: History;
  inbox: Inbox;
  preferences: SavedPreferences;
  runs(): Promise<Runs>;
  runsLoaded: { promise: Promise<Runs> };
}

export async function checkFolder(folder: string, use: 'watch' | 'results'): Promise<void> {
  const what = use === 'watch' ? 'The folder to watch' : 'The folder for results';
  if (!(await stat(folder).catch(() => undefined))?.isDirectory()) {
    throw new Problem('no-folder', `${what}, ${folder}, is not there. Bring it back, or choose another.`);
  }
  await access(folder, use === 'watch' ? constants.R_OK : constants.W_OK).catch(() => {
    throw new Problem('no-folder', `${what}, ${folder}, is closed to Skillbook. Choose another.`);
  });
}

/** A new file goes into the skill's first file field that was left blank, or else is attached. */
export async function planOf(host: Host, saved: Definition, file: string | null): Promise<Plan> {
  const [{ services }, { planRun }] = await Promise.all([host.runs(), import('../preparation.ts')]);
  const { skill, input, model, budgetUsd } = saved;
  const { inputs } = await services.skills.load(skill);
  const field = inputs.find(({ name, type }) => type === 'file' && !saved.args[name]);
  const args = file && field ? { ...saved.args, [field.name]: file } : saved.args;
  const attachments = file && !field ? [file, ...saved.attachments] : saved.attachments;
  await checkFolder(saved.resultsFolder, 'results');
  return planRun(
    services,
    { skill, input, args, attachments, model, limits: { budgetUsd } },
    host.preferences.limits(),
  );
}

async function usesPaidModel({ models }: Services, { skill, setup }: Plan): Promise<boolean> {
  const ref = skill.model ?? setup.model;
  if (!ref || (skill.kind !== 'agent' && skill.kind !== 'flow')) return false;
  const price = await models.resolve(ref).then(
    (model) => model.price(0),
    () => undefined,
  );
  return !price || price.input + price.output > 0;
}

/** What the runs under way may still spend without asking. */
function promised({ store, history, inbox }: Host): number {
  let total = 0;
  for (const { runId } of runningFirings(store)) {
    if (!runId || readRun(store, runId)?.status !== 'running') continue;
    if (inbox.open(runId).some(({ kind }) => kind === 'changes')) continue;
    const { budgetUsd } = allowanceOf(history.setup(runId).limits, history.last(runId, ROOT, 'limit.raised'));
    total += Math.max(0, budgetUsd - history.summary(runId).usage.costUsd);
  }
  return total;
}

/**
 * Fits a run's budget under the daily cap, or says why it must wait. A run that costs money starts only
 * if its whole budget fits, so that the cap never leaves one half done.
 */
export async function fitUnderCap(host: Host, plan: Plan): Promise<Trouble | undefined> {
  const isPaid = await usesPaidModel((await host.runs()).services, plan);
  const cap = dailyCap(host.store).get();
  if (cap === null) return undefined;
  const { limits } = plan.setup;
  // In this order, money that is spent between the two readings counts twice rather than not at all.
  const reserved = promised(host);
  const spent = automatedToday(host.store);
  const wanted = Math.min(limits.budgetUsd, cap);
  const room = Math.max(0, cap - spent - reserved);
  if (!isPaid || (cap > 0 && wanted <= room + 1e-9)) {
    limits.budgetUsd = Math.min(wanted, room);
    limits.budgetNote = `Going on may take automations past their daily cap of ${formatUsd(cap)}.`;
    return undefined;
  }
  if (cap > 0 && wanted <= cap - spent) {
    return { code: 'turn', message: 'It starts when another automation has finished, to stay under the daily cap.' };
  }
  const why = `A run may spend ${formatUsd(limits.budgetUsd)}, which could pass today’s cap of ${formatUsd(cap)}.`;
  return { code: 'cap', message: `${why} It carries on tomorrow, or when you raise the cap.` };
}
