import type { Failure } from '../base/problem.ts';
import { oneLine } from '../base/text.ts';
import type { SkillKind } from '../library/types.ts';
import type { EventHeader } from '../store/journal.ts';
import type { ApartPlan } from './apart.ts';
import { type Ending, type EventOf, parentOf, type RunEvent } from './events.ts';
import type { FlowProgress } from './flows/progress.ts';
import { addUsage, NO_USAGE, type Usage } from './usage.ts';

const PREVIEW_LENGTH = 240;

/** A branch at a glance: a fold of its events, saved with them, so that screens and resume need not read them all. */
export interface BranchView {
  id: string;
  parent?: string;
  /** The last event that changed this view. */
  seq: number;
  skill: string;
  skillPin: string;
  title: string;
  kind: SkillKind;
  /** The start of its input and, once ended, of its result. */
  input: string;
  summary: string;
  status: 'running' | Ending['status'];
  failure?: Failure;
  startedAt: number;
  endedAt?: number;
  model?: string;
  turns: number;
  /** How often it has been reopened. */
  attempt: number;
  usage: Usage;
  /** The tools that it has called and that have not finished, in order. */
  pending: { name: string; count: number }[];
  /** Of a flow. */
  progress?: FlowProgress;
  forkKey?: string;
  apart?: ApartPlan;
  /** Its parent has received its result. */
  collected?: true;
  reused?: true;
}

export function startView({ seq, branch, at }: EventHeader, event: EventOf<'branch.started'>): BranchView {
  const { type, args, input, ...identity } = event;
  return {
    id: branch,
    parent: parentOf(branch),
    seq,
    ...identity,
    input: oneLine(input, PREVIEW_LENGTH),
    summary: '',
    status: 'running',
    startedAt: at,
    turns: 0,
    attempt: 0,
    usage: NO_USAGE,
    pending: [],
  };
}

function addPending({ pending }: BranchView, name: string): void {
  const last = pending.at(-1);
  if (last?.name === name) last.count++;
  else pending.push({ name, count: 1 });
}

/** Changes the view in place: a run may apply many thousands of events a second. */
export function applyEvent(view: BranchView, { seq, at }: EventHeader, event: RunEvent): void {
  view.seq = seq;
  if ('usage' in event) view.usage = addUsage(view.usage, event.usage);
  switch (event.type) {
    case 'model.chosen':
      view.model = event.model;
      break;
    case 'model.replied':
      view.turns++;
      view.pending = [];
      for (const { name } of event.message.toolCalls) addPending(view, name);
      break;
    case 'tool.called':
      addPending(view, event.name);
      break;
    case 'tool.finished':
      if (view.pending[0] && --view.pending[0].count === 0) view.pending.shift();
      break;
    case 'flow.advanced':
      view.progress = event.progress;
      break;
    case 'branch.ended':
      view.status = event.status;
      view.failure = event.failure;
      view.summary = oneLine(event.summary, PREVIEW_LENGTH);
      view.endedAt = at;
      break;
    case 'branch.reopened':
      view.status = 'running';
      view.attempt++;
      view.summary = '';
      view.failure = view.endedAt = view.reused = undefined;
      break;
    default:
  }
}
