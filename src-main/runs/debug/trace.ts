import { setImmediate } from 'node:timers/promises';
import { oneLine } from '../../base/text.ts';
import type { JournalEvent, RunEvent } from '../../engine/events.ts';
import type { FlowState } from '../../flow/interpreter.ts';
import type { Place, Tally } from '../../flow/protocol.ts';
import { readEvents } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';
import { type Happening, isPause, pinnedFlow, Replay, stepKey, stepsOf } from './happenings.ts';

const PAGE = 250;
const REASON_LENGTH = 240;

type Status = 'working' | 'done' | 'failed' | 'skipped';

/** A step, for one item. It holds no values: those are found again by folding its `pages`. */
interface Visit {
  index?: number;
  status: Status;
  seq: number;
  startedAt: number;
  /** Of its earlier tries, and once it has ended, of all. */
  spentMs: number;
  handle?: string;
  label?: string;
  /** The branch whose answer it has taken, until it asks again. */
  answeredBy?: string;
  pages: number[];
}

interface Step {
  visits: Map<number | undefined, Visit>;
  latest?: Visit;
  counts: Record<Status, number>;
  spentMs: number;
  tally?: Tally;
}

/** What the steps of one flow did in a run. Each reading takes in only the events that are new. */
export class FlowTrace {
  readonly pinned: ReturnType<typeof pinnedFlow>;
  /** The branch's events that belong to no step. */
  readonly others: JournalEvent[] = [];
  /** Why a branch's answer was not accepted. */
  readonly refusals = new Map<string, string>();
  readonly #read: (afterSeq: number, limit: number) => JournalEvent[];
  readonly #openRequests: () => { id: string; key: string }[];
  readonly #replay: Replay;
  readonly #steps = new Map<string, Step>();
  /** By loop. */
  readonly #failedItems = new Map<string, Set<number>>();
  /** Where each page of events begins, and the flow's state there. */
  readonly #pages: { afterSeq: number; state?: FlowState }[] = [];
  #taken = 0;
  #seq = 0;

  constructor(store: Store, runId: string, branch: string) {
    const open = `SELECT id, key FROM requests WHERE run_id = ? AND branch = ? AND status = 'open'`;
    this.pinned = pinnedFlow(store, runId, branch);
    this.#read = (afterSeq, limit) => readEvents<RunEvent>(store, runId, branch, afterSeq, limit);
    this.#openRequests = () => store.all(open, runId, branch);
    this.#replay = new Replay(this.pinned.flow);
  }

  async catchUp(): Promise<this> {
    for (;;) {
      const events = this.#read(this.#seq, PAGE);
      for (const event of events) {
        if (this.#taken++ % PAGE === 0) this.#pages.push({ afterSeq: this.#seq, state: this.#replay.state });
        for (const happening of this.#replay.take(event)) this.#note(happening);
        if (!/^(flow\.advanced|job\.(started|spawned))$/.test(event.type)) this.others.push(event);
        this.#seq = event.seq;
      }
      if (events.length < PAGE) return this;
      await setImmediate();
    }
  }

  /** Each step at a glance. One in a loop is shown for `item`, or else for the item that waits or moved last. */
  overview(item?: { loop: string; index: number }) {
    const requests = this.#openRequests();
    const questions = this.#replay.pending.flatMap((effect) => {
      const { node, loop, index, title } = effect;
      const request = requests.find(({ key }) => key.startsWith(`flow:${effect.key}:`))?.id;
      return request ? { request, node, loop, index, title, isPause: isPause(effect) } : [];
    });
    const steps = stepsOf(this.pinned.flow).map(({ node: { id: node, name, type }, loop }) => {
      const { visits, latest, counts, spentMs, tally } = this.#step({ node, loop });
      const asking = questions.filter((question) => question.node === node && question.loop === loop);
      const index = item && item.loop === loop ? item.index : (asking[0] ?? latest)?.index;
      const visit = visits.get(index);
      const question = asking.find((each) => each.index === index);
      return {
        ...{ node, loop, index, name, type, tally },
        state: question ? (question.isPause ? ('paused' as const) : ('waiting' as const)) : visit?.status,
        /** Changes when there is more to see in its detail. */
        seq: visit?.seq,
        spentMs: visit?.spentMs ?? 0,
        since: visit?.status === 'working' && !question?.isPause ? visit.startedAt : undefined,
        handle: visit?.handle,
        label: visit?.label,
        /** Over all the items of its loop. */
        all: loop === undefined ? undefined : { ...counts, spentMs },
      };
    });
    return { steps, questions };
  }

