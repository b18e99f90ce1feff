import { join } from 'node:path';
import type { Failure } from '../base/problem.ts';
import { forkedHandles, type TurnEntry, turnLog } from '../engine/branch-record.ts';
import type { BranchView } from '../engine/branch-view.ts';
import { ROOT } from '../engine/events.ts';
import type { Artifact } from '../workspace/workspace.ts';
import type { History } from './history.ts';

export type { TurnEntry };

/** Branches forked with no wait between them. */
export interface ForkGroup {
  branches: BranchResult[];
}

/** Of the branch itself, without those below it. */
export interface ExecutionTrace {
  startedAt: number;
  endedAt?: number;
  durationMs: number;
  turns: number;
  promptTokens: number;
  completionTokens: number;
  costUsd: number;
}

export interface BranchResult {
  runId: string;
  branchId: string;
  skill: string;
  input: string;
  status: BranchView['status'];
  summary: string;
  confidence: number;
  /** With absolute paths. */
  artifacts: Artifact[];
  error?: Failure;
  forkGroups: ForkGroup[];
  turnLog: TurnEntry[];
  trace: ExecutionTrace;
}

/** The whole record of a run, as a tree. */
export function branchResults(history: History, runId: string): BranchResult {
  const { branches, workspace } = history.detail(runId);
  const views = new Map(branches.map((view) => [view.id, view]));

  function resultOf(branchId: string): BranchResult {
    const { skill, status, startedAt, endedAt, turns, usage } = views.get(branchId) as BranchView;
    const events = history.events(runId, branchId);
    const ending = status === 'running' ? undefined : events.findLast((event) => event.type === 'branch.ended');
    return {
      runId,
      branchId,
      skill,
      input: events.find((event) => event.type === 'branch.started')?.input ?? '',
      status,
      summary: ending?.summary ?? '',
      confidence: ending?.confidence ?? 0,
      artifacts: (ending?.artifacts ?? []).map((artifact) => ({ ...artifact, path: join(workspace, artifact.path) })),
      error: ending?.failure,
      forkGroups: forkedHandles(events).map((handles) => ({
        branches: handles.filter((handle) => views.has(handle)).map(resultOf),
      })),
      turnLog: turnLog(events),
      trace: {
        startedAt,
        endedAt,
        durationMs: (endedAt ?? Date.now()) - startedAt,
        turns,
        promptTokens: usage.inputTokens,
        completionTokens: usage.outputTokens,
        costUsd: usage.costUsd,
      },
    };
  }
  return resultOf(ROOT);
}
