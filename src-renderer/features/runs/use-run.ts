import { computed } from 'vue';
import { invoke } from '../../shared/bridge.ts';
import { useLive } from '../../shared/live.ts';
import { applyReading, type RunState } from './run-state.ts';
import { isUnfinished } from './status.ts';

/** A run and its root branch, kept fresh. */
export function useRun(id: string) {
  const { data: run, ...rest } = useLive<RunState>(
    async (last) => applyReading(last, await invoke('runs.get', { id, afterSeq: last?.seq })),
    { on: ['runs'], pollWhile: isUnfinished },
  );
  return { run, root: computed(() => run.value?.branches.get('root')), ...rest };
}
