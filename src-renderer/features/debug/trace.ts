import {
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CirclePause,
  CircleStop,
  CircleX,
  Hand,
  LoaderCircle,
} from '@lucide/vue';
import { computed, shallowRef, watch } from 'vue';
import type { BranchView, OutputOf } from '../../../src-main/api/types.ts';
import { n, t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import { useClock } from '../../shared/clock.ts';
import { duration } from '../../shared/format.ts';
import { useLive } from '../../shared/live.ts';
import type { RunState } from '../runs/run-state.ts';
import { isLive } from '../runs/status.ts';
import { studioRoute } from '../studio/routes.ts';
import { useDrafts } from '../timeline/drafts.ts';

type Traced = OutputOf<'flows.trace'>['steps'][number];
export type Tally = NonNullable<Traced['tally']>;
export type Trace = ReturnType<typeof useTrace>;
export type Step = Trace['steps']['value'][number];

const LOOKS = {
  pending: { icon: CircleDashed, tone: 'neutral' },
  working: { icon: LoaderCircle, tone: 'accent' },
  waiting: { icon: Hand, tone: 'warning' },
  paused: { icon: CirclePause, tone: 'warning' },
  done: { icon: CircleCheck, tone: 'success' },
  failed: { icon: CircleX, tone: 'danger' },
  skipped: { icon: CircleMinus, tone: 'neutral' },
  stopped: { icon: CircleStop, tone: 'neutral' },
} as const;
type StepState = keyof typeof LOOKS;

export const debugRoute = (skill: string, run: string, branch = 'root') => ({
  path: studioRoute({ id: skill, kind: 'flow' }),
  query: { run, branch: branch === 'root' ? undefined : branch },
});

export const tallyWords = ({ total, done, failed, rejected }: Tally): string =>
  [
    t('debug.tally.done', { done: n(done), total: n(total) }),
    failed > 0 && t('debug.tally.failed', { n: n(failed) }),
    rejected > 0 && t('debug.tally.rejected', { n: n(rejected) }),
  ]
    .filter(Boolean)
    .join(', ');

const lookOf = (state: StepState, ms: number) => ({
  ...LOOKS[state],
  state,
  busy: state === 'working',
  words: t(`debug.state.${state}`),
  time: ms > 0 ? duration(ms) : '',
});

/** The steps of the flow that a branch runs, kept fresh. `one` is how a step stands for its item, and `whole` for all. */
export function useTrace(run: () => RunState, view: () => BranchView) {
  const now = useClock();
  const place = { id: run().id, branch: view().id };
  /** The item of a loop that has been chosen. Without one, the latest is followed. */
  const item = shallowRef<{ loop: string; index: number }>();
  const { data, fault, refresh } = useLive(() => invoke('flows.trace', { ...place, item: item.value }));
  watch(
    [
      () => view().seq,
      () =>
        run()
          .requests.map(({ id }) => id)
          .join(),
      item,
    ],
    refresh,
  );

  function present(step: Traced) {
    const isGoing = view().status === 'running' && isLive(run());
    const atWork = isGoing ? 'working' : 'stopped';
    const state = step.state === 'working' ? atWork : (step.state ?? 'pending');
    const one = lookOf(state, step.spentMs + (step.since && isGoing ? now.value - step.since : 0));
    const { all, tally, loop } = step;
    const key = JSON.stringify([loop, step.node]);
    const count = step.index === undefined ? '' : t('debug.item.numbered', { n: n(step.index + 1) });
    if (!all || item.value?.loop === loop || state === 'paused' || state === 'waiting')
      return { ...step, key, one, whole: { ...one, words: tally ? tallyWords(tally) : one.words, count } };

    const countOf = (status: keyof typeof all) => t(`debug.all.${status}`, { n: n(all[status]) });
    const counted = (['working', 'failed', 'done', 'skipped'] as const).filter((status) => all[status] > 0);
    const whole = lookOf(counted[0] === 'working' ? atWork : (counted[0] ?? 'pending'), all.spentMs);
    const parts = (['done', 'working', 'failed', 'skipped'] as const)
      .filter((status) => all[status] > 0 && (isGoing || status !== 'working'))
      .map(countOf);
    return {
      ...step,
      key,
      one,
      whole: {
        ...whole,
        words: parts.join(', ') || whole.words,
        count: counted
          .filter((status) => status === 'done' || status === 'failed')
          .reverse()
          .map(countOf)
          .join(', '),
      },
    };
  }

  const steps = computed(() => (data.value?.steps ?? []).map(present));
  // Kept from now on, so that a step that is opened later shows what its model has written so far.
  const draftOf = useDrafts(place.id);
  return { place, item, draftOf, steps, questions: computed(() => data.value?.questions ?? []), fault, refresh };
}
