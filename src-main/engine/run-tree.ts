import { Problem, toFailure } from '../base/problem.ts';
import { Changes } from '../base/waiting.ts';
import type { Json } from '../executor/types.ts';
import type { Skill } from '../library/types.ts';
import { describeFile } from '../workspace/workspace.ts';
import { runAgent } from './agent.ts';
import type { ApartPlan } from './apart.ts';
import { attachWithConsent } from './attach-consent.ts';
import { Branch } from './branch.ts';
import { Budget } from './budget.ts';
import { Connections } from './connections.ts';
import type { RunContext } from './context.ts';
import { type Ending, type EventOf, type Result, ROOT } from './events.ts';
import { runInstall } from './install-request.ts';
import type { Journal } from './journal.ts';
import { Outages } from './outages.ts';
import { Permissions } from './permissions.ts';
import { runProgram } from './programs.ts';
import { Preamble } from './preamble.ts';
import { Slots } from './slots.ts';

const MAX_BRANCHES = 50_000;
const DEFAULT_PROCESSES = 8;
const UNDECLARED_ARTIFACTS = 100;

export interface Task {
  input: string;
  args: Record<string, Json>;
  /** In place of the skill's. */
  title?: string;
  apart?: ApartPlan;
}

export function startEvent(journal: Journal, skill: Skill, task: Task, forkKey?: string): EventOf<'branch.started'> {
  const { id, title, kind } = skill;
  return { type: 'branch.started', skillPin: journal.pin(skill), skill: id, title, kind, ...task, forkKey };
}

/** The branches of one run: starts, stops and reopens them, and carries on from whatever the journal holds. */
export class RunTree {
  readonly context: RunContext;
  readonly budget: Budget;
  readonly connections = new Connections(this);
  readonly outages: Outages;
  readonly permissions: Permissions;
  readonly preamble: Preamble;
  readonly requestSlots: Slots;
  readonly processSlots: Slots;
  readonly editSlot = new Slots(1);
  /** Announced when the run is paused or continued, and when a branch comes to rest. */
  readonly changes = new Changes();
  /** Why this process let go of the run with work left. Nothing more is recorded, so that it can be resumed. */
  haltedBy: Error | undefined;
  readonly #branches = new Map<string, Branch>();
  readonly #drives = new Map<Branch, Promise<void>>();
  readonly #skills = new Map<string, Promise<Skill>>();
  #paused = false;

  constructor(context: RunContext) {
    this.context = context;
    for (const view of context.journal.views.values()) {
      this.#branches.set(view.id, new Branch(this, view, view.parent ? this.branch(view.parent) : undefined));
    }
    this.budget = new Budget(this);
    this.outages = new Outages(this);
    this.permissions = new Permissions(this);
    this.preamble = new Preamble(context);
    this.requestSlots = new Slots(context.limits.concurrency ?? Infinity);
    this.processSlots = new Slots(context.limits.concurrency ?? DEFAULT_PROCESSES);
    context.journal.onFailure = (error) => this.halt(error as Error);
  }

  get root(): Branch {
    return this.branch(ROOT);
  }

  get paused(): boolean {
    return this.#paused;
  }

  set paused(paused: boolean) {
    this.#paused = paused;
    this.changes.announce();
  }

