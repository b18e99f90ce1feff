import { setImmediate } from 'node:timers/promises';
import type { JournalEvent } from '../engine/events.ts';
import { formatSpending } from '../engine/usage.ts';
import type { Flow } from '../flow/format.ts';
import type { Store } from '../store/store.ts';
import { pinnedFlow } from './debug/happenings.ts';
import { stepTeller } from './debug/step-words.ts';
import type { History } from './history.ts';

const PAGE_EVENTS = 200;

export interface Records {
  history: History;
  store: Store;
}

/** A fence longer than any in the text, so that the text stays text. */
function fenced(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((length, fence) => Math.max(length, fence.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

/** In pages, between which the window gets its turn. */
async function* eventsOf(history: History, runId: string, branch: string): AsyncGenerator<JournalEvent> {
  let page: JournalEvent[] = [];
  do {
    await setImmediate();
    page = history.events(runId, branch, page.at(-1)?.seq, PAGE_EVENTS);
    yield* page;
  } while (page.length === PAGE_EVENTS);
}

async function* describe(events: AsyncIterable<JournalEvent>, flow: Flow | undefined): AsyncGenerator<string> {
  const calls = new Map<string, { name: string; arguments: string }>();
  const tell = flow && stepTeller(flow);
  for await (const event of events) {
    for (const { line, text } of tell?.(event) ?? []) yield text ? `${line}\n\n${fenced(text)}` : line;
    switch (event.type) {
      case 'branch.started':
        if (event.input) yield `**Input**\n\n${fenced(event.input)}`;
        if (Object.keys(event.args).length > 0) yield fenced(JSON.stringify(event.args, null, 2));
        break;
      case 'person.said':
        yield `**You**\n\n${fenced(event.text)}`;
        break;
      case 'branch.noted':
        yield `_${event.text}_`;
        break;
      case 'context.compacted':
        yield `**The history was shortened to these notes**\n\n${fenced(event.notes)}`;
        break;
      case 'model.replied':
        yield `### Turn ${Number(event.key) + 1}`;
        if (event.message.content) yield fenced(event.message.content);
        for (const [index, call] of event.message.toolCalls.entries()) calls.set(`${event.key}.${index}`, call);
        break;
      case 'tool.called':
        calls.set(event.key, event);
        break;
      case 'tool.finished': {
        const call = calls.get(event.key);
        yield fenced(`${call?.name} ${call?.arguments}\n→ ${event.text}`);
        break;
      }
      case 'job.finished':
        yield `**Process** ${event.status}, exit code ${event.exitCode}, ${event.durationMs} ms`;
        if (event.stdout || event.stderr) yield fenced(event.stdout + event.stderr);
        break;
      case 'branch.ended':
        yield `**Result: ${event.status}**\n\n${fenced(event.summary)}`;
        break;
      default:
    }
  }
}

/** A run in Markdown, one branch after another. */
export async function* transcript({ history, store }: Records, runId: string): AsyncGenerator<string> {
  const { title, status, createdAt, usage, branches } = history.detail(runId);
  yield `# ${title}\n\nRun ${runId}, started ${new Date(createdAt).toISOString()}: ${status}. ${formatSpending(usage)}.\n\n`;
  for (const branch of branches) {
    yield `## ${branch.id}: ${branch.title}\n\n`;
    const flow = branch.kind === 'flow' ? pinnedFlow(store, runId, branch.id).flow : undefined;
    for await (const part of describe(eventsOf(history, runId, branch.id), flow)) yield `${part}\n\n`;
  }
}
