import { apply } from './apply/apply.ts';
import { recover, undo } from './apply/undo.ts';
import { type Ledger, withLedger } from './ledger.ts';
import { diff } from './review/diff.ts';
import { decline, freeze, loadSet, noSuchSet, toChangeSet } from './review/sets.ts';
import type { Site } from './site.ts';
import { attach } from './stand-ins/attach.ts';
import { attachMore } from './stand-ins/attach-more.ts';
import { clone, materialize } from './stand-ins/copies.ts';
import { freeLogs, freeStandIns, freeUndo, measure } from './stand-ins/free.ts';

/** Nothing looks at the originals while an apply or undo is half done. */
const whenWhole =
  <Rest extends unknown[], Result>(job: (site: Site, ledger: Ledger, ...rest: Rest) => Result) =>
  (site: Site, ...rest: Rest) =>
    withLedger(site, (ledger) => {
      recover(site, ledger);
      return job(site, ledger, ...rest);
    });

async function reportOf<Report>(job: Promise<Report | undefined>): Promise<Report> {
  const report = await job;
  if (!report) throw noSuchSet();
  return report;
}

/** All the work on a run's files that waits for the disk. */
export const jobs = {
  attach,
  attachMore: async (site: Site, paths: string[]) =>
    (await whenWhole(attachMore)(site, paths)) ?? attachMore(site, undefined, paths),
  materialize: whenWhole(materialize),
  async clone(site: Site, other: Site) {
    const hasLedger = await whenWhole((_, ledger) => (clone(site, ledger, other), true))(site);
    if (!hasLedger) clone(site, undefined, other);
  },
  freeze: whenWhole(freeze),
  getSet: (site: Site, setId: string) => toChangeSet(loadSet(site, setId)),
  diff,
  apply: (site: Site, setId: string, except: string[]) =>
    reportOf(
      withLedger(site, (ledger) => {
        const finished = recover(site, ledger);
        return finished?.setId === setId ? finished.report : apply(site, ledger, setId, except);
      }),
    ),
  decline: whenWhole(decline),
  undo: (site: Site) => reportOf(withLedger(site, (ledger) => undo(site, ledger))),
  recover: whenWhole(() => undefined),
  measure,
  async freeFiles(site: Site) {
    // First, since on a full disk the ledger needs the room.
    freeLogs(site);
    await withLedger(site, (ledger) => freeStandIns(site, ledger));
  },
  freeUndo: (site: Site) => withLedger(site, (ledger) => freeUndo(site, ledger)),
};

export type Jobs = typeof jobs;
