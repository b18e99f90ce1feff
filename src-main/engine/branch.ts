import { Changes } from '../base/waiting.ts';
import type { Answer, Question } from '../inbox/types.ts';
import type { PromptStep, Skill } from '../library/types.ts';
import { Apart } from './apart.ts';
import type { BranchView } from './branch-view.ts';
import type { RunContext } from './context.ts';
import type { Ending, EventOf, RunEvent, StepType } from './events.ts';
import type { RunTree } from './run-tree.ts';

/** One skill at work in a run, and the steps by which it survives a crash. */
export class Branch {
  readonly tree: RunTree;
  readonly view: BranchView;
  readonly parent: Branch | undefined;
  readonly depth: number;
  /** Where it, or a branch above it, has a workspace of its own. */
  readonly apart: Apart | undefined;
  /** By the step that forked them, in call order. */
  readonly children = new Map<string, Branch>();
  /** Announced when it ends. */
  readonly changes = new Changes();
  /** Skills whose instructions it has loaded, besides its own. */
  readonly loadedSkills = new Map<string, Skill>();
  /** Whether it may have a request open in the inbox. */
  hasAsked = false;
  /** How often its program ran to an end before the branch was last reopened. */
  failedJobs = 0;
  #controller = new AbortController();
  #history = new Map<string, RunEvent[]>();
  #ending: Ending | undefined;

  constructor(tree: RunTree, view: BranchView, parent: Branch | undefined) {
    this.tree = tree;
    this.view = view;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    this.apart = parent && view.apart ? new Apart(parent.context, view.id, view.apart) : parent?.apart;
    parent?.children.set(view.forkKey as string, this);
  }

  get id(): string {
    return this.view.id;
  }

  get context(): RunContext {
    return this.apart?.context ?? this.tree.context;
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get running(): boolean {
    return this.view.status === 'running';
  }

  /** As it was when the branch began, whatever has happened to its file since. */
  get skill(): Skill {
    return this.context.journal.pinned<Skill>(this.view.skillPin);
  }

  /** Present where it is one prompt of a flow. */
  get promptStep(): PromptStep | undefined {
    const { program } = this.skill;
    return program.kind === 'agent' ? program.step : undefined;
  }

  get ending(): Ending {
    return (this.#ending ??= this.context.journal.last(this.id, 'branch.ended') as Ending);
  }

  /** The folders that its file tools may read: those of its skills, and of its ancestors', who may name files there. */
  get skillFolders(): string[] {
    const own = [this.skill, ...this.loadedSkills.values()].flatMap(
      ({ folder, packageRoot, collectionRoot, linkedPackages = [] }) =>
        packageRoot ? [folder, packageRoot, collectionRoot ?? packageRoot, ...linkedPackages] : [],
    );
    return [...new Set([...own, ...(this.parent?.skillFolders ?? [])])];
  }

  *descendants(): Generator<Branch> {
    for (const child of this.children.values()) {
      yield child;
      yield* child.descendants();
    }
  }

  record<Event extends RunEvent>(event: Event): Event {
    this.context.journal.record(this.id, event);
    return event;
  }

  /** Loads what earlier attempts did, so that their steps are replayed and not done again. */
  remember(events: RunEvent[]): void {
    const reopenedAt = events.findLastIndex(({ type }) => type === 'branch.reopened');
    this.failedJobs = events.filter(({ type }, index) => type === 'job.finished' && index < reopenedAt).length;
    this.#history = Map.groupBy(events, (event) => `${event.type} ${'key' in event ? event.key : ''}`);
  }

  remembered<Type extends StepType>(type: Type, key: string): EventOf<Type>[] {
    return (this.#history.get(`${type} ${key}`) ?? []) as EventOf<Type>[];
  }

  /** Does the work and records its outcome, unless an outcome is on record already. */
  async step<Type extends StepType>(
    type: Type,
    key: string,
    work: () => Promise<Omit<EventOf<Type>, 'type' | 'key'>>,
  ): Promise<EventOf<Type>> {
    const [recorded] = this.remembered(type, key);
    if (recorded) return recorded;
    await this.unpaused();
    return this.record({ type, key, ...(await work()) } as EventOf<Type>);
  }

  /** Comes before any new work. */
  async unpaused(): Promise<void> {
    while (this.tree.paused) await this.tree.changes.next(this.signal);
    this.signal.throwIfAborted();
  }

  /** Asks a person and waits. A resumed branch finds the same request; a reopened one asks afresh. */
  async ask(key: string, question: Question): Promise<Answer> {
    const { inbox, journal } = this.context;
    this.hasAsked = true;
    await journal.committed();
    const place = { runId: journal.runId, branch: this.id, key: `${key}#${this.view.attempt}` };
    return inbox.ask(place, question, this.signal);
  }

  abort(reason: Error): void {
    this.#controller.abort(reason);
  }

  end(ending: Ending): void {
    this.record({ type: 'branch.ended', ...ending });
    this.#ending = ending;
    this.#history = new Map();
    this.changes.announce();
  }

  reopen(): void {
    this.#controller = new AbortController();
    this.loadedSkills.clear();
    this.record({ type: 'branch.reopened' });
  }
}
