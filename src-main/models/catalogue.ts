import { Problem } from '../base/problem.ts';
import { Setting } from '../store/settings.ts';
import type { Store } from '../store/store.ts';
import { environmentAddresses } from './access.ts';
import { proveToolUse } from './check.ts';
import { Connections } from './connections.ts';
import { Shelf } from './embedded/shelf.ts';
import { unwrap, variable } from './environment.ts';
import { Gate } from './gate.ts';
import { ProviderModel, slotsFor } from './model.ts';
import { libraryContextTokens, loadPriceLibrary, priceOf } from './prices.ts';
import { providers, refOf, splitFullRef, splitRef } from './providers/index.ts';
import type { Facts, Provider } from './providers/provider.ts';
import { Server, type Surroundings } from './server.ts';
import { ModelError } from './types.ts';
import type {
  Connection,
  Model,
  ModelCatalogue,
  ModelInfo,
  ModelsOverview,
  ProviderId,
  ProviderView,
  Rates,
} from './types.ts';

const DETECTION_MS = 2000;
const LIST_LIFE_MS = 5 * 60_000;
/** Someone is watching the set-up check, so it does not sit out a long back-off. */
const SET_UP_TIMING = { rateLimited: 5000, overloaded: 5000, failing: 1000 };

/** One provider as it is connected now. A new address or key makes a new one. */
interface Link {
  identity: string;
  server: Server;
  gate: Gate;
  models: Map<string, ProviderModel>;
  listed?: { until: number; facts: Promise<Facts[]> };
}

export class Catalogue implements ModelCatalogue {
  readonly #around: Surroundings;
  readonly #connections: Connections;
  readonly #default: Setting<string | null>;
  readonly #prices: Setting<Record<string, Rates>>;
  readonly #links = new Map<Provider, Link>();
  #priceEdits: Promise<unknown> = Promise.resolve();

  constructor(store: Store, around: Surroundings) {
    this.#around = around;
    this.#connections = new Connections(store, around);
    this.#default = new Setting<string | null>(store, 'models.default', null);
    this.#prices = new Setting(store, 'models.prices', {});
  }

