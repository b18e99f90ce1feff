import { useRouter } from 'vue-router';
import { useAttempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import { runRoute } from '../../shared/routes.ts';
import { openSetup } from '../models/setup-request.ts';
import { useModelsStore } from '../models/store.ts';

/** Starts turning a skill or a run into a flow, and shows that at work. */
export function useConvert() {
  const router = useRouter();
  const models = useModelsStore();
  const { once } = useAttempt();
  return (source: { skill: string } | { run: string }) =>
    models.lacksDefault ? openSetup() : once(async () => router.push(runRoute(await invoke('convert.start', source))));
}
