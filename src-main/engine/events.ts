import type { Failure } from '../base/problem.ts';
import type { JobResult, Json, ModuleResult, ProcessRecord } from '../executor/types.ts';
import type { FlowEvent } from '../flow/protocol.ts';
import type { Answer } from '../inbox/types.ts';
import type { Need } from '../library/readiness/types.ts';
import type { SkillKind } from '../library/types.ts';
import type { AssistantMessage } from '../models/types.ts';
import type { EventHeader } from '../store/journal.ts';
import type { ChangeSet } from '../workspace/change-types.ts';
import type { Artifact } from '../workspace/workspace.ts';
import type { ApartPlan } from './apart.ts';
import type { FlowProgress } from './flows/progress.ts';
import type { Usage } from './usage.ts';

export const ROOT = 'root';

export interface Result {
  summary: string;
  confidence: number;
  /** Paths are relative to the workspace. */
  artifacts: Artifact[];
}

export interface Ending extends Result {
  status: 'completed' | 'failed' | 'cancelled';
  failure?: Failure;
}

export interface ToolOutcome {
  /** What the model is told. */
  text: string;
  error?: true;
  /** `text` is JSON, which a module receives parsed. */
  json?: true;
  /** Files in the run's outputs folder that the model is shown with the text. */
  pictures?: string[];
  /** The file that was read has a further page. */
  hasMore?: true;
  /** What the person said to the question that this call raised. */
  answer?: Answer;
  forked?: string;
  collected?: string[];
  /** The pin of a skill whose instructions are now part of the branch. */
  loadedSkill?: string;
  /** A file that did not exist before. */
  created?: string;
  job?: Omit<JobResult, 'stdout' | 'stderr'>;
  result?: Result;
}

/** What made a job fail, where the person can remove it. */
export type Obstacle =
  | { type: 'path'; path: string }
  | { type: 'software'; name?: string; extra: Need[]; summary: string }
  | { type: 'links' };

/** Ceilings for the whole run tree. */
export interface Allowance {
  budgetUsd: number;
  maxTokens: number | null;
}

/**
 * The facts of a run. An event with a `key` is the outcome of a step, and replay returns it in place of the work.
 * A model turn's key is its number from 0, and a tool call's is `turn.index`. A pin is the hash of a stored text.
 */
export type RunEvent =
  | {
      type: 'branch.started';
      skillPin: string;
      skill: string;
      title: string;
      kind: SkillKind;
      input: string;
      args: Record<string, Json>;
      /** The step of the parent that forked it. */
      forkKey?: string;
      apart?: ApartPlan;
      /** Copied whole from an earlier run. */
      reused?: true;
    }
  | { type: 'branch.prompted'; key: string; systemPin: string; toolsPin: string }
  /** The key is the attempt: a branch that is tried again may change its model. */
  | { type: 'model.chosen'; key: string; model: string }
  | { type: 'branch.noted'; text: string }
  | ({ type: 'branch.ended' } & Ending)
  | { type: 'branch.reopened' }
  /** The key is the turn that it comes before. */
  | { type: 'person.said'; key: string; text: string }
  | { type: 'model.replied'; key: string; message: AssistantMessage; cutOff?: true; usage: Usage; durationMs: number }
  /** A request that broke off, but may have been billed. */
  | { type: 'model.interrupted'; usage: Usage }
  | { type: 'search.charged'; usage: Usage }
  | { type: 'context.compacted'; key: string; notes: string; usage: Usage }
  /** A module's call. An agent's calls are in its reply. */
  | { type: 'tool.called'; key: string; name: string; arguments: string }
  /** What a file tool found before it changed anything, which makes repeating it harmless. */
  | { type: 'tool.checked'; key: string; found: string }
  | ({ type: 'tool.finished'; key: string } & ToolOutcome)
  /** The intent to start a process. `log` names its terminal output. */
  | { type: 'job.started'; key: string; marker: string; log: string }
  | { type: 'job.spawned'; key: string; process: ProcessRecord }
  /** Once the obstacle is removed the job runs again, as `key+1`, `key+2` and so on. */
  | { type: 'job.blocked'; key: string; outcome: ModuleResult; obstacle: Obstacle }
  /** The process of a skill that is a script, command or module. */
  | ({ type: 'job.finished'; key: string } & ModuleResult)
  /** What a flow's interpreter was told, in order. `job` is what a Code node printed. */
  | {
      type: 'flow.advanced';
      key: '';
      attempt: number;
      event: FlowEvent;
      progress: FlowProgress;
      collected?: string[];
      job?: JobResult;
    }
  | { type: 'changes.decided'; setId: string; counts: ChangeSet['counts']; accepted: boolean; except?: string[] }
  | ({ type: 'limit.raised' } & Allowance);

export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;
export type StepType = Extract<RunEvent, { key: string }>['type'];
export type JournalEvent = RunEvent & EventHeader;

export const parentOf = (branch: string): string | undefined =>
  branch === ROOT ? undefined : branch.slice(0, branch.lastIndexOf('.'));

/** A run's ceilings: those that it was given, or what the person has allowed since, if that is more. */
export const allowanceOf = (given: Allowance, raised: Allowance = given): Allowance => ({
  budgetUsd: Math.max(given.budgetUsd, raised.budgetUsd),
  maxTokens: Math.max(given.maxTokens ?? 0, raised.maxTokens ?? 0) || null,
});
