import type { PageFetch } from '../executor/index.ts';
import type { Json, ModuleInput, SandboxStatus, ToolCaller } from '../executor/types.ts';
import type { Grants } from '../inbox/grants.ts';
import type { Inbox } from '../inbox/inbox.ts';
import type { Connectors } from '../library/connectors/connectors.ts';
import type { Installer } from '../library/install/installer.ts';
import type { Readiness } from '../library/readiness/types.ts';
import type { SkillSource } from '../library/types.ts';
import type { ModelSource } from '../models/types.ts';
import type { WebSearch } from '../models/web-search/types.ts';
import type { Attachment } from '../workspace/attachments.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Allowance } from './events.ts';
import type { InstallRequest } from './install-request.ts';
import type { Journal } from './journal.ts';

export interface Limits extends Allowance {
  maxDepth: number;
  /** Per branch, before the run asks whether to go on. */
  maxTurns: number;
  /** Model requests and processes at once. Null leaves requests to the provider's own bound. */
  concurrency: number | null;
  timeoutSeconds: number | null;
  /** What else the person should know when asked to raise the budget. */
  budgetNote?: string;
}

/** Text that a model is still writing. It is shown, but never journaled. */
export interface Draft {
  branch: string;
  turn: number;
  text: string;
  reasoning: string;
}

export type HostedFunction = (
  input: ModuleInput,
  callTool: ToolCaller,
  signal: AbortSignal,
) => Promise<Json | undefined>;

/** The parts that runs share. A program that embeds Skillbook may bring its own. */
export interface Services {
  skills: SkillSource;
  models: ModelSource;
  inbox: Inbox;
  grants: Grants;
  readiness: () => Promise<Readiness>;
  connectors: () => Promise<Connectors>;
  installer: () => Promise<Installer>;
  webSearch: () => Promise<WebSearch>;
  /** Downloads the search model. */
  setUpMeaning: () => Promise<void>;
  sandboxStatus: () => Promise<SandboxStatus>;
  /** The data folder, which no job may see. */
  home: string;
  /** How to reach web pages, where not directly. */
  fetchPages?: PageFetch;
  /** Functions that run in this process, by skill id. */
  hosted?: ReadonlyMap<string, HostedFunction>;
}

/** All that the engine is handed for one run. */
export interface RunContext extends Services {
  journal: Journal;
  limits: Limits;
  /** The model chosen for this run. A skill's own `model:` wins in its branch. */
  model: string | undefined;
  /** Then it wins in the branches that are tried again, since their own may be why they failed. */
  modelChosenForRetry?: boolean;
  workspace: Workspace;
  fileTools: boolean;
  attachments: Attachment[];
  /** Present where another app named the attachments. It puts them in the workspace, once the person agrees. */
  attachLater?: () => Promise<string | undefined>;
  /** Present where the run is only another app's request for an install. */
  install?: InstallRequest;
  /** Where terminal logs and long tool output are kept. */
  logsFolder: string;
  outputsFolder: string;
  onDraft: (draft: Draft) => void;
}
