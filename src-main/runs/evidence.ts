import { clip, oneLine } from '../base/text.ts';
import { recordOf } from '../engine/branch-record.ts';
import type { BranchView } from '../engine/branch-view.ts';
import { formatUsd } from '../engine/usage.ts';
import type { History } from './history.ts';
import type { RunSummary } from './types.ts';

const COUNTED_RUNS = 50;
const TOLD_RUNS = 3;
const TOLD_BRANCHES = 5;
const BRANCH_LENGTH = 2500;
/** One page of `read_file`. */
const LENGTH = 15_000;

const failedFirst = (a: { status: string }, b: { status: string }) =>
  Number(b.status === 'failed') - Number(a.status === 'failed');

/** The latest runs of a skill that came to an end by themselves. */
export const pastRuns = (history: History, skill: string): RunSummary[] =>
  history.list({ skill, limit: COUNTED_RUNS }).filter(({ status }) => status === 'completed' || status === 'failed');

function tell(history: History, { id, status, input, summary, usage }: RunSummary): string {
  const { branches } = history.detail(id);
  const views = new Map(branches.map((view) => [view.id, view]));
  const telling = (a: BranchView, b: BranchView) =>
    Number(!b.parent) - Number(!a.parent) || failedFirst(a, b) || b.turns - a.turns;
  const steps = branches
    .toSorted(telling)
    .slice(0, TOLD_BRANCHES)
    .map((view) => {
      const record = JSON.stringify(recordOf(view, history.events(id, view.id), views));
      return `### ${view.id}, ${view.title}: ${view.status}\n${view.summary}\n${clip(record, BRANCH_LENGTH)}`;
    });
  const facts = `Input: ${oneLine(input, 300)}\nOutcome: ${oneLine(summary, 300)}`;
  return [`## A run that ${status}, for ${formatUsd(usage.costUsd)}\n${facts}`, ...steps].join('\n\n');
}

function totalsOf(runs: RunSummary[]): string {
  if (runs.length === 0) return 'This skill has no past runs.';
  const failed = runs.filter(({ status }) => status === 'failed').length;
  const cost = runs.reduce((sum, { usage }) => sum + usage.costUsd, 0) / runs.length;
  return `# Past runs\n${failed} of the last ${runs.length} failed. A run cost ${formatUsd(cost)} on average.`;
}

/** For the optimizer to read: the failing test cases, the totals, then a few runs in detail, failures first. */
export function evidenceFor(history: History, skill: string, failing: { text: string; runIds: string[] }): string {
  const runs = pastRuns(history, skill);
  const tested = failing.runIds.slice(0, TOLD_RUNS - 1).map((id) => history.summary(id));
  const told = [...tested, ...runs.toSorted(failedFirst)].slice(0, TOLD_RUNS);
  const room = (LENGTH - failing.text.length) / told.length;
  return [failing.text, totalsOf(runs), ...told.map((run) => clip(tell(history, run), room))]
    .filter(Boolean)
    .join('\n\n');
}
