import { join } from 'node:path';
import { type Failure, Problem } from '../base/problem.ts';
import type { BranchView } from '../engine/branch-view.ts';
import { allowanceOf, type Ending, type EventOf, type JournalEvent, ROOT, type RunEvent } from '../engine/events.ts';
import { NO_USAGE, type Usage } from '../engine/usage.ts';
import type { Inbox } from '../inbox/inbox.ts';
import { readBranchViews, readEvents, readEventsOf, readLastEvent } from '../store/journal.ts';
import { readOrders, readRun, readRunIds, readRuns, type RunFilter, type RunRow } from '../store/run-rows.ts';
import type { Store } from '../store/store.ts';
import type { Artifact, Workspace } from '../workspace/workspace.ts';
import { RunFolder } from './run-folder.ts';
import type { Origin, RunDetail, RunSetup, RunStatus, RunSummary } from './types.ts';

const within = (root: string, artifacts: Artifact[]) =>
  artifacts.map((artifact) => ({ ...artifact, path: join(root, artifact.path) }));

/** Runs as they are on record, whichever process owns them. */
export class History {
  /** Why this process had to let go of a run. A full disk could not record that itself. */
  readonly interruptions = new Map<string, Failure>();
  readonly #store: Store;
  readonly #inbox: Inbox;

  constructor(store: Store, inbox: Inbox) {
    this.#store = store;
    this.#inbox = inbox;
  }

  list(filter: RunFilter = {}): RunSummary[] {
    return readRuns(this.#store, filter).map((row) => this.#summarize(row));
  }

  ids(): string[] {
    return readRunIds(this.#store);
  }

  summary(id: string): RunSummary {
    return this.#summarize(this.row(id));
  }

  detail(id: string, afterSeq = 0): RunDetail {
    const summary = this.summary(id);
    const setup = this.setup(id);
    const branches = readBranchViews<BranchView>(this.#store, id, afterSeq);
    const job = this.last(id, ROOT, 'job.finished');
    const decided = this.last(id, ROOT, 'changes.decided');
    const workspace = this.workspace(id).root;
    const endings = this.eventsOf(id, ROOT, ['branch.ended', 'branch.reopened']);
    const earlier = endings.findLast((event) => event.type === 'branch.ended' && event.status === 'completed');
    return {
      ...summary,
      earlier:
        earlier?.type === 'branch.ended' && earlier !== endings.at(-1)
          ? { summary: earlier.summary, artifacts: within(workspace, earlier.artifacts) }
          : undefined,
      changes: decided && {
        setId: decided.setId,
        counts: decided.counts,
        accepted: decided.accepted,
        except: decided.except,
      },
      seq: branches.reduce((seq, view) => Math.max(seq, view.seq), afterSeq),
      branches,
      requests: this.#inbox.open(id),
      workspace,
      attachments: [...setup.attachments, ...(setup.added ?? [])].map(({ name, source }) => name || source),
      model: setup.model,
      limits: { ...setup.limits, ...allowanceOf(setup.limits, this.last(id, ROOT, 'limit.raised')) },
      rerunOf: setup.rerunOf,
      job: job && {
        status: job.status,
        exitCode: job.exitCode,
        stdout: job.stdout,
        stderr: job.stderr,
        durationMs: job.durationMs,
      },
    };
  }

  /** The root comes first. */
  branches(id: string): BranchView[] {
    return readBranchViews<BranchView>(this.#store, this.row(id).id);
  }

  branch(id: string, branch: string): BranchView {
    const view = this.branches(id).find((each) => each.id === branch);
    if (!view) throw new Problem('branch-not-found', `This run has no branch ${branch}.`);
    return view;
  }

  events(id: string, branch: string, afterSeq?: number, limit?: number): JournalEvent[] {
    return readEvents<RunEvent>(this.#store, id, branch, afterSeq, limit);
  }

  eventsOf<Type extends RunEvent['type']>(id: string, branch: string, types: Type[]) {
    return readEventsOf<EventOf<Type>>(this.#store, id, branch, types);
  }

  last<Type extends RunEvent['type']>(id: string, branch: string, type: Type): EventOf<Type> | undefined {
    return readLastEvent<EventOf<Type>>(this.#store, id, branch, type);
  }

  row(id: string): RunRow {
    const row = readRun(this.#store, id);
    if (!row) throw new Problem('run-not-found', `There is no run with the id ${id}.`);
    return row;
  }

  setup(id: string): RunSetup {
    return JSON.parse(this.row(id).setup) as RunSetup;
  }

  folder(id: string): RunFolder {
    return new RunFolder(this.#store.home, id);
  }

  workspace(id: string): Workspace {
    return this.folder(id).workspace(this.setup(id));
  }

  /** Whether some process is at work on the run, or about to be. */
  isBusy(id: string): boolean {
    const hasWork = this.row(id).status === 'running' || readOrders(this.#store, id).length > 0;
    return hasWork && this.folder(id).owned;
  }

  #statusOf({ id, status, paused }: RunRow): RunStatus {
    if (status !== 'running') return status;
    if (this.folder(id).owned) return paused || this.#inbox.hasOpen(id) ? 'waiting' : 'running';
    // Its owner may have finished it since the row was read.
    return this.row(id).status === 'running' ? 'interrupted' : 'running';
  }

  #summarize(row: RunRow): RunSummary {
    const status = this.#statusOf(row);
    const { confidence = 0, artifacts = [], failure } = JSON.parse(row.outcome ?? '{}') as Partial<Ending>;
    const { root } = this.folder(row.id).workspace(JSON.parse(row.setup) as RunSetup);
    return {
      id: row.id,
      status,
      paused: row.paused === 1,
      skill: row.skill,
      title: row.title,
      input: row.input,
      origin: row.origin as Origin,
      summary: row.summary,
      confidence,
      artifacts: within(root, artifacts),
      failure:
        status === 'interrupted' ? this.interruptions.get(row.id) : row.status === 'running' ? undefined : failure,
      usage: row.usage ? (JSON.parse(row.usage) as Usage) : NO_USAGE,
      createdAt: row.created_at,
      endedAt: row.ended_at ?? undefined,
    };
  }
}
