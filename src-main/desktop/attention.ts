import { app, dialog } from 'electron';
import { invokerFor } from '../api/invoke.ts';
import type { Runtime } from '../api/runtime.ts';
import { toFailure } from '../base/problem.ts';
import { throttle } from '../base/waiting.ts';
import type { InboxRequest } from '../inbox/types.ts';
import { isAutomated, readAutomations } from '../runs/automations/rows.ts';
import type { Automation, News } from '../runs/automations/types.ts';
import type { RunSummary } from '../runs/types.ts';
import { TEST_RUN } from '../store/run-rows.ts';
import { EndingNotes } from './ending-notes.ts';
import { openUrl } from './host.ts';
import { RequestNotes } from './request-notes.ts';
import type { Act } from './request-view.ts';
import type { System } from './system.ts';
import { TrayIcon } from './tray.ts';
import type { Windows } from './windows.ts';

const REQUESTS_MS = 30;
const RUNS_MS = 500;
/** Another process that is killed tells nobody that its run has stopped. */
const FOREIGN_RUNS_MS = 5000;
/** Focus and servers flicker, as when a window opens, and that should neither raise a window nor end the app. */
const SETTLE_MS = 400;

/** Keeps notifications, the tray, the badge and the approval window in step with the inbox and the runs. */
export class Attention {
  readonly #runtime: Runtime;
  readonly #windows: Windows;
  readonly #system: System;
  readonly #requestNotes: RequestNotes;
  readonly #endingNotes: EndingNotes;
  readonly #undo: (() => void)[];
  #tray: TrayIcon | undefined;
  #requests: InboxRequest[] = [];
  #runs: RunSummary[] = [];
  #automations: Automation[] = [];
  /** What was open when the person closed the approval window. Only another request brings it back. */
  #waved = new Set<string>();
  #isSettling = false;
  #closed = false;

  constructor(runtime: Runtime, windows: Windows, system: System) {
    this.#runtime = runtime;
    this.#windows = windows;
    this.#system = system;
    const perform = (act: Act) => void this.#perform(act);
    const review = () => this.#review();
    this.#requestNotes = new RequestNotes(system.notifier, perform);
    this.#endingNotes = new EndingNotes(system.notifier, perform, review);

    const readRuns = throttle(() => this.#safely(() => this.#readRuns()), RUNS_MS);
    const readRequests = throttle(() => this.#safely(() => this.#readRequests()), REQUESTS_MS);
    const poll = setInterval(() => this.#runs.some(({ origin }) => origin !== 'app') && readRuns(), FOREIGN_RUNS_MS);
    this.#undo = [
      runtime.store.subscribe('inbox', readRequests),
      runtime.store.subscribe('runs', readRuns),
      runtime.store.subscribe('orders', readRuns),
      runtime.store.subscribe('automations', readRuns, { polls: false }),
      () => clearInterval(poll),
    ];
    system.notifier.on('change', review);
    windows.on('change', review);
    windows.on('approvalDismissed', () => (this.#waved = new Set(this.#requests.map(({ id }) => id))));
    void runtime.runsLoaded.promise.then((runs) =>
      runs.on('released', (id) => {
        this.#safely(() => this.#announce(runtime.history.summary(id)));
        readRuns();
      }),
    );
    readRequests();
    void this.#findTray();
  }

  tell({ title, body, automation, runId }: News): void {
    const route = runId ? `/runs/${runId}` : `/automations?open=${automation}`;
    this.#safely(() => void this.#endingNotes.show(title, body, route));
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#undo.forEach((each) => each());
    this.#tray?.destroy();
    await this.#system.notifier.close();
  }

  /** The window reports a database that cannot be read, and must stay up to do so. */
  #safely(step: () => unknown): void {
    try {
      if (!this.#closed) step();
    } catch (error) {
      console.error(error);
    }
  }

  #announce(run: RunSummary): void {
    // An automation tells of its own runs, once their results are saved.
    const isTold = run.status !== 'interrupted' && isAutomated(this.#runtime.store, run.id);
    if (isTold || run.skill.startsWith(TEST_RUN)) return;
    if (!this.#windows.isMainInFront) void this.#endingNotes.announce(run);
  }

  #readRequests(): void {
    this.#requests = this.#runtime.inbox.open();
    this.#requestNotes.update(this.#requests);
    this.#windows.showCount(this.#requests.length);
    // In the same breath, because a second change to the tray's menu would close it under the pointer.
    this.#readRuns();
    this.#review();
  }

  #readRuns(): void {
    this.#runs = this.#runtime.history.list({ unfinished: true }).filter(({ status }) => status !== 'interrupted');
    this.#automations = readAutomations(this.#runtime.store);
    this.#tray?.update(this.#requests, this.#runs, this.#automations);
    if (!this.#tray) this.#review();
  }

  async #findTray(): Promise<void> {
    const isThere = await this.#system.hasTray();
    if (this.#closed) return;
    if (isThere) {
      this.#tray ??= new TrayIcon((act) => void this.#perform(act));
      this.#tray.update(this.#requests, this.#runs, this.#automations);
    } else {
      this.#tray?.destroy();
      this.#tray = undefined;
    }
  }

  get #needsApprovalWindow(): boolean {
    const isServed = this.#tray !== undefined && this.#system.notifier.ability === 'buttons';
    return !isServed && !this.#windows.isMainInFront && this.#requests.some(({ id }) => !this.#waved.has(id));
  }

  /** Takes the approval window away at once, and decides the rest a moment later. */
  #review(): void {
    if (this.#closed) return;
    if (!this.#needsApprovalWindow) this.#windows.closeApproval();
    if (this.#isSettling) return;
    this.#isSettling = true;
    setTimeout(() => {
      void this.#findTray().then(() => {
        this.#isSettling = false;
        this.#safely(() => this.#settle());
      });
    }, SETTLE_MS);
  }

  #settle(): void {
    if (this.#needsApprovalWindow) this.#windows.showApproval();
    else this.#windows.closeApproval();

    // With no window and no tray, nothing would show that the app is still there.
    if (this.#tray || this.#windows.main || this.#requests.length > 0 || this.#endingNotes.isShowing) return;
    if (this.#automations.some(({ state }) => state === 'on')) return;
    if (!this.#runtime.history.list({ unfinished: true }).some(isAtWork)) app.quit();
  }

  async #perform(act: Act): Promise<void> {
    const invoke = invokerFor(this.#runtime, 'desktop');
    try {
      if (act.type === 'open') await this.#windows.showMain(act.route);
      else if (act.type === 'link') await openUrl(act.url);
      else if (act.type === 'answer') await invoke('inbox.answer', { id: act.id, ...act.answer });
      else if (act.verb === 'run') await invoke('automations.runNow', { id: act.id });
      else await invoke('automations.setPaused', { id: act.id, paused: act.verb === 'pause' });
    } catch (error) {
      const { code, message } = toFailure(error);
      if (code === 'request-closed' || this.#closed) return;
      const what = act.type === 'answer' ? 'Your answer was not saved' : 'That did not work';
      await dialog.showMessageBox({ type: 'error', title: 'Skillbook', message: what, detail: message });
    }
  }
}

const isAtWork = ({ status, paused }: RunSummary) => status !== 'interrupted' && !paused;
