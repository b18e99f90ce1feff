import { oneLine } from '../base/text.ts';
import { asText } from '../flow/templates.ts';
import type { BranchView } from './branch-view.ts';
import type { JournalEvent } from './events.ts';

export interface TurnEntry {
  turnIdx: number;
  /** Several calls in one turn are joined with commas. */
  toolName: string;
  toolArgsSummary: string;
  assistantSnippet: string;
  promptTokens: number;
  completionTokens: number;
}

const SNIPPET = 200;
/** Of turns, errors, groups and branches in a group, a model is shown this many. */
const SHOWN = 30;

/** A flow's turns are its steps: the tool is the node, and the arguments are its key, which names the item and try. */
function stepLog(events: JournalEvent[]): TurnEntry[] {
  return events
    .flatMap((recorded) => (recorded.type === 'flow.advanced' && 'key' in recorded.event ? recorded.event : []))
    .map((report, turnIdx) => ({
      turnIdx,
      toolName: report.key.replace(/^.*:\d+\/\d+\/|:\d+$/g, ''),
      toolArgsSummary: report.key,
      assistantSnippet: oneLine(report.type === 'done' ? asText(report.value) : `Error: ${report.message}`, SNIPPET),
      promptTokens: 0,
      completionTokens: 0,
    }));
}

export function turnLog(events: JournalEvent[]): TurnEntry[] {
  if (events.some(({ type }) => type === 'flow.advanced')) return stepLog(events);
  return events
    .filter((event) => event.type === 'model.replied')
    .map(({ key, message, usage }) => ({
      turnIdx: Number(key),
      toolName: [...new Set(message.toolCalls.map(({ name }) => name))].join(', '),
      toolArgsSummary: oneLine(message.toolCalls.map((call) => call.arguments).join(' '), SNIPPET),
      assistantSnippet: oneLine(message.content, SNIPPET),
      promptTokens: usage.inputTokens,
      completionTokens: usage.outputTokens,
    }));
}

/** The branches that were forked with no wait between them, group by group. Those of a flow are one group. */
export function forkedHandles(events: JournalEvent[]): string[][] {
  const groups: string[][] = [[]];
  for (const event of events) {
    if (event.type === 'flow.advanced') groups.at(-1)?.push(...(event.collected ?? []));
    if (event.type !== 'tool.finished') continue;
    if (event.forked) groups.at(-1)?.push(event.forked);
    if (event.collected) groups.push([]);
  }
  return groups.filter((group) => group.length > 0);
}

/** What a branch really did, short enough for a model to judge it by. */
export function recordOf(view: BranchView, events: JournalEvent[], views: ReadonlyMap<string, BranchView>) {
  const forked = (handle: string) => ({ handle, skill: views.get(handle)?.title, status: views.get(handle)?.status });
  return {
    turns: view.turns,
    cost_usd: view.usage.costUsd,
    turn_log: turnLog(events)
      .slice(-SHOWN)
      .map((turn) => ({
        turn: turn.turnIdx,
        tools: turn.toolName,
        arguments: turn.toolArgsSummary,
        said: turn.assistantSnippet || undefined,
        tokens: turn.promptTokens + turn.completionTokens,
      })),
    tool_errors: events
      .flatMap((event) => (event.type === 'tool.finished' && event.error ? oneLine(event.text, SNIPPET) : []))
      .slice(-SHOWN),
    fork_groups: forkedHandles(events)
      .slice(0, SHOWN)
      .map((handles) => handles.slice(0, SHOWN).map(forked)),
  };
}
