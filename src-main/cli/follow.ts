import type { Answer, InboxRequest } from '../api/types.ts';
import { errorCode, toFailure } from '../base/problem.ts';
import { throttle } from '../base/waiting.ts';
import { ROOT } from '../engine/events.ts';
import { type Output, type Session, tell } from './action.ts';
import { describeChanges, describeRequest, describeRun, howToAnswer } from './format.ts';
import { Tallies } from './tallies.ts';

const PROGRESS_MS = 200;
const STATES = { running: 'started', completed: 'done', failed: 'failed', cancelled: 'stopped' };

interface Manner {
  /** Says nothing of the run itself, only of its branches. */
  quiet?: boolean;
  beforeRequest?: () => Promise<void>;
  /** Answers where there is no terminal. Undefined leaves the request to the inbox. */
  answer?: (request: InboxRequest) => Promise<Answer | undefined>;
}

/** Tells of each branch as it starts and ends, and puts each question to the person. Returns its own undo. */
function narrate({ runtime, invoke, interactive }: Session, id: string, stop: () => void, manner: Manner): () => void {
  const states = new Map<string, string>();
  const tallies = new Tallies();
  const told = new Set<string>();
  let prompt: { id: string; controller: AbortController } | undefined;
  let seq = manner.quiet ? runtime.history.detail(id).seq : 0;

  async function ask(request: InboxRequest): Promise<void> {
    const { signal } = (prompt = { id: request.id, controller: new AbortController() }).controller;
    try {
      await manner.beforeRequest?.();
      tell(`\n${describeRequest(request)}`);
      const answer = await (interactive
        ? (await import('./ask.ts')).askAtTerminal(request, signal)
        : manner.answer?.(request));
      if (answer) await invoke('inbox.answer', { id: request.id, ...answer });
      else tell(`${howToAnswer(request)}\n`);
    } catch (error) {
      // The prompt has the keyboard, so Ctrl-C arrives as its error.
      if (error instanceof Error && error.name === 'ExitPromptError') return stop();
      if (!signal.aborted) tell(toFailure(error).message);
      if (!signal.aborted && errorCode(error) !== 'request-closed') told.delete(request.id);
    }
    prompt = undefined;
    if (!over) refresh();
  }

  const refresh = throttle(() => {
    const { branches, requests, ...run } = runtime.history.detail(id, seq);
    if (prompt) {
      if (!requests.some((request) => request.id === prompt?.id)) prompt.controller.abort();
      return;
    }
    seq = run.seq;
    for (const view of branches) {
      const { id: branch, status, title } = view;
      if (tallies.covers(view)) continue;
      const tally = tallies.news(view);
      if (tally) tell(`${branch}  ${tally}`);
      const isNews = states.get(branch) !== status && !(manner.quiet && branch === ROOT);
      if (isNews) tell(`${branch}  ${title}: ${STATES[status]}`);
      states.set(branch, status);
    }
    const request = requests.find((each) => !told.has(each.id));
    if (!request) return;
    told.add(request.id);
    void ask(request);
  }, PROGRESS_MS);

  let over = false;
  const undo = [runtime.store.subscribe('runs', refresh), runtime.store.subscribe('inbox', refresh)];
  refresh();
  return () => {
    over = true;
    for (const each of [...undo, refresh.cancel]) each();
    prompt?.controller.abort();
  };
}

/** Stays with a run to its end. Ctrl-C stops it; being told to terminate leaves it to be resumed. */
export async function attend(session: Session, id: string, manner: Manner = {}): Promise<void> {
  const { runtime, invoke } = session;
  const runs = await runtime.runs();
  const stop = () => void invoke('runs.stop', { id }).catch((error: unknown) => tell(toFailure(error).message));
  const leave = () => void runs.close();
  process.on('SIGINT', stop).on('SIGTERM', leave).on('SIGHUP', leave);
  if (!manner.quiet) tell(`Run ${id}`);
  const stopNarrating = narrate(session, id, stop, manner);
  try {
    await runs.settled(id);
  } finally {
    stopNarrating();
    process.off('SIGINT', stop).off('SIGTERM', leave).off('SIGHUP', leave);
  }
}

export async function follow(session: Session, id: string): Promise<Output> {
  await attend(session, id);
  const report = await reportRun(session, id);
  return { ...report, failed: report.json.status !== 'completed' };
}

export async function reportRun({ invoke }: Session, id: string, options?: { withBranches: boolean }) {
  const run = await invoke('runs.get', { id });
  const files = run.changes && (await invoke('changes.status', { id }));
  const json = { ...run, changes: run.changes && { ...run.changes, ...files } };
  return { json, text: [files && describeChanges(files), describeRun(run, options)].filter(Boolean).join('\n\n') };
}
