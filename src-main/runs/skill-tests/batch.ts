import { dirname } from 'node:path';
import { resourcePath } from '../../base/locations.ts';
import { errorCode, Problem, toFailure } from '../../base/problem.ts';
import type { Limits } from '../../engine/context.ts';
import type { Cases, ListedCase } from '../../library/cases/cases.ts';
import { unitOf } from '../../library/editing/unit.ts';
import { isReallyInside, statOf } from '../../library/paths.ts';
import type { Skill } from '../../library/types.ts';
import { TEST_RUN } from '../../store/run-rows.ts';
import type { History } from '../history.ts';
import { type Plan, planFor, planRun } from '../preparation.ts';
import type { Runs } from '../runs.ts';
import type { RunDetail } from '../types.ts';
import { Output } from './checks.ts';
import type { Slot } from './results.ts';
import type { Outcome, Results, Side, TestSetup, Trial } from './types.ts';

const TIMEOUT_SECONDS = 30 * 60;
/** The key or the model is at fault, so the other cases would fare no better. */
const HALTS = ['test-halted', 'no-model', 'bad-key', 'unknown-model', 'disk-full'];

const NO_SECRETS = 'This version is not given the skill’s keys and passwords, which may be why it failed.';

export interface Job {
  runs: Runs;
  history: History;
  cases: Cases;
  chosen: ListedCase[];
  /** One for each side. */
  skills: Skill[];
  repeats: number;
  limits: Limits;
  slot: Slot;
  results: Results;
  /** False once nobody needs the results. */
  isWanted?: () => boolean;
}

const stopped = () => new Problem('test-stopped', 'It was stopped.');

/** Runs cases one at a time, so that each may use what is left of the budget, and times can be compared. */
export class Batch {
  readonly #job: Job;

  constructor(job: Job) {
    this.#job = job;
  }

  async run(): Promise<void> {
    const { chosen, skills, repeats, results, slot } = this.#job;
    try {
      // The sides take turns, so that stopping early leaves them level.
      for (let round = 0; round < repeats; round++) {
        for (const listed of chosen) for (const side of skills.keys()) await this.#try(listed, side);
      }
      results.status = 'finished';
    } catch (error) {
      results.status = 'stopped';
      if (errorCode(error) !== 'test-stopped') results.note = toFailure(error).message;
    }
    results.current = undefined;
    await slot.write(results);
  }

