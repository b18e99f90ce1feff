import { watch } from 'vue';
import type { BranchView, Value } from '../../../src-main/api/types.ts';
import { invoke } from '../../shared/bridge.ts';
import { useLive } from '../../shared/live.ts';
import { fieldLabel } from '../library/fields.ts';
import type { RunState } from '../runs/run-state.ts';
import type { State } from '../runs/status.ts';

// A flow's branches, as lanes of the timeline.

export const isFlowStep = ({ parent = '' }: BranchView, run: RunState): boolean =>
  run.branches.get(parent)?.kind === 'flow';

export const labelOf = (name: string): string => fieldLabel({ name, type: 'string', description: '', required: false });

function plain(value: Value, joint: string): string {
  if (Array.isArray(value)) return value.map((each) => plain(each, ', ')).join(joint);
  if (value === null || typeof value !== 'object') return String(value ?? '');
  return Object.entries(value)
    .map(([name, each]) => `${labelOf(name)}: ${plain(each, ', ')}`)
    .join(joint);
}

/** Undefined where the answer is not a record. */
export function fieldsIn(answer: string): { name: string; text: string }[] | undefined {
  try {
    if (!answer.startsWith('{')) return undefined;
    const record = JSON.parse(answer) as Record<string, Value>;
    return Object.entries(record).map(([name, value]) => ({ name, text: plain(value, '\n') }));
  } catch {
    return undefined;
  }
}

/** A flow's current step, or a step's answer. A long answer arrives cut short, so it cannot be parsed. */
export function flowWords({ progress, summary }: BranchView, state: State, isStep: boolean): string | undefined {
  if (state === 'running') return progress?.doing;
  if (!isStep || state !== 'completed' || !summary.startsWith('{"')) return undefined;
  return summary
    .replace(
      /([{,])"([\w-]+)":/g,
      (_, before: string, name: string) => `${before === ',' ? ' · ' : ''}${labelOf(name)}: `,
    )
    .replace(/\\n/g, ' ')
    .replace(/\\?["[\]{}]/g, '');
}

/** Why the answer of each of these branches was sent back, if it was. */
export function useRefusals(run: () => RunState, views: () => BranchView[]) {
  const answered = () => views().filter((view) => view.kind === 'agent' && view.collected && isFlowStep(view, run()));
  const { data, refresh } = useLive(async () => {
    const asked = Array.from(
      Map.groupBy(answered(), ({ parent = '' }) => parent),
      ([branch, children]) => invoke('flows.refusals', { id: run().id, branch, among: children.map(({ id }) => id) }),
    );
    return new Map((await Promise.all(asked)).flat().map(({ child, reason }) => [child, reason]));
  });
  watch(
    () =>
      answered()
        .map(({ id, parent = '' }) => `${id} ${run().branches.get(parent)?.seq}`)
        .join(),
    refresh,
  );
  return ({ id }: BranchView) => data.value?.get(id);
}