  async resolve(ref?: string): Promise<Model> {
    const wanted = ref?.trim() || this.#defaultRef();
    if (!wanted) throw new ModelError('no-model', 'No model is set up yet. Connect one in Settings.');
    const { id, provider = await this.#providerServing(id) } = splitRef(wanted);
    const { server, gate, models } = await this.#link(provider);
    let model = models.get(id);
    if (!model) {
      const facts = this.#connections.savedFacts(provider, server.baseUrl).find((each) => each.id === id) ?? { id };
      models.set(id, (model = new ProviderModel(server, facts, gate, () => this.#prices.get()[refOf(id, provider)])));
    }
    if (provider.id === 'embedded') await new Shelf(server.home).pathOf(id);
    await model.learn();
    return model;
  }

  async overview(): Promise<ModelsOverview> {
    const views = Object.values(providers).map((provider) => this.#connections.view(provider));
    const fromEnvironment = variable(this.#around.env, 'SKILLBOOK_MODEL');
    const named = views.find(({ id }) => id === splitRef(fromEnvironment ?? '').provider?.id);
    const needsNoKeychain = named?.connected && named.keySource !== 'keychain';
    const { keychain } = this.#connections;
    return {
      providers: views,
      defaultModel: this.#defaultRef(),
      defaultFromEnvironment: fromEnvironment !== undefined,
      keychainAvailable: needsNoKeychain ? keychain.worked !== false : await keychain.available(),
      editedPrices: this.#prices.get(),
    };
  }

  async detectLocal(): ReturnType<ModelCatalogue['detectLocal']> {
    const around = { ...this.#around, timing: { lookUp: DETECTION_MS, ...this.#around.timing } };
    const detect = async (provider: Provider) => {
      const server = new Server(provider, this.#connections.likelyAddresses(provider), undefined, around);
      const models = await this.#modelInfos(server);
      return { provider: provider.id, baseUrl: server.baseUrl, models };
    };
    const found = await Promise.allSettled(
      Object.values(providers)
        .filter(({ local, id }) => local && id !== 'embedded')
        .map(detect),
    );
    return found.filter((result) => result.status === 'fulfilled').map(({ value }) => value);
  }

  async listModels(connection: Connection): Promise<ModelInfo[]> {
    return this.#modelInfos(await this.#connections.proposed(connection, SET_UP_TIMING));
  }

  async connect(
    connection: Connection,
    model: string,
    { makeDefault }: { makeDefault: boolean },
  ): Promise<ProviderView> {
    const id = unwrap(model);
    if (!id) throw new ModelError('unknown-model', 'Choose a model, or type its name.');
    const server = await this.#connections.proposed(connection, SET_UP_TIMING);
    const { provider } = server;
    await proveToolUse(new ProviderModel(server, { id }, new Gate(1)));
    // A custom server is never asked again, so all that it says is kept.
    const listed = await provider.list(server).catch(() => []);
    const facts = provider.id === 'custom' ? listed : listed.filter((each) => each.id === id);
    await this.#connections.save(server, { model: id, facts });
    this.#links.get(provider)?.models.clear();
    if (makeDefault || !this.#default.get()) await this.#default.set(refOf(id, provider));
    return this.#connections.view(provider);
  }

  async disconnect(id: ProviderId): Promise<void> {
    const provider = providers[id];
    await this.#connections.remove(provider);
    this.#links.delete(provider);
    // No other provider takes its place unasked: that could send private files to a paid service.
    if (splitRef(this.#default.get() ?? '').provider === provider) await this.#default.set(null);
  }

  async signIn(openBrowser: (url: string) => Promise<void>, signal: AbortSignal): Promise<void> {
    const { signInToOpenRouter } = await import('./sign-in.ts');
    const provider = providers.openrouter;
    const addresses = environmentAddresses(provider, this.#around.env) ?? provider.addresses;
    const server = new Server(provider, addresses, undefined, this.#around);
    const key = await signInToOpenRouter(server, openBrowser, signal);
    await this.#connections.save(new Server(provider, [server.baseUrl], key, this.#around));
  }

  async setDefault(ref: string): Promise<void> {
    await this.#default.set((await this.resolve(ref)).ref);
  }

  async setPrice(ref: string, rates: Rates | null): Promise<void> {
    const { id, provider } = splitFullRef(ref);
    const kept = rates && {
      input: rates.input,
      output: rates.output,
      cacheRead: rates.cacheRead,
      cacheWrite: rates.cacheWrite,
    };
    if (!Object.values(kept ?? {}).every((rate) => Number.isFinite(rate) && rate >= 0)) {
      throw new Problem('bad-price', 'A price is a number of dollars per million tokens, zero or more.');
    }
    const edit = () => {
      const { [refOf(id, provider)]: _replaced, ...others } = this.#prices.get();
      return this.#prices.set(kept ? { ...others, [refOf(id, provider)]: kept } : others);
    };
    await (this.#priceEdits = this.#priceEdits.then(edit, edit));
  }

  async close(): Promise<void> {
    await (await import('./embedded/host.ts')).unload();
  }

  #defaultRef(): string | undefined {
    return variable(this.#around.env, 'SKILLBOOK_MODEL') ?? this.#default.get() ?? undefined;
  }

  async #link(provider: Provider): Promise<Link> {
    const { addresses, key } = await this.#connections.current(provider);
    const identity = [key, ...addresses].join('\n');
    let link = this.#links.get(provider);
    if (link?.identity !== identity) {
      const server = new Server(provider, addresses, key, this.#around);
      this.#links.set(provider, (link = { identity, server, gate: new Gate(slotsFor(server)), models: new Map() }));
    }
    return link;
  }

  /** The connected provider that serves a bare id: first one where it was chosen, then one that lists it. */
  async #providerServing(id: string): Promise<Provider> {
    const usual = splitRef(this.#defaultRef() ?? '');
    if (usual.provider && usual.id === id) return usual.provider;
    const connected = [...new Set([usual.provider ?? [], Object.values(providers)].flat())]
      .map((provider) => this.#connections.view(provider))
      .filter((view) => view.connected);
    const chosen = connected.find(({ model }) => model === id);
    if (chosen) return providers[chosen.id];
    for (const provider of connected.map((view) => providers[view.id])) {
      const listed = await this.#listed(provider).catch(() => []);
      if (listed.some((facts) => facts.id === id || facts.id === `${id}:latest`)) return provider;
    }
    const names = Object.keys(providers).join(', ');
    const message = `No connected provider offers "${id}". Choose a model in Settings, or write model@provider with one of: ${names}.`;
    throw new ModelError('no-model', message);
  }

  async #listed(provider: Provider): Promise<Facts[]> {
    const link = await this.#link(provider);
    if (provider.id === 'custom') return this.#connections.savedFacts(provider, link.server.baseUrl);
    if (!link.listed || link.listed.until < Date.now()) {
      link.listed = { until: Date.now() + LIST_LIFE_MS, facts: provider.list(link.server) };
    }
    return link.listed.facts;
  }

  async #modelInfos(server: Server): Promise<ModelInfo[]> {
    const [listed] = await Promise.all([server.provider.list(server), loadPriceLibrary(server)]);
    const edited = this.#prices.get();
    return listed.map((facts) => ({
      id: facts.id,
      name: facts.name ?? facts.id,
      contextTokens: facts.contextTokens ?? libraryContextTokens(server, facts.id),
      tools: facts.tools,
      price: priceOf(server, facts, edited[refOf(facts.id, server.provider)], 0),
    }));
  }
}
