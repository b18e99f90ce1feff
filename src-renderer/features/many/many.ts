import { ref } from 'vue';
import type { InputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { useAction } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';

export const WAYS = ['once', 'folder', 'file'] as const;

/** Whether a skill is to run once, or for each file of a folder or row of a table, and the fields that those fill. */
export function useMany(skill: string) {
  const way = ref<(typeof WAYS)[number]>('once');
  const path = ref('');
  const filled = ref<string[]>([]);
  const { fault, run } = useAction();

  function survey(each: string) {
    path.value = '';
    filled.value = [];
    return run(async () => {
      if (!each) return;
      const { over, fields } = await invoke('many.survey', { skill, each });
      way.value = over === 'files' ? 'folder' : 'file';
      path.value = each;
      filled.value = fields;
    });
  }

  function choose(chosen: (typeof WAYS)[number]): void {
    way.value = chosen;
    void survey('');
  }

  /** Resolves with the run's id. */
  async function start(request: InputOf<'runs.start'>): Promise<string> {
    if (way.value === 'once') return invoke('runs.start', request);
    if (!path.value) throw new Error(t(`many.missing.${way.value}`));
    return invoke('many.start', { ...request, each: path.value });
  }

  return { way, path, filled, fault, survey, choose, start };
}

export type Many = ReturnType<typeof useMany>;
