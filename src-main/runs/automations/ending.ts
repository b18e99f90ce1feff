import { basename } from 'node:path';
import { toFailure } from '../../base/problem.ts';
import type { Store } from '../../store/store.ts';
import type { Statement } from '../../store/writes.ts';
import { findFile, markMade } from './marks.ts';
import { changesOf, deliver } from './results.ts';
import { readAutomation, readFirings, save, updateAutomation, updateFiring } from './rows.ts';
import type { Host } from './starting.ts';
import type { Automation, Firing, News } from './types.ts';

const FAILURES_IN_A_ROW = 3;

export const failed = ({ id, automation }: Firing, message: string): Statement[] => [
  updateFiring(id, { state: 'failed', message, result: null }),
  [
    `UPDATE automations SET failures = failures + 1,
      state = iif(state = 'on' AND failures + 1 >= ?, 'failing', state) WHERE id = ?`,
    FAILURES_IN_A_ROW,
    automation,
  ],
];

/** What a run changed in the person's folders is its output too. The file that began it may be written over anew. */
async function markChanges({ history }: Host, firing: Firing, runId: string, makers: string[]): Promise<Statement[]> {
  const { accepted } = await changesOf(history, runId);
  const { conflicts } = await history.workspace(runId).changes.status();
  const untouched = new Set(conflicts.map(({ target }) => target));
  const files = await Promise.all(
    accepted.filter(({ target }) => !untouched.has(target)).map(({ target }) => findFile(target)),
  );
  return files.flatMap((file) => (file ? markMade(makers, file, { onlyVersion: file.path === firing.file }) : []));
}

/** Records what came of a run that has ended, and hands over its results. */
export async function conclude(host: Host, firing: Firing, runId: string): Promise<void> {
  const automation = readAutomation(host.store, firing.automation, { evenDeleted: true });
  const { status, failure, summary } = host.history.summary(runId);
  const makers = [automation.id, ...(JSON.parse(firing.makers) as string[])];
  const statements: Statement[] = [];
  try {
    statements.push(...(await markChanges(host, firing, runId, makers)));
    if (status === 'cancelled') statements.push(updateFiring(firing.id, { state: 'cancelled', told: 1 }));
    else if (status !== 'completed') statements.push(...failed(firing, failure?.message ?? summary));
    else {
      const result = await deliver(host, automation, firing, makers);
      statements.push(updateFiring(firing.id, { state: 'completed', result }));
      statements.push(updateAutomation(automation.id, { failures: 0 }));
    }
  } catch (error) {
    const why = toFailure(error).message;
    statements.push(...failed(firing, `The results could not be saved, but they are on the run’s page. ${why}`));
  }
  await save(host.store, statements);
}

function newsOf({ id, name, state, failures }: Automation, ended: Firing[]): News {
  const lost = ended.filter((firing) => firing.state === 'failed');
  const last = (lost.at(-1) ?? ended.at(-1)) as Firing;
  const why = `${last.file ? `${basename(last.file)}: ` : ''}${last.message}`;
  if (state === 'failing' && lost.length > 0) {
    return { automation: id, title: `Paused: ${name}`, body: `It failed ${failures} times in a row. ${why}` };
  }
  const title = `${lost.length > 0 ? 'Failed' : 'Finished'}: ${name}`;
  if (ended.length > 1) {
    const body =
      lost.length > 0
        ? `${lost.length} of ${ended.length} runs failed. ${why}`
        : `${ended.length} runs have saved their results.`;
    return { automation: id, title, body };
  }
  const body = lost.length > 0 ? why : `Saved as ${basename(last.result ?? '')}`;
  return { automation: id, title, body, runId: last.runId ?? undefined };
}

/** One piece of news for each automation that has come to rest, however many files it went through. */
export async function takeNews(store: Store, isAtWork: (automation: Automation) => boolean): Promise<News[]> {
  const untold = readFirings(store, `NOT told AND +state IN ('completed', 'failed')`);
  const news: News[] = [];
  for (const [id, ended] of Map.groupBy(untold, (firing) => firing.automation)) {
    const automation = readAutomation(store, id, { evenDeleted: true });
    if (isAtWork(automation)) continue;
    await save(
      store,
      ended.map((firing) => updateFiring(firing.id, { told: 1 })),
    );
    news.push(newsOf(automation, ended));
  }
  return news;
}
