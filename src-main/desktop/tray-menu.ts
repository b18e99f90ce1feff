import type { InboxRequest } from '../inbox/types.ts';
import type { Automation } from '../runs/automations/types.ts';
import type { RunSummary } from '../runs/types.ts';
import { type Act, caption, COLUMNS, pageOfRun, viewRequest } from './request-view.ts';

const MOST_REQUESTS = 8;
const MOST_RUNS = 5;
const MOST_AUTOMATIONS = 8;

/** An entry with neither an act nor a submenu is only there to be read. */
export type MenuEntry = 'separator' | { label: string; act?: Act | 'quit'; submenu?: MenuEntry[] };

/** A lone `&` would mark a shortcut key, and vanish. Chromium escapes `_` itself where that is needed. */
const entry = (text: string, act?: Act | 'quit', submenu?: MenuEntry[]): MenuEntry => ({
  label: text.replaceAll('&', '&&'),
  act,
  submenu,
});

const ROW = new RegExp(`.{1,${COLUMNS}}(?:$|(?<= ))|.{1,${COLUMNS}}`, 'gmu');

export const waitingText = (count: number): string =>
  count === 0
    ? 'Nothing is waiting for you'
    : `${count} ${count === 1 ? 'request is' : 'requests are'} waiting for you`;

function requestEntry(request: InboxRequest): MenuEntry {
  const { heading, text, buttons, open } = viewRequest(request, process.platform);
  return entry(caption(request.title, COLUMNS), undefined, [
    ...[heading, ...(text.match(ROW) ?? [])].map((row) => entry(row)),
    'separator',
    ...buttons.map(({ label, act }) => entry(label, act)),
    ...(buttons.some(({ act }) => act === open) ? [] : [entry('Open', open)]),
  ]);
}

function runEntry(run: RunSummary): MenuEntry {
  const { title, status, paused } = run;
  const state = paused ? 'Paused' : status === 'waiting' ? 'Waiting' : 'Working';
  return entry(`${state}: ${caption(title, COLUMNS)}`, { type: 'open', route: pageOfRun(run) });
}

function automationEntry({ id, name, state, trigger, trouble }: Automation): MenuEntry {
  const verb = state === 'on' ? 'pause' : 'resume';
  return entry(`${state !== 'on' ? 'Paused' : trouble ? 'Held up' : 'On'}: ${caption(name, COLUMNS)}`, undefined, [
    ...(trigger.type === 'schedule' ? [entry('Run now', { type: 'automation', id, verb: 'run' })] : []),
    entry(verb === 'pause' ? 'Pause' : 'Resume', { type: 'automation', id, verb }),
    entry('Open', { type: 'open', route: `/automations?open=${id}` }),
  ]);
}

function section<Item>(items: Item[], most: number, toEntry: (item: Item) => MenuEntry, route: string): MenuEntry[] {
  const more = items.length > most ? [entry(`${items.length - most} more…`, { type: 'open', route })] : [];
  return [...items.slice(0, most).map(toEntry), ...more];
}

export function trayMenu(requests: InboxRequest[], runs: RunSummary[], automations: Automation[] = []): MenuEntry[] {
  const listed = section(automations, MOST_AUTOMATIONS, automationEntry, '/automations');
  return [
    entry(waitingText(requests.length)),
    ...section(requests, MOST_REQUESTS, requestEntry, '/inbox'),
    'separator',
    ...section(runs, MOST_RUNS, runEntry, '/runs'),
    ...(runs.length > 0 ? ['separator' as const] : []),
    ...(listed.length > 0 ? [entry('Automations', undefined, listed)] : []),
    entry('Open Skillbook', { type: 'open' }),
    entry('Quit Skillbook', 'quit'),
  ];
}