  /** The branches now at work. */
  get active(): Branch[] {
    return [...this.#drives.keys()];
  }

  get idle(): boolean {
    return this.#drives.size === 0;
  }

  /** Rises whenever a branch is reopened, so that the run's questions are asked afresh. */
  get epoch(): number {
    return this.#branches.values().reduce((sum, { view }) => sum + view.attempt, 0);
  }

  /** Stops waiting for answers to the run's own questions. */
  releaseQuestions(): void {
    for (const asker of [this.budget, this.outages, this.permissions]) asker.release();
  }

  branch(id: string): Branch {
    const branch = this.#branches.get(id);
    if (!branch) throw new Problem('branch-not-found', `This run has no branch ${id}.`);
    return branch;
  }

  /** Sets every unfinished branch to work. */
  resume(): void {
    if (this.haltedBy) return;
    for (const branch of this.#branches.values()) if (branch.running) this.#drive(branch);
  }

  /** Fresh from disk. */
  async readSkill(ref: string, caller: Skill): Promise<Skill> {
    const skill = await this.context.skills.load(ref, { caller });
    if (!skill.personOnly || skill.path === caller.path) return skill;
    throw new Problem('person-only', `Only a person may start the skill ${skill.name}.`);
  }

  /** A skill is read from disk when a run first names it. */
  loadSkill(ref: string, caller: Skill): Promise<Skill> {
    const key = `${caller.path}\n${ref}`;
    let skill = this.#skills.get(key);
    if (!skill) {
      this.#skills.set(key, (skill = this.readSkill(ref, caller)));
      skill.catch(() => this.#skills.delete(key));
    }
    return skill;
  }

  fork(parent: Branch, key: string, skill: Skill, task: Task): Branch {
    parent.signal.throwIfAborted();
    const { journal, limits } = this.context;
    // A flow's prompt cannot fork, so it is no deeper than its flow.
    if (parent.depth >= limits.maxDepth && !('step' in skill.program)) {
      throw new Problem('too-deep', `Branches may nest only ${limits.maxDepth} deep. Do this work yourself.`);
    }
    if (this.#branches.size >= MAX_BRANCHES) {
      throw new Problem('too-many-branches', `A run may have only ${MAX_BRANCHES} branches.`);
    }
    const started = startEvent(journal, skill, task, key);
    const child = new Branch(this, journal.record(`${parent.id}.${parent.children.size}`, started), parent);
    this.#branches.set(child.id, child);
    this.#drive(child, task);
    return child;
  }

  /** Ends the branch and all below it. Resolves once they have come to rest. */
  async stop(branch: Branch, reason: Problem): Promise<void> {
    await this.#abort([branch, ...branch.descendants()], reason);
  }

  halt(reason: Error): void {
    this.haltedBy ??= reason;
    void this.#abort(this.active, reason);
    this.changes.announce();
  }

  /** Sets ended branches to work again, from their last finished step. */
  reopen(branches: Branch[]): void {
    for (const branch of branches) branch.reopen();
    for (const branch of branches) this.#drive(branch);
  }

  async #abort(branches: Branch[], reason: Error): Promise<void> {
    const drives = branches.flatMap((branch) => this.#drives.get(branch) ?? []);
    for (const branch of branches) if (branch.running) branch.abort(reason);
    await Promise.all(drives);
  }

  /** Only a branch that has just been forked comes with its task; the others read their history. */
  #drive(branch: Branch, task?: Task): void {
    const drive = this.#carryOut(branch, task)
      .catch((error: unknown) => this.halt(error as Error))
      .finally(() => {
        if (this.#drives.get(branch) === drive) this.#drives.delete(branch);
        this.changes.announce();
      });
    this.#drives.set(branch, drive);
  }

  async #recall(branch: Branch): Promise<Task> {
    await this.context.journal.committed();
    const events = this.context.journal.read(branch.id);
    branch.remember(events);
    branch.hasAsked = events.length > 1;
    return events[0] as Task;
  }

  async #carryOut(branch: Branch, forkedWith: Task | undefined): Promise<void> {
    const { inbox, journal } = this.context;
    const task = forkedWith ?? (await this.#recall(branch));
    let ending: Ending;
    try {
      if (branch.apart) await branch.apart.fill();
      const result = await this.#work(branch, task);
      ending = { status: 'completed', ...(await this.#withFiles(branch, result)) };
    } catch (error) {
      const failure = toFailure(branch.signal.aborted ? branch.signal.reason : error);
      if (failure.code === 'disk-full') this.halt(new Problem(failure.code, failure.message));
      if (this.haltedBy) return;
      const status = branch.signal.aborted && failure.code !== 'timeout' ? 'cancelled' : 'failed';
      ending = { status, failure, summary: failure.message, confidence: 0, artifacts: [] };
      // Nobody is left to use their results, so they must not go on spending.
      await this.#abort(
        [...branch.descendants()],
        new Problem('stopped', 'Stopped, because the step that began it ended.'),
      );
    }
    branch.end(ending);
    if (branch.hasAsked) {
      // The ending goes first: a branch that is resumed must never find its question withdrawn.
      const asked = { branch: branch.id, keys: `*#${branch.view.attempt}` };
      await journal.committed();
      await inbox.withdraw(journal.runId, asked);
    }
  }

  async #work(branch: Branch, task: Task): Promise<Result> {
    const { install, attachLater } = this.context;
    if (install) return runInstall(branch, install);
    if (attachLater && !branch.parent) await attachWithConsent(branch, attachLater);
    const { program } = branch.skill;
    if (program.kind === 'flow') return (await import('./flows/driver.ts')).runFlow(branch, program, task);
    return program.kind === 'agent' ? runAgent(branch, task) : runProgram(branch, task);
  }

  /** Models often forget to name their files. */
  async #withFiles(branch: Branch, result: Result): Promise<Result> {
    if (branch.view.apart && branch.apart) return branch.apart.bringBack(result);
    if (branch.parent || result.artifacts.length > 0 || !this.context.fileTools) return result;
    const files = await this.context.workspace.produced(UNDECLARED_ARTIFACTS);
    return { ...result, artifacts: await Promise.all(files.map(({ path }) => describeFile(path))) };
  }
}
