import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { newId } from '../base/ids.ts';
import { ROOT } from '../engine/events.ts';
import { Cases } from '../library/cases/cases.ts';
import { ownCopy } from '../library/editing/index.ts';
import { isBuiltIn, shelfOf, unitOf } from '../library/editing/unit.ts';
import type { Skill } from '../library/types.ts';
import { evidenceFor, pastRuns } from '../runs/evidence.ts';
import { OPTIMIZER, OPTIMIZER_RUN, WITHHELD } from '../runs/improvement.ts';
import { planRun } from '../runs/preparation.ts';
import { failingCases } from '../runs/skill-tests/results.ts';
import { readRun } from '../store/run-rows.ts';
import { statIfThere } from '../workspace/paths.ts';
import { saveFile } from '../workspace/workspace.ts';
import type { Runtime } from './runtime.ts';

const latestFile = ({ store }: Runtime, skill: Skill) => join(shelfOf(store.home, skill), 'improvement');

/** Runs the optimizer on a stand-in of the skill, or of a new copy of a built-in one. */
export async function startImprovement(runtime: Runtime, original: Skill, request: { wish?: string; model?: string }) {
  const { history, library, preferences, store } = runtime;
  const runs = await runtime.runs();
  const { wish = '', model } = request;
  const planFor = (skill: Skill) =>
    planRun(
      runs.services,
      { skill: OPTIMIZER, model, args: { target_path: unitOf(skill), wish } },
      preferences.limits(),
    );

  // Planned first, so that no copy is left behind where there is no model to run.
  const plan = await planFor(original);
  const skill = isBuiltIn(original) ? await ownCopy(store.home, library, original) : original;
  const id = newId();
  const failing = await failingCases(new Cases(store.home, original));
  // The run can read its outputs folder, and nothing there is taken for an edit.
  await saveFile(join(history.folder(id).outputs, 'past-runs.md'), evidenceFor(history, original.id, failing));
  const chosen = skill === original ? plan : await planFor(skill);
  await runs.launch({ ...chosen, listed: { skill: OPTIMIZER_RUN, title: `Improve “${skill.title}”` } }, id);
  await saveFile(latestFile(runtime, skill), id);
  return { runId: id, skill: skill.id };
}

/** The skill's latest run of the optimizer, and why its edits were not offered, if they were not. */
export async function latestImprovement(runtime: Runtime, skill: Skill) {
  const { history, store } = runtime;
  const file = latestFile(runtime, skill);
  const id = (await statIfThere(file)) && (await readFile(file, 'utf8'));
  const run = id && readRun(store, id) ? history.detail(id) : undefined;
  const note =
    run?.changes?.accepted === false && run.status === 'completed'
      ? history.last(run.id, ROOT, 'branch.noted')?.text
      : undefined;
  return { run, withheld: note?.startsWith(WITHHELD) ? note : undefined, pastRuns: pastRuns(history, skill.id).length };
}
