import { mkdir, realpath } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { newId } from '../base/ids.ts';
import { Problem } from '../base/problem.ts';
import { Cases, type ListedCase } from '../library/cases/cases.ts';
import type { Expectation } from '../library/cases/format.ts';
import { unitOf } from '../library/editing/unit.ts';
import { Versions } from '../library/editing/versions.ts';
import { ownerOf } from '../library/readiness/wants.ts';
import { skillToCheck } from '../library/review/index.ts';
import type { Skill } from '../library/types.ts';
import { fold } from '../library/values.ts';
import { OPTIMIZER_RUN } from '../runs/improvement.ts';
import { Batch } from '../runs/skill-tests/batch.ts';
import { draftCase, saveCase } from '../runs/skill-tests/from-run.ts';
import { fingerprintOf, type Report, reportOf, Slot, type SlotName } from '../runs/skill-tests/results.ts';
import type { Results, Side } from '../runs/skill-tests/types.ts';
import { cloneTree } from '../workspace/attachments.ts';
import type { Runtime } from './runtime.ts';

/** With none of its parts, the skill as it is now, on its usual model. */
export interface SideRequest {
  version?: string;
  path?: string;
  model?: string;
  /** The edited stand-in in the optimizer's workspace. */
  proposal?: string;
}

export interface TestRequest {
  sides: SideRequest[];
  /** Names or ids. Without them, all. */
  only?: string[];
  repeats?: number;
  budgetUsd?: number;
}

function choose(all: ListedCase[], only: string[] = []): ListedCase[] {
  if (all.length === 0) throw new Problem('no-cases', 'This skill has no tests yet. Save one of its runs as a test.');
  const fits = ({ id, name }: ListedCase, wanted: string) => id === wanted || fold(name) === fold(wanted);
  const unknown = only.find((wanted) => !all.some((each) => fits(each, wanted)));
  if (unknown) throw new Problem('case-not-found', `This skill has no test “${unknown}”.`);
  return only.length > 0 ? all.filter((each) => only.some((wanted) => fits(each, wanted))) : all;
}

