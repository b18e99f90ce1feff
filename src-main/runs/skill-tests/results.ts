import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { oneLine, sha256 } from '../../base/text.ts';
import type { Cases } from '../../library/cases/cases.ts';
import { MAX_EDITED_BYTES } from '../../library/editing/text-file.ts';
import { filesOf } from '../../library/editing/unit.ts';
import type { Skill } from '../../library/types.ts';
import { isLocked, tryLock } from '../../store/file-lock.ts';
import { statIfThere } from '../../workspace/paths.ts';
import { saveFile } from '../../workspace/workspace.ts';
import type { Results, Trial } from './types.ts';

const TOLD_FAILURES = 8;

/** What the person last ran, and the last comparison of a proposed edit. */
export const SLOTS = ['latest', 'proposal'] as const;
export type SlotName = (typeof SLOTS)[number];

export async function fingerprintOf(skill: Skill): Promise<string> {
  const parts: string[] = [];
  for (const { path, size } of await filesOf(skill)) {
    parts.push(path, size > MAX_EDITED_BYTES ? String(size) : sha256(await readFile(join(skill.folder, path))));
  }
  return sha256(parts.join('\n'));
}

/** Where one set of results is kept, so that any process can follow or stop the tests. */
export class Slot {
  /** For the versions that are being run. */
  readonly scratch: string;
  readonly #folder: string;

  constructor({ folder }: Cases, name: SlotName) {
    this.#folder = join(folder, '.results', name);
    this.scratch = join(this.#folder, 'skills');
  }

  /** Resolves with the release, unless tests are under way here. */
  async take(): Promise<(() => void) | undefined> {
    await mkdir(this.#folder, { recursive: true });
    return tryLock(this.#part('lock'));
  }

  async clear(): Promise<void> {
    for (const path of [this.scratch, this.#part('stop')]) await rm(path, { recursive: true, force: true });
  }

  write(results: Results): Promise<void> {
    return saveFile(this.#part('results.json'), JSON.stringify(results));
  }

  async read(): Promise<Results | undefined> {
    const file = this.#part('results.json');
    if (!(await statIfThere(file))) return undefined;
    const load = async () => JSON.parse(await readFile(file, 'utf8')) as Results;
    const seen = await load();
    if (seen.status !== 'running' || isLocked(this.#part('lock'))) return seen;
    // Its process has died, unless it finished a moment ago.
    const last = await load();
    const isDead = last.status === 'running' && last.id === seen.id;
    return isDead ? { ...last, status: 'stopped', current: undefined } : last;
  }

  askToStop(): Promise<void> {
    return saveFile(this.#part('stop'), '');
  }

  get mustStop(): boolean {
    return existsSync(this.#part('stop'));
  }

  #part(name: string): string {
    return join(this.#folder, name);
  }
}

type Verdict = 'better' | 'worse' | 'mixed' | 'same' | 'unclear';

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
const isDecided = ({ status }: Trial) => status !== 'undecided';
const passRate = (trials: Trial[]) => mean(trials.map(({ status }) => Number(status === 'passed')));

/** The second side against the first, on the cases that both decided. */
function verdictOf({ sides, status, trials }: Results): Verdict | undefined {
  if (sides.length < 2 || status === 'running') return undefined;
  const gains = [...Map.groupBy(trials.filter(isDecided), (trial) => trial.case).values()].flatMap((ofCase) => {
    const { 0: first, 1: second } = Object.groupBy(ofCase, ({ side }) => side);
    return first && second ? passRate(second) - passRate(first) : [];
  });
  const [better, worse] = [gains.some((gain) => gain > 0), gains.some((gain) => gain < 0)];
  if (better && worse) return 'mixed';
  if (worse) return 'worse';
  // What was left undone might have shown harm.
  if (status === 'stopped' || !trials.every(isDecided)) return 'unclear';
  return better ? 'better' : 'same';
}

/** The results with their sums. Cost and time are those of one run, on average. */
export function reportOf(results: Results) {
  const sides = results.sides.map((side, index) => {
    const trials = results.trials.filter((trial) => trial.side === index);
    const ran = trials.filter((trial) => isDecided(trial) && trial.runId);
    return {
      ...side,
      total: trials.length,
      passed: trials.filter(({ status }) => status === 'passed').length,
      passRate: passRate(trials),
      costUsd: mean(ran.map(({ costUsd }) => costUsd)),
      durationMs: Math.round(mean(ran.map(({ durationMs }) => durationMs))),
    };
  });
  return { ...results, sides, verdict: verdictOf(results) };
}

export type Report = ReturnType<typeof reportOf>;

/** For the optimizer: the cases that last failed on the skill as it is now, and their runs. */
export async function failingCases(cases: Cases): Promise<{ text: string; runIds: string[] }> {
  const kept = (await Promise.all(SLOTS.map((name) => new Slot(cases, name).read()))).filter((each) => !!each);
  const fingerprint = kept.length > 0 && (await fingerprintOf(cases.skill));
  const trials = kept
    .sort((a, b) => b.startedAt - a.startedAt)
    .map(({ trials, sides }) => trials.filter(({ side }) => sides[side]?.fingerprint === fingerprint));
  const failing = (await cases.list()).flatMap(({ id, stamp, test }) => {
    const newest = trials.map((each) => each.filter((trial) => trial.case === id && trial.stamp === stamp));
    const failed = newest.find((each) => each.length > 0)?.find(({ status }) => status === 'failed');
    return failed && test ? { ...failed, input: test.input ?? '' } : [];
  });
  const lines = failing
    .slice(0, TOLD_FAILURES)
    .map(
      ({ name, input, reasons }) => `- ${name}. Input: ${oneLine(input, 150)}\n  ${oneLine(reasons.join(' '), 300)}`,
    );
  return {
    text: lines.length > 0 ? `# Failing test cases\n${lines.join('\n')}` : '',
    runIds: failing.flatMap(({ runId }) => runId ?? []),
  };
}
