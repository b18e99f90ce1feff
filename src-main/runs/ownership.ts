import { CONNECTOR_KEYS, SERVER_KEY } from '../engine/connections.ts';
import type { Draft, Services } from '../engine/context.ts';
import { ROOT } from '../engine/events.ts';
import type { Journal } from '../engine/journal.ts';
import { OUTAGE_KEYS } from '../engine/outages.ts';
import { RunTree } from '../engine/run-tree.ts';
import { endProcesses } from '../executor/index.ts';
import type { ProcessRecord } from '../executor/types.ts';
import { insertOrder, readRun } from '../store/run-rows.ts';
import type { Store } from '../store/store.ts';
import { awaitsConsent, refillWorkspace } from './preparation.ts';
import type { RunFolder } from './run-folder.ts';
import { unattended } from './skill-tests/unattended.ts';
import type { RunSetup } from './types.ts';

export interface Holding {
  store: Store;
  services: Services;
  folder: RunFolder;
  journal: Journal;
  setup: RunSetup;
  onDraft: (draft: Draft) => void;
}

/** The processes of jobs that have no outcome: a crashed owner may have left them running. */
function leftoverProcesses(journal: Journal): ProcessRecord[] {
  const jobs = new Map<string, ProcessRecord[]>();
  for (const { id, status } of journal.views.values()) {
    if (status !== 'running') continue;
    for (const event of journal.read(id)) {
      const job = 'key' in event ? `${id} ${event.key}` : '';
      if (event.type === 'job.started') jobs.set(job, [...(jobs.get(job) ?? []), { marker: event.marker }]);
      if (event.type === 'job.spawned') jobs.get(job)?.push(event.process);
      if (event.type === 'tool.finished' || event.type === 'job.finished' || event.type === 'job.blocked')
        jobs.delete(job);
    }
  }
  const servers = journal
    .read(ROOT)
    .flatMap((event) => (event.type === 'job.spawned' && event.key === SERVER_KEY ? [event.process] : []));
  return [...jobs.values(), servers].flat();
}

/** Clears away what the last owner left behind. */
export async function takeOver({ store, services, journal, folder, setup }: Holding): Promise<void> {
  await endProcesses(leftoverProcesses(journal));
  // The outage may be over. If not, it is raised again.
  await services.inbox.withdraw(journal.runId, { keys: OUTAGE_KEYS });
  await services.inbox.withdraw(journal.runId, { keys: CONNECTOR_KEYS });
  await folder.makeFolders(setup);
  await folder.workspace(setup).changes.recover();
  // The tests that it was part of ended with its last owner.
  if (setup.test && readRun(store, journal.runId)?.status === 'running') {
    await store.write([insertOrder(journal.runId, { type: 'stop', branch: ROOT })], { topic: 'orders' });
  }
}

export function buildTree({ store, services, folder, journal, setup, onDraft }: Holding): RunTree {
  const tree: RunTree = new RunTree({
    ...services,
    ...unattended(store, services, setup, (reason) => void tree.stop(tree.root, reason)),
    journal,
    limits: setup.limits,
    model: setup.model,
    workspace: folder.workspace(setup),
    fileTools: setup.fileTools,
    attachments: setup.attachments,
    attachLater: awaitsConsent(setup) ? () => refillWorkspace(folder, setup) : undefined,
    install: setup.install,
    logsFolder: folder.logs,
    outputsFolder: folder.outputs,
    onDraft,
  });
  return tree;
}
