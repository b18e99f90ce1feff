import { EventEmitter } from 'node:events';
import { type FSWatcher, watch } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { newId } from '../../base/ids.ts';
import { toFailure } from '../../base/problem.ts';
import { tryLock } from '../../store/file-lock.ts';
import { readRun } from '../../store/run-rows.ts';
import { statIfThere } from '../../workspace/paths.ts';
import { Arrivals } from './arrivals.ts';
import { conclude, failed, takeNews } from './ending.ts';
import { findFile, forgetFileOf, isAsQueued } from './marks.ts';
import { firstQueued, insertFiring, isBusy, readAutomation, readAutomations, runningFirings, save } from './rows.ts';
import { updateAutomation, updateFiring } from './rows.ts';
import { dayOf, dueAt, machineZone, timeAfter } from './schedule.ts';
import { endOf } from './spending.ts';
import { fitUnderCap, type Host, planOf } from './starting.ts';
import type { Automation, Firing, News, Schedule, Trouble } from './types.ts';

/** How long a file must lie still. */
const SETTLE_MS = 2000;
/** A time that is met later than this was missed. */
const LATE_MS = 2 * 60_000;
/** Nothing announces that the clock was set, or that a network drive has changed. */
const LONGEST_REST_MS = 60 * 60_000;
/** Nor that another process has died. */
const RETRY_MS = 5000;

/** Fires automations, in the one process that holds the lock. All that it knows is on record, so any can take over. */
export class Scheduler extends EventEmitter<{ news: [News] }> {
  readonly #host: Host;
  readonly #arrivals: Arrivals;
  readonly #undo: (() => void)[];
  #unlock: (() => void) | undefined;
  #zoneWatch: FSWatcher | undefined;
  #timer: NodeJS.Timeout | undefined;
  #wakeAt = Infinity;
  #work: Promise<void> | undefined;
  #isStale = false;
  /** Even a write that fails rings the bell, so after one only the timer is heeded. */
  #hasFailed = false;
  #closed = false;

  constructor(host: Host, { settleMs = SETTLE_MS } = {}) {
    super();
    this.#host = host;
    const look = () => this.#look();
    this.#arrivals = new Arrivals(host, settleMs, look);
    const topics = ['automations', 'settings', 'inbox'] as const;
    this.#undo = topics.map((topic) => host.store.subscribe(topic, look, { polls: false }));
    void host.runsLoaded.promise.then((runs) => runs.on('released', look));
    look();
  }

