// All that the window knows of the runtime.
import type { Failure } from '../base/problem.ts';
import type { CommandName, InputOf, OutputOf } from './invoke.ts';
import type { Notice } from './notices.ts';

export type { BranchView } from '../engine/branch-view.ts';
export type { Draft, Limits } from '../engine/context.ts';
export type { EventOf, JournalEvent, ToolOutcome } from '../engine/events.ts';
export type { Usage } from '../engine/usage.ts';
export type { SandboxStatus } from '../executor/types.ts';
export type * from '../flow/format.ts';
export type { Grant, GrantKind } from '../inbox/grants.ts';
export type { ConnectorView } from '../library/connectors/connectors.ts';
export type { FixProgress, Need, Plan, Report, SavedSecret, SettingsView } from '../library/readiness/types.ts';
export type { Change, ChangeDiff, ChangeSet, ChangeStatus, Conflict } from '../workspace/change-types.ts';
export type { Answer, InboxRequest, RequestKind } from '../inbox/types.ts';
export type { InputField, SkillKind, SkillSummary } from '../library/types.ts';
export type { Connection, ModelInfo, ModelsOverview, Price, ProviderId, ProviderView, Rates } from '../models/types.ts';
export type { Preferences } from '../runs/preferences.ts';
export type { RunDetail, RunStatus, RunSummary } from '../runs/types.ts';
export type { Artifact } from '../workspace/workspace.ts';
export type { NotificationCheck } from './host.ts';
export type { Preview } from './preview.ts';
export type { CommandName, Failure, InputOf, Notice, OutputOf };

/** Errors lose their fields on the way to the window, so a failure travels as data. */
export type Reply<Value> = { ok: true; value: Value } | { ok: false; failure: Failure & { fixUrl?: string } };

/** The desktop can also send the window to a route, as when a notification is clicked. */
export type WindowNotice = Notice | { topic: 'navigate'; route: string };

/** `window.skillbook`, as the preload offers it. */
export interface Bridge {
  invoke<Name extends CommandName>(name: Name, input: InputOf<Name>): Promise<Reply<OutputOf<Name>>>;
  /** Returns its own undo. */
  subscribe(listener: (notice: WindowNotice) => void): () => void;
  /** Where a dropped file or folder is on disk. */
  pathOf(file: File): string;
}