/** Saves, runs and compares skills' test cases. */
export class SkillTests {
  readonly #runtime: Runtime;
  readonly #underWay = new Set<Promise<void>>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async casesOf(ref: string, cwd?: string): Promise<Cases> {
    const { store, library } = this.#runtime;
    return new Cases(store.home, await skillToCheck(ref, library, cwd));
  }

  async draft(runId: string) {
    const { name, attached, answers, expect } = await draftCase(this.#runtime.store, this.#runtime.history, runId);
    return { name, attached, answers, expect };
  }

  /** The case goes to the run's skill, unless `cases` names another, such as a copy of it. */
  async save(runId: string, edits: { name?: string; expect?: Expectation[] }, cases?: Cases) {
    const { store, history } = this.#runtime;
    const draft = await draftCase(store, history, runId);
    cases ??= await this.casesOf(draft.skill.kind === 'command' ? draft.skill.id : draft.skill.path);
    const { name = draft.name, expect = draft.expect } = edits;
    const id = await saveCase(history, runId, cases, { ...draft, name, expect });
    return { skill: cases.skill.id, id, file: join(cases.folder, id) };
  }

  /** `isStale` where the skill has changed since. */
  async results(cases: Cases, name: SlotName): Promise<(Report & { isStale: boolean }) | undefined> {
    const results = await new Slot(cases, name).read();
    if (!results) return undefined;
    const now = results.status !== 'running' && (await fingerprintOf(cases.skill));
    const isStale = results.sides.some(({ kind, fingerprint }) => now && kind === 'present' && fingerprint !== now);
    return { ...reportOf(results), isStale };
  }

  async start(cases: Cases, request: TestRequest): Promise<void> {
    if (await this.#begin(cases, new Slot(cases, 'latest'), request, newId())) return;
    throw new Problem('tests-busy', 'This skill’s tests are already running. Let them finish, or stop them.');
  }

  /** Compares the optimizer's edits with the skill, once for each proposal. Undefined where there is nothing to compare. */
  async tryProposal(runId: string, { again = false } = {}) {
    const { history, inbox } = this.#runtime;
    const target = history.setup(runId).attachments.find(({ name }) => name);
    const openSet = () => inbox.open(runId).find(({ changeSet }) => changeSet)?.changeSet;
    const setId = openSet();
    if (history.row(runId).skill !== OPTIMIZER_RUN || !target) return undefined;
    const cases = await this.casesOf(target.source);
    const slot = new Slot(cases, 'proposal');
    const id = `${runId} ${setId ?? history.detail(runId).changes?.setId}`;
    const isDue = setId && (again || (await slot.read())?.id !== id);
    if (isDue && (await cases.list()).length > 0) {
      const sides = [{}, { proposal: await history.workspace(runId).find(target.name) }];
      await this.#begin(cases, slot, { sides }, id, () => openSet() === setId);
    }
    const results = await this.results(cases, 'proposal');
    return results?.id === id ? results : undefined;
  }

  async stop(cases: Cases, name: SlotName): Promise<void> {
    const slot = new Slot(cases, name);
    await slot.askToStop();
    const runId = (await slot.read())?.current?.runId;
    if (runId) await (await this.#runtime.runs()).stop(runId);
  }

  async close(): Promise<void> {
    await Promise.all(this.#underWay);
  }

  async #layOut(present: Skill, request: SideRequest, folder: string): Promise<{ skill: Skill; side: Side }> {
    const { library, store } = this.#runtime;
    const { models } = (await this.#runtime.runs()).services;
    let side: Omit<Side, 'fingerprint'> = { kind: request.path ? 'path' : 'present', path: request.path };
    let path = request.path;
    await mkdir(folder, { recursive: true });
    if (request.version) {
      const versions = new Versions(store.home, present);
      path = await versions.layOut(request.version, await realpath(folder));
      side = { kind: 'version', at: (await versions.list()).find(({ id }) => id === request.version)?.at };
    } else if (request.proposal) {
      // A copy, so that nothing that the skill does can alter what is under review.
      path = join(await realpath(folder), basename(unitOf(present)));
      await cloneTree(request.proposal, path);
      side = { kind: 'proposal' };
    }
    const ref = path && present.kind === 'command' ? `${path}#${present.name}` : path;
    const skill = await library.load(ref ?? present.id, { cwd: process.cwd() });
    const model = request.model && (await models.resolve(request.model)).ref;
    const secrets = path ? await (await this.#runtime.readiness()).listSecrets() : [];
    const lacksSecrets = secrets.some(({ owner }) => owner === ownerOf(present));
    return { skill, side: { ...side, model, lacksSecrets, fingerprint: await fingerprintOf(skill) } };
  }

  /** Resolves once the tests are under way, or with false where others already are. */
  async #begin(cases: Cases, slot: Slot, request: TestRequest, id: string, isWanted?: () => boolean) {
    const { history, preferences } = this.#runtime;
    const [runs, limits] = [await this.#runtime.runs(), preferences.limits()];
    const { repeats = 1, budgetUsd = limits.budgetUsd } = request;
    const chosen = choose(await cases.list(), request.only);
    const release = await slot.take();
    if (!release) return false;
    try {
      await slot.clear();
      const laidOut = [];
      for (const [index, side] of request.sides.entries()) {
        laidOut.push(await this.#layOut(cases.skill, side, join(slot.scratch, String(index))));
      }
      const results: Results = {
        id,
        startedAt: Date.now(),
        status: 'running',
        sides: laidOut.map(({ side }) => side),
        planned: chosen.length * laidOut.length * repeats,
        trials: [],
        budgetUsd,
        spentUsd: 0,
        estimated: false,
      };
      await slot.write(results);
      const skills = laidOut.map(({ skill }) => skill);
      const done = new Batch({ runs, history, cases, chosen, skills, repeats, limits, slot, results, isWanted })
        .run()
        // Results that could not be written are shown as stopped.
        .catch(console.error)
        .finally(() => {
          release();
          this.#underWay.delete(done);
        });
      this.#underWay.add(done);
      return true;
    } catch (error) {
      release();
      throw error;
    }
  }
}
