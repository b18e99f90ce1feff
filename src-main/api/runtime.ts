import { homeFolder } from '../base/locations.ts';
import type { Services } from '../engine/context.ts';
import { Grants } from '../inbox/grants.ts';
import { Inbox } from '../inbox/inbox.ts';
import type { Connectors } from '../library/connectors/connectors.ts';
import { openLibrary } from '../library/index.ts';
import type { Readiness } from '../library/readiness/types.ts';
import type { Skill, SkillLibrary } from '../library/types.ts';
import type { ModelCatalogue } from '../models/types.ts';
import type { Scheduler } from '../runs/automations/scheduler.ts';
import { History } from '../runs/history.ts';
import { SavedPreferences } from '../runs/preferences.ts';
import type { Runs } from '../runs/runs.ts';
import type { Origin } from '../runs/types.ts';
import { readRunsToResume } from '../store/run-rows.ts';
import { Store } from '../store/store.ts';
import { webSearchOf } from './commands/formats.ts';
import { installerOf } from './commands/install.ts';
import { searchOf } from './commands/search.ts';
import type { DesktopHost } from './host.ts';

export interface RuntimeOptions {
  origin: Origin;
  env?: NodeJS.ProcessEnv;
  /** How to reach model providers. The desktop passes one that knows the system's proxy and certificates. */
  fetch?: typeof fetch;
  fetchPages?: Services['fetchPages'];
  /** The system's proxy for an address, for programs that download. */
  proxyFor?: (url: string) => Promise<string | undefined>;
  desktop?: DesktopHost;
  /** Lets a program that embeds Skillbook bring its own model and skills. */
  services?: (usual: Services) => Partial<Services>;
}

/** Everything that a front needs, assembled once. The engine and the providers load on first use. */
export class Runtime {
  readonly store: Store;
  readonly inbox: Inbox;
  readonly library: SkillLibrary;
  readonly history: History;
  readonly preferences: SavedPreferences;
  readonly grants: Grants;
  readonly options: RuntimeOptions;
  /** Told of the runs service when it has loaded. */
  readonly runsLoaded = Promise.withResolvers<Runs>();
  #models: Promise<ModelCatalogue> | undefined;
  #readiness: Promise<Readiness> | undefined;
  #connectors: Promise<Connectors> | undefined;
  readonly #parts = new Map<unknown, Promise<{ close?(): Promise<void> }>>();
  #runs: Promise<Runs> | undefined;
  #scheduler: Promise<Scheduler> | undefined;

  /** Throws a Problem where the data cannot be opened, and leaves it untouched. */
  static async open(options: RuntimeOptions): Promise<Runtime> {
    return new Runtime(await Store.open(homeFolder(options.env ?? process.env)), options);
  }

  private constructor(store: Store, options: RuntimeOptions) {
    this.store = store;
    this.options = options;
    this.inbox = new Inbox(store, async (secret, value) => (await this.connectors()).keep(secret, value));
    this.library = openLibrary({ home: store.home, cwd: options.origin === 'cli' ? process.cwd() : undefined });
    this.history = new History(store, this.inbox);
    this.preferences = new SavedPreferences(store);
    this.grants = new Grants(store);
  }

  models(): Promise<ModelCatalogue> {
    const { env = process.env, fetch } = this.options;
    return (this.#models ??= import('../models/index.ts').then(({ createModels }) =>
      createModels({ store: this.store, env, fetch }),
    ));
  }

  readiness(): Promise<Readiness> {
    const { env = process.env, fetch, proxyFor } = this.options;
    const connectorReady = async (skill: Skill, name: string) => (await this.connectors()).ready(skill, name);
    const webSearchReady = async ({ model }: Skill) => (await webSearchOf(this)).ready(model);
    return (this.#readiness ??= import('../library/readiness/index.ts').then(({ createReadiness }) =>
      createReadiness({ store: this.store, env, fetch, proxyFor, connectorReady, webSearchReady }),
    ));
  }

  connectors(): Promise<Connectors> {
    const { env = process.env, fetch, proxyFor } = this.options;
    return (this.#connectors ??= import('../library/connectors/connectors.ts').then(
      ({ Connectors }) => new Connectors({ store: this.store, env, fetch, proxyFor }),
    ));
  }

  /** What `create` makes of this runtime, made once, on first use, and closed with it. */
  part<Part extends object>(create: (runtime: Runtime) => Promise<Part>): Promise<Part> {
    if (!this.#parts.has(create)) this.#parts.set(create, create(this));
    return this.#parts.get(create) as Promise<Part>;
  }

  runs(): Promise<Runs> {
    return (this.#runs ??= this.#loadRuns());
  }

  /** Fires automations from this process, whenever no other does, until it closes. */
  serveAutomations(options?: { settleMs?: number }): Promise<Scheduler> {
    return (this.#scheduler ??= import('../runs/automations/scheduler.ts').then(
      ({ Scheduler }) => new Scheduler(this, options),
    ));
  }

  /** Resumes the runs that this kind of process was driving when it last ended. */
  async resumeOwnRuns(): Promise<void> {
    for (const id of readRunsToResume(this.store, this.options.origin)) (await this.runs()).adopt(id);
    // Whoever began it, an Apply that was cut short must not leave the person's files half moved.
    for (const { id, status } of this.history.list({ unfinished: true })) {
      if (status !== 'interrupted' || !(await this.history.workspace(id).changes.status()).unfinished) continue;
      (await this.runs()).adopt(id);
    }
  }

  /** Resolves once every process has ended and the database has closed. Unfinished runs can be resumed. */
  async close(): Promise<void> {
    await (await this.#scheduler)?.close();
    await (await this.#runs)?.close();
    await (await this.#readiness)?.close();
    await (await this.#models)?.close();
    await Promise.allSettled(Array.from(this.#parts.values(), async (part) => (await part).close?.()));
    await Promise.all([this.library.close(), this.store.close()]);
  }

  async #loadRuns(): Promise<Runs> {
    const [{ Runs }, { sandboxStatus }, models] = await Promise.all([
      import('../runs/runs.ts'),
      import('../executor/index.ts'),
      this.models(),
    ]);
    const { inbox, grants, store, options } = this;
    const readiness = () => this.readiness();
    const usual: Services = {
      skills: { ...this.library, search: async (...request) => (await searchOf(this)).search(...request) },
      models,
      inbox,
      grants,
      readiness,
      connectors: () => this.connectors(),
      installer: () => installerOf(this),
      webSearch: () => webSearchOf(this),
      setUpMeaning: async () => (await searchOf(this)).setUpMeaning(),
      sandboxStatus,
      home: store.home,
      fetchPages: options.fetchPages,
    };
    const runs = new Runs(
      this.store,
      this.history,
      { ...usual, ...this.options.services?.(usual) },
      this.options.origin,
    );
    this.runsLoaded.resolve(runs);
    return runs;
  }
}
