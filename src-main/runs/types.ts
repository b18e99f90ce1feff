import type { Failure } from '../base/problem.ts';
import type { BranchView } from '../engine/branch-view.ts';
import type { Limits } from '../engine/context.ts';
import type { EventOf } from '../engine/events.ts';
import type { InstallRequest } from '../engine/install-request.ts';
import type { Usage } from '../engine/usage.ts';
import type { JobResult, Json } from '../executor/types.ts';
import type { InboxRequest } from '../inbox/types.ts';
import type { Attachment } from '../workspace/attachments.ts';
import type { Artifact } from '../workspace/workspace.ts';
import type { TestSetup } from './skill-tests/types.ts';

/** The kind of process that last took the run. */
export type Origin = 'app' | 'cli' | 'api';

export type RunStatus = 'running' | 'waiting' | 'completed' | 'failed' | 'cancelled' | 'interrupted';

export interface StartRequest {
  /** A name, or a path. */
  skill: string;
  input?: string;
  args?: Record<string, Json>;
  attachments?: string[];
  /** A folder to work in. One that already holds files is treated as an attachment. */
  workspace?: string;
  model?: string;
  limits?: Partial<Limits>;
  /** What relative paths start from. */
  cwd?: string;
  /** Another app's agent asks for it, not the person. */
  byAgent?: true;
}

/** What a run was started with. */
export interface RunSetup {
  model?: string;
  limits: Limits;
  /** Absent: the run's own folder, so that the data folder can be moved. */
  workspace?: string;
  fileTools: boolean;
  attachments: Attachment[];
  /** What came with follow-ups. */
  added?: Attachment[];
  rerunOf?: string;
  byAgent?: true;
  install?: InstallRequest;
  test?: TestSetup;
}

export type Order =
  | { type: 'stop'; branch: string }
  | { type: 'retry'; branch: string; model?: string }
  | { type: 'follow-up'; text: string; added?: Attachment[] }
  | { type: 'undo' | 'apply-again' };

export interface RunSummary {
  id: string;
  status: RunStatus;
  /** A paused run has the status `waiting`. */
  paused: boolean;
  skill: string;
  title: string;
  input: string;
  origin: Origin;
  summary: string;
  confidence: number;
  /** With absolute paths. */
  artifacts: Artifact[];
  failure?: Failure;
  usage: Usage;
  createdAt: number;
  endedAt?: number;
}

export interface RunDetail extends RunSummary {
  /** Pass it back as `afterSeq` to get only the branches that have changed since. */
  seq: number;
  branches: BranchView[];
  requests: InboxRequest[];
  workspace: string;
  attachments: string[];
  model?: string;
  /** As raised since the start, if the person allowed more. */
  limits: Limits;
  rerunOf?: string;
  /** The last result, while a follow-up to it is under way, or after one has failed or been stopped. */
  earlier?: Pick<RunSummary, 'summary' | 'artifacts'>;
  /** The last change set that was decided on. */
  changes?: Omit<EventOf<'changes.decided'>, 'type'>;
  /** Where the skill is a script, command or module: what its process did. */
  job?: JobResult;
}
