import { throttle } from '../base/waiting.ts';
import type { Draft } from '../engine/context.ts';
import type { Runtime } from './runtime.ts';

const REFRESH_MS = 100;
const DRAFT_LENGTH = 8000;

/** Says what to read again. Only drafts carry data, since they are stored nowhere. */
export type Notice =
  | { topic: 'runs' | 'inbox' | 'library' | 'settings' | 'automations' }
  | { topic: 'drafts'; drafts: (Draft & { runId: string })[] };

const tail = (text: string) => (text.length > DRAFT_LENGTH ? `…${text.slice(-DRAFT_LENGTH).toWellFormed()}` : text);

/** Tells of changes made by any process, each topic at most ten times a second. Returns its own undo. */
export function subscribeToNotices(runtime: Runtime, listener: (notice: Notice) => void): () => void {
  const notifier = (topic: Exclude<Notice['topic'], 'drafts'>) => throttle(() => listener({ topic }), REFRESH_MS);
  const [runs, inbox, library, settings, automations] = [
    notifier('runs'),
    notifier('inbox'),
    notifier('library'),
    notifier('settings'),
    notifier('automations'),
  ];

  const unsent = new Map<Draft, string>();
  const sendDrafts = throttle(() => {
    const drafts = Array.from(unsent, ([draft, runId]) => ({
      ...draft,
      runId,
      text: tail(draft.text),
      reasoning: tail(draft.reasoning),
    }));
    unsent.clear();
    listener({ topic: 'drafts', drafts });
  }, REFRESH_MS);
  const onDraft = (runId: string, draft: Draft) => {
    unsent.set(draft, runId);
    sendDrafts();
  };
  const service = runtime.runsLoaded.promise.then((loaded) => loaded.on('draft', onDraft).on('released', runs));

  const undo = [
    runtime.store.subscribe('runs', runs),
    runtime.store.subscribe('orders', runs),
    runtime.store.subscribe('inbox', () => [inbox(), runs()]),
    runtime.store.subscribe('settings', settings),
    runtime.store.subscribe('automations', automations, { polls: false }),
    runtime.library.watch(library),
    ...[runs, inbox, library, settings, automations, sendDrafts].map(({ cancel }) => cancel),
    () => void service.then((loaded) => loaded.off('draft', onDraft).off('released', runs)),
  ];
  return () => undo.forEach((each) => each());
}