  /** For when the computer wakes: timers stand still in sleep, and it may be in another time zone. */
  async wake(): Promise<void> {
    for (const each of this.#arrivals.watches.values()) each.recheck();
    this.#hasFailed = false;
    this.#look();
    await this.#work;
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#undo.forEach((each) => each());
    await this.#work;
    clearTimeout(this.#timer);
    this.#zoneWatch?.close();
    await this.#arrivals.watchFor([]);
    this.#unlock?.();
  }

  #look(): void {
    this.#isStale = true;
    if (!this.#closed && !this.#hasFailed) this.#work ??= this.#catchUp();
  }

  async #catchUp(): Promise<void> {
    do {
      this.#isStale = false;
      this.#wakeAt = Infinity;
      await this.#advance().catch((error: unknown) => {
        console.error(error);
        this.#wakeBy(Date.now() + LATE_MS);
        this.#hasFailed = true;
      });
    } while (this.#isStale && !this.#closed && !this.#hasFailed);
    this.#work = undefined;
    clearTimeout(this.#timer);
    const rest = Math.min(Math.max(1, this.#wakeAt - Date.now()), LONGEST_REST_MS);
    if (this.#wakeAt < Infinity) this.#timer = setTimeout(() => void this.wake(), rest);
  }

  #wakeBy(time: number): void {
    this.#wakeAt = Math.min(this.#wakeAt, time);
  }

  async #advance(): Promise<void> {
    const { store } = this.#host;
    this.#unlock ??= tryLock(join(store.home, 'automations.lock'), 0);
    if (!this.#unlock) return this.#wakeBy(Date.now() + RETRY_MS);

    for (const firing of runningFirings(store)) await this.#follow(firing);
    const automations = readAutomations(store);
    await this.#arrivals.watchFor(automations.filter(({ state }) => state === 'on'));
    // Starting a run takes time, in which the person may have paused or edited the next.
    for (const { id } of automations)
      if (!this.#closed) await this.#serve(readAutomation(store, id, { evenDeleted: true }));
    const isAtWork = ({ id, state, trouble }: Automation) =>
      state === 'on' && isBusy(store, id) && trouble?.code !== 'cap' && trouble?.code !== 'folder';
    for (const news of await takeNews(store, isAtWork)) this.emit('news', news);
  }

  async #serve(automation: Automation): Promise<void> {
    const { store } = this.#host;
    const { id, name, state, trigger } = automation;
    if (state === 'on') this.#wakeBy(Date.now() + LONGEST_REST_MS);
    if (state === 'on' && trigger.type === 'schedule') await this.#keepTime(automation, trigger.schedule);

    const watch = this.#arrivals.watches.get(id);
    // Until its first look, a watch cannot tell whether the trouble on record is over.
    if (watch && !watch.hasLooked) return;
    let trouble = watch?.trouble;
    const next = firstQueued(store, id, { onlyAskedFor: state !== 'on' });
    const isFree = trouble?.code !== 'folder' && !runningFirings(store).some((firing) => firing.automation === id);
    if (next && isFree) trouble = (await this.#start(automation, next)) ?? trouble;

    if (trouble?.message === automation.trouble?.message) return;
    await save(store, [updateAutomation(id, { trouble: trouble ? JSON.stringify(trouble) : null })]);
    if (trouble?.code === automation.trouble?.code || (trouble?.code !== 'folder' && trouble?.code !== 'cap')) return;
    this.emit('news', { automation: id, title: `Waiting: ${name}`, body: trouble.message });
  }

  async #keepTime({ id, next }: Automation, schedule: Schedule): Promise<void> {
    const { store } = this.#host;
    this.#watchZone();
    const [now, zone] = [Date.now(), machineZone()];
    const due = dueAt(schedule, next, now, zone);
    const coming = due > now ? due : timeAfter(schedule, now, zone);
    this.#wakeBy(coming);
    const statements = [updateAutomation(id, { next_at: coming, zone })];
    if (due <= now) {
      const message = isBusy(store, id) ? 'The run before it had not finished.' : null;
      const cause = now - due > LATE_MS ? 'missed' : 'schedule';
      statements.push(insertFiring({ automation: id, cause, dueAt: due, message }));
    }
    if (coming !== next?.at || zone !== next.zone) await save(store, statements);
  }

  /** macOS and Linux change their time zone by replacing this link. */
  #watchZone(): void {
    if (process.platform === 'win32') return;
    try {
      this.#zoneWatch ??= watch('/etc', (_, name) => name === 'localtime' && this.#look()).on('error', () => {});
    } catch {
      // The system is out of watches: the hourly look serves.
    }
  }

  /** Resolves with why it must wait, if it must. */
  async #start(automation: Automation, firing: Firing): Promise<Trouble | undefined> {
    const { store } = this.#host;
    if (firing.file) {
      const file = await findFile(firing.file);
      // A newer version gets a turn of its own, once it is whole.
      if (!file || (firing.cause === 'file' && !isAsQueued(store, firing.id, file)))
        return this.#passOver(automation, firing, firing.file);
    }
    try {
      const plan = await planOf(this.#host, automation, firing.file);
      const obstacle = await fitUnderCap(this.#host, plan);
      const zone = machineZone();
      if (obstacle) this.#wakeBy(endOf(dayOf(Date.now(), zone), zone));
      if (obstacle || this.#closed) return obstacle;
      // The id is on record first, so that after a crash the run is found, and not begun a second time.
      const runId = newId();
      const isWanted = await save(store, [updateFiring(firing.id, { state: 'running', run_id: runId })]);
      if (isWanted) await (await this.#host.runs()).launch(plan, runId);
    } catch (error) {
      await save(store, [...failed(firing, toFailure(error).message), updateFiring(firing.id, { run_id: null })]);
    }
    return undefined;
  }

  /** The file is forgotten, so that it is still run if it was only renamed, or comes back. */
  async #passOver({ id }: Automation, firing: Firing, file: string): Promise<undefined> {
    const watch = this.#arrivals.watches.get(id);
    const message = 'The file had been moved, deleted or replaced before its turn.';
    const isFolderGone = watch && !(await statIfThere(watch.folder)) && !(await statIfThere(dirname(file)));
    const skipped = updateFiring(firing.id, { state: 'skipped', message, told: 1 });
    if (!isFolderGone) await save(this.#host.store, [skipped, forgetFileOf(firing.id)]);
    watch?.recheck({ always: true });
  }

  async #follow(firing: Firing): Promise<void> {
    const { store, history } = this.#host;
    const runId = firing.runId as string;
    const runs = await this.#host.runs();
    if (runs.active.includes(runId) || this.#closed) return;
    const status = readRun(store, runId)?.status;
    if (!status) {
      await rm(history.folder(runId).path, { recursive: true, force: true });
      await save(store, [updateFiring(firing.id, { state: 'queued', run_id: null })]);
    } else if (status !== 'running') await conclude(this.#host, firing, runId);
    // One that a full disk interrupted waits for the person, as any run does.
    else if (!history.interruptions.has(runId) && !runs.adopt(runId)) this.#wakeBy(Date.now() + RETRY_MS);
  }
}
