import { reactive } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../i18n.ts';
import { attempt, tell, useAttempt } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import { runRoute } from '../../shared/routes.ts';

/** What a person can do to a run. Without a branch, to all of it. */
export function useRunControls(id: string) {
  const router = useRouter();
  const { busy, once } = useAttempt();
  async function follow(carriesOn: Promise<string>) {
    const next = await carriesOn;
    // The same run may be on another page than its own, such as a conversation.
    if (next !== id) await router.push(runRoute(next));
  }

  return reactive({
    busy,
    pause: () => once(() => invoke('runs.pause', { id })),
    resume: () => once(() => invoke('runs.resume', { id })),
    // Never held back by other work.
    stop: (branch?: string) => attempt(() => invoke('runs.stop', { id, branch })),
    retry: (branch?: string, model?: string) => once(() => follow(invoke('runs.retry', { id, branch, model }))),
    rerun: (branch?: string) => once(() => follow(invoke('runs.rerun', { id, branch }))),
    export: () =>
      once(async () => {
        const [folder] = await invoke('app.choosePaths', { kind: 'folder' });
        if (folder) tell(t('runs.exported', { folder: await invoke('runs.export', { id, folder, inside: true }) }));
      }),
  });
}