  async #try(listed: ListedCase, side: number): Promise<void> {
    const { id, name, stamp } = listed;
    const trial: Trial = { case: id, name, stamp, side, status: 'undecided', reasons: [], costUsd: 0, durationMs: 0 };
    const { trials, sides } = this.#job.results;
    const { kind, model, lacksSecrets } = sides[side] as Side;
    const { path, packageRoot } = this.#job.cases.skill;
    try {
      const { plan, answers } = await this.#plan(listed, side);
      const borrows = kind === 'present' ? undefined : { copy: unitOf(plan.skill), from: { path, packageRoot } };
      const run = await this.#carryOut(plan, { answers, borrows, oneModel: model ? true : undefined }, name);
      Object.assign(trial, { runId: run.id, costUsd: run.usage.costUsd });
      trial.durationMs = (run.endedAt ?? run.createdAt) - run.createdAt;
      const { status, reasons } = await this.#assess(listed, run);
      const isUnfair = status === 'failed' && lacksSecrets;
      trials.push(isUnfair ? { ...trial, reasons: [NO_SECRETS, ...reasons] } : { ...trial, status, reasons });
    } catch (error) {
      const { code, message } = toFailure(error);
      const endsAll = code === 'test-stopped' || HALTS.includes(code);
      if (endsAll && !trial.runId) throw error;
      trials.push({ ...trial, status: endsAll ? 'undecided' : 'failed', reasons: [message] });
      if (endsAll) throw error;
    }
  }

  async #plan(listed: ListedCase, side: number) {
    const { runs, cases, skills, results, limits } = this.#job;
    const { test, file, problem = '' } = listed;
    if (!test) throw new Problem('bad-case', problem);
    const request = {
      input: test.input ?? '',
      args: test.fields ?? {},
      attachments: test.attach,
      cwd: dirname(file),
      model: results.sides[side]?.model,
    };
    const plan = await planFor(runs.services, skills[side] as Skill, request, limits);
    // A case may come with a stranger's skill.
    const reach = cases.reachOf(listed);
    for (const { source } of plan.setup.attachments) {
      if (!statOf(source)) throw new Problem('bad-case', `The test’s file ${source} is not there.`);
      if (!isReallyInside(source, reach)) throw new Problem('bad-case', `Put ${source} in ${reach} to test with it.`);
    }
    return { plan, answers: test.answers };
  }

  async #carryOut({ skill, task, setup }: Plan, test: TestSetup, name: string): Promise<RunDetail> {
    const { runs, history, cases, results, slot, isWanted } = this.#job;
    if (slot.mustStop || isWanted?.() === false) throw stopped();
    const budgetUsd = Math.max(0, results.budgetUsd - results.spentUsd);
    const runId = await runs.launch({
      skill,
      task,
      setup: { ...setup, test, limits: { ...setup.limits, budgetUsd, timeoutSeconds: TIMEOUT_SECONDS } },
      listed: { skill: TEST_RUN + cases.skill.id, title: `Test of “${cases.skill.title}”` },
    });
    results.current = { name, runId };
    await slot.write(results);
    // Whoever asked just now did not know of this run.
    if (slot.mustStop) await runs.stop(runId);
    await runs.released(runId);
    const run = history.detail(runId);
    results.spentUsd += run.usage.costUsd;
    results.estimated ||= run.usage.estimated;
    return run;
  }

  /** Undefined where it came to a result. Throws where the other cases should not be run either. */
  #trouble({ status, failure, branches }: RunDetail): Outcome | undefined {
    // A step in the background may have been ended after the result was in.
    const cause = failure ?? branches.find((branch) => branch.failure?.code.startsWith('test-'))?.failure;
    if (cause && HALTS.includes(cause.code)) throw new Problem(cause.code, cause.message);
    if (cause && (status === 'failed' || cause.code.startsWith('test-'))) {
      return { status: cause.code === 'test-undecided' ? 'undecided' : 'failed', reasons: [cause.message] };
    }
    if (status !== 'completed') throw stopped();
    return undefined;
  }

  async #assess({ test, name }: ListedCase, run: RunDetail): Promise<Outcome> {
    const trouble = this.#trouble(run);
    if (trouble) return trouble;
    const output = new Output(run, this.#job.history.workspace(run.id));
    const { expect = [] } = test ?? {};
    const reasons = new Set<string>();
    for (const each of expect) await output.check(each).catch((error) => reasons.add(toFailure(error).message));
    if (reasons.size > 0) return { status: 'failed', reasons: [...reasons] };
    // Judging costs money, so it comes last.
    for (const { rubric, file } of expect) {
      const outcome = rubric ? await this.#judge(rubric, await output.material(file), name) : undefined;
      if (outcome) return outcome;
    }
    return { status: 'passed', reasons: [] };
  }

  /** Undefined where the rubric is met. One model judges both sides. */
  async #judge(rubric: string, material: string, name: string): Promise<Outcome | undefined> {
    const { runs, results, limits } = this.#job;
    const { models } = runs.services;
    const { ref: model } = await models.resolve().catch(() => models.resolve(results.sides[0]?.model));
    const request = { skill: resourcePath('authoring', 'judge'), args: { rubric, material }, model };
    const run = await this.#carryOut(await planRun(runs.services, request, limits), { answers: [] }, name);
    const trouble = this.#trouble(run);
    const [, verdict, reason] = (!trouble && /^\W*(pass|fail)(?:ed)?\W*: (.*)/is.exec(run.summary)) || [];
    if (!verdict) return { status: 'undecided', reasons: ['The judge gave no verdict.', ...(trouble?.reasons ?? [])] };
    if (verdict.toLowerCase() === 'pass') return undefined;
    return { status: 'failed', reasons: [`It does not meet “${rubric}”. ${reason}`] };
  }
}
