import type { SavedAnswer } from '../../library/cases/format.ts';
import type { Skill } from '../../library/types.ts';

/** Makes a run a test's: nobody attends it, and its changes reach no file. */
export interface TestSetup {
  answers: SavedAnswer[];
  /** The run's model wins over a skill's own. */
  oneModel?: true;
  /** Another version of a skill, which lies at `copy`, uses the packages that were installed for the skill. */
  borrows?: { copy: string; from: Pick<Skill, 'path' | 'packageRoot'> };
}

/** One of the one or two things that are tested. */
export interface Side {
  kind: 'present' | 'version' | 'path' | 'proposal';
  /** When the version was kept. */
  at?: number;
  path?: string;
  model?: string;
  /** Of the skill's files. */
  fingerprint: string;
  /** The skill has secrets, which another version of it is not given. */
  lacksSecrets?: boolean;
}

export interface Outcome {
  /** `undecided` says nothing of the skill: the budget ran out, say, or it needed a permission. */
  status: 'passed' | 'failed' | 'undecided';
  reasons: string[];
}

/** One run of one case. */
export interface Trial extends Outcome {
  case: string;
  name: string;
  stamp: string;
  side: number;
  runId?: string;
  /** The skill's own, without the judge's. */
  costUsd: number;
  durationMs: number;
}

export interface Results {
  id: string;
  startedAt: number;
  status: 'running' | 'finished' | 'stopped';
  /** Why it ended early, unless the person stopped it. */
  note?: string;
  sides: Side[];
  planned: number;
  trials: Trial[];
  current?: { name: string; runId: string };
  budgetUsd: number;
  /** With the judge's. */
  spentUsd: number;
  estimated: boolean;
}