  /** The first item after `index` that has failed, going round. */
  nextFailed(loop: string, index = -1): number | undefined {
    const failed = [...(this.#failedItems.get(loop) ?? [])].sort((a, b) => a - b);
    return failed.find((each) => each > index) ?? failed[0];
  }

  /** All that happened to a step. Without an index, one in a loop is taken at its latest item. */
  storyOf(place: Place): Happening[] {
    const { visits, latest } = this.#step(place);
    const visit = place.index === undefined ? latest : visits.get(place.index);
    const isOwn = ({ node, loop, index }: Place) =>
      node === place.node && loop === place.loop && index === visit?.index;
    return (visit?.pages ?? []).flatMap((page) => {
      const { afterSeq = 0, state } = this.#pages[page] ?? {};
      const replay = new Replay(this.pinned.flow, state);
      return this.#read(afterSeq, PAGE).flatMap((event) => replay.take(event).filter(isOwn));
    });
  }

  #step(place: Place): Step {
    const key = stepKey(place);
    if (!this.#steps.has(key))
      this.#steps.set(key, { visits: new Map(), counts: { working: 0, done: 0, failed: 0, skipped: 0 }, spentMs: 0 });
    return this.#steps.get(key) as Step;
  }

  #count({ node, tally, item }: Happening & { type: 'counted' }, step: Step): void {
    const failed = this.#failedItems.get(node) ?? new Set();
    if (item !== undefined && tally.failed > (step.tally?.failed ?? 0)) failed.add(item);
    else if (item !== undefined) failed.delete(item);
    this.#failedItems.set(node, failed);
    step.tally = tally;
  }

  #note(happening: Happening): void {
    const step = this.#step(happening);
    if (happening.type === 'counted') return this.#count(happening, step);
    const { index, at, seq } = happening;
    const known = step.visits.get(index);
    const visit: Visit = known ?? { index, status: 'skipped', seq, startedAt: at, spentMs: 0, pages: [] };
    if (known) step.counts[visit.status]--;
    if (visit.pages.at(-1) !== this.#pages.length - 1) visit.pages.push(this.#pages.length - 1);

    const refuse = (reason?: string) => {
      if (reason && visit.answeredBy) this.refusals.set(visit.answeredBy, oneLine(reason, REASON_LENGTH));
    };
    if (happening.type === 'began' || happening.type === 'requested') {
      if (visit.status !== 'working') Object.assign(visit, { status: 'working', startedAt: at, handle: undefined });
      if (happening.type === 'requested') {
        visit.label = happening.effect.label;
        if (happening.effect.type === 'prompt') refuse(happening.effect.correction?.error);
      }
    } else if (happening.type === 'reported') {
      const { effect, report, child } = happening;
      // Time at a breakpoint is not the step's.
      if (isPause(effect)) visit.startedAt = at;
      else visit.answeredBy = effect.type === 'prompt' && report.type === 'done' ? child : undefined;
    } else if (happening.type === 'ended') {
      const spentMs = visit.status === 'working' ? at - visit.startedAt : 0;
      Object.assign(visit, { status: happening.status, handle: happening.handle, spentMs: visit.spentMs + spentMs });
      step.spentMs += spentMs;
      if (known?.answeredBy && !this.refusals.has(known.answeredBy)) refuse(happening.error);
    }
    visit.seq = seq;
    step.counts[visit.status]++;
    step.visits.set(index, visit);
    if (visit.status !== 'skipped' || !step.latest) step.latest = visit;
  }
}
