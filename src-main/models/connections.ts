import { randomUUID } from 'node:crypto';
import { Problem } from '../base/problem.ts';
import { sha256 } from '../base/text.ts';
import { Setting } from '../store/settings.ts';
import type { Store } from '../store/store.ts';
import { environmentAddresses, environmentKey, notSetUp, pastedAddresses, requireKey } from './access.ts';
import { originOf } from './address.ts';
import { readKey, unwrap, variable } from './environment.ts';
import { Keychain } from './keychain.ts';
import { needsKey, providers, splitRef } from './providers/index.ts';
import type { Facts, Provider } from './providers/provider.ts';
import { Server, type Surroundings } from './server.ts';
import { HOSTED_TIMING } from './timing.ts';
import { ModelError, type Connection, type ProviderView } from './types.ts';

interface Saved {
  baseUrl: string;
  model?: string;
  /** Where the key for `baseUrl` is. The id changes with the key, so that other processes read it again. */
  key?: { in: 'keychain' | 'memory'; id: string };
  /** The custom address was set while SKILLBOOK_API_KEY held another server's key. */
  shunsEnvironmentKey?: boolean;
}

/** Each provider's address and key, from the environment, the settings and the keychain, in that order. */
export class Connections {
  readonly keychain: Keychain;
  readonly #store: Store;
  readonly #around: Surroundings;
  readonly #keys = new Map<string, Promise<string | undefined>>();

  constructor(store: Store, around: Surroundings) {
    this.#store = store;
    this.#around = around;
    this.keychain = new Keychain(around.env, around.timing?.keychain ?? HOSTED_TIMING.keychain);
  }

  /** Never opens the keychain, which may ask for a password. */
  view(provider: Provider): ProviderView {
    const { id, name, local, getUrl } = provider;
    const fixed = { id, name, local, needsKey: needsKey(provider), canSignIn: id === 'openrouter', getUrl };
    try {
      const { saved, baseUrl, keySource, connected } = this.#standing(provider);
      return { ...fixed, baseUrl: id === 'embedded' ? '' : baseUrl, connected, keySource, model: saved?.model };
    } catch (error) {
      // A mistyped variable is reported when its provider is used.
      if (!(error instanceof ModelError)) throw error;
      return { ...fixed, baseUrl: '', connected: false, keySource: 'none' };
    }
  }

  /** The address and key in force. Throws `no-model` where there are none. */
  async current(provider: Provider): Promise<{ addresses: string[]; key: string | undefined }> {
    const { saved, addresses, baseUrl, connected } = this.#standing(provider);
    // An embedded model needs only its file.
    if (!connected && provider.id !== 'embedded')
      throw saved?.key?.in === 'memory' ? forgotten(provider) : notSetUp(provider);
    return {
      addresses,
      key: requireKey(provider, await this.#keyFor(provider, baseUrl, saved), () => notSetUp(provider)),
    };
  }

  /** The server that someone is setting up, with the saved or usual value for whatever they left blank. */
  async proposed(connection: Connection, timing: Surroundings['timing']): Promise<Server> {
    const provider = providers[connection.provider];
    const saved = this.#saved(provider).get();
    const typed = unwrap(connection.baseUrl ?? '');
    const usual = this.#addresses(provider, saved);
    const addresses = typed && typed !== usual[0] ? pastedAddresses(provider, typed) : usual;
    if (!addresses[0]) throw new ModelError('unreachable', 'Enter the address of the server.');
    const pasted = readKey(connection.key) ?? (await this.#keyFor(provider, addresses[0], saved));
    const missing = () =>
      new ModelError('bad-key', `Paste your ${provider.name} key first.`, { fixUrl: provider.getUrl });
    const around = { ...this.#around, timing: { ...timing, ...this.#around.timing } };
    return new Server(provider, addresses, requireKey(provider, pasted, missing), around);
  }

  /** Where a local program may be running now. */
  likelyAddresses(provider: Provider): string[] {
    const saved = this.#saved(provider).get();
    return (
      environmentAddresses(provider, this.#around.env) ?? [
        ...new Set([saved?.baseUrl ?? [], provider.addresses].flat()),
      ]
    );
  }

  /** What the provider said of its models when it was connected at this address. */
  savedFacts(provider: Provider, baseUrl: string): Facts[] {
    const saved = this.#saved(provider).get();
    return saved && originOf(saved.baseUrl) === originOf(baseUrl) ? this.#facts(provider).get() : [];
  }

  async save({ provider, baseUrl, key }: Server, chosen?: { model: string; facts: Facts[] }): Promise<void> {
    const before = this.#saved(provider).get();
    const moved = before && originOf(before.baseUrl) !== originOf(baseUrl);
    const fromEnvironment = key === readKey(this.#environmentKey(provider, baseUrl, before));
    const saved: Saved = { baseUrl, model: chosen?.model ?? before?.model, key: moved ? undefined : before?.key };
    if (key && !fromEnvironment) {
      const kept = await this.keychain.set(this.#account(provider, baseUrl), key);
      saved.key = { in: kept ? 'keychain' : 'memory', id: randomUUID() };
      this.#keys.set(saved.key.id, Promise.resolve(key));
    }
    if (provider.id === 'custom' && variable(this.#around.env, ...provider.keyVariables)) {
      saved.shunsEnvironmentKey = !(key && fromEnvironment);
    } else if (!moved) saved.shunsEnvironmentKey = before?.shunsEnvironmentKey;
    if (chosen) await this.#facts(provider).set(chosen.facts);
    await this.#saved(provider).set(saved);
    if (moved) await this.#deleteKey(provider, before);
  }

  async remove(provider: Provider): Promise<void> {
    const saved = this.#saved(provider).get();
    if (saved && !(await this.#deleteKey(provider, saved))) {
      throw new Problem(
        'keychain-locked',
        'The key could not be removed from your keychain. Unlock it, then try again.',
      );
    }
    await this.#saved(provider).set(null);
  }

  #standing(provider: Provider) {
    const saved = this.#saved(provider).get();
    const addresses = this.#addresses(provider, saved);
    const [baseUrl = ''] = addresses;
    const stored = storedKey(saved, baseUrl);
    const lost = stored?.in === 'memory' && !this.#keys.has(stored.id);
    let keySource: ProviderView['keySource'] = lost ? 'none' : (stored?.in ?? 'none');
    if (baseUrl && this.#environmentKey(provider, baseUrl, saved)) keySource = 'environment';

    const { env } = this.#around;
    const named =
      environmentAddresses(provider, env) || splitRef(variable(env, 'SKILLBOOK_MODEL') ?? '').provider === provider;
    const worksWithoutKey = !needsKey(provider) && baseUrl !== '' && (Boolean(named) || (saved !== null && !lost));
    return { saved, addresses, baseUrl, keySource, connected: keySource !== 'none' || worksWithoutKey };
  }

  #addresses(provider: Provider, saved: Saved | null): string[] {
    return environmentAddresses(provider, this.#around.env) ?? (saved ? [saved.baseUrl] : provider.addresses);
  }

  #environmentKey(provider: Provider, address: string, saved: Saved | null): string | undefined {
    const { env } = this.#around;
    if (saved?.shunsEnvironmentKey && !environmentAddresses(provider, env)) return undefined;
    return environmentKey(provider, env, address, saved?.baseUrl);
  }

  async #keyFor(provider: Provider, address: string, saved: Saved | null): Promise<string | undefined> {
    const given = this.#environmentKey(provider, address, saved);
    const stored = storedKey(saved, address);
    if (given || !stored) return given;
    if (stored.in === 'keychain' && !this.#keys.has(stored.id)) {
      const read = this.keychain.get(this.#account(provider, address)).then((key) => {
        if (!key) this.#keys.delete(stored.id);
        if (key !== undefined) return key ?? undefined;
        const message = `Skillbook cannot open your keychain, where the key for ${provider.name} is. Unlock it and try again, or paste the key in Settings.`;
        throw new ModelError('bad-key', message);
      });
      this.#keys.set(stored.id, read);
    }
    return this.#keys.get(stored.id);
  }

  async #deleteKey(provider: Provider, { key, baseUrl }: Saved): Promise<boolean> {
    if (key) this.#keys.delete(key.id);
    return key?.in !== 'keychain' || this.keychain.delete(this.#account(provider, baseUrl));
  }

  #account(provider: Provider, baseUrl: string): string {
    return `${provider.id} ${originOf(baseUrl)} ${sha256(this.#store.home).slice(0, 16)}`;
  }

  #saved({ id }: Provider): Setting<Saved | null> {
    return new Setting<Saved | null>(this.#store, `models.connection.${id}`, null);
  }

  #facts({ id }: Provider): Setting<Facts[]> {
    return new Setting<Facts[]>(this.#store, `models.facts.${id}`, []);
  }
}

/** A saved key belongs to the address that it was saved with. */
const storedKey = (saved: Saved | null, address: string) =>
  saved?.key && originOf(saved.baseUrl) === originOf(address) ? saved.key : undefined;

const forgotten = ({ name }: Provider) =>
  new ModelError(
    'no-model',
    `The key for ${name} was not saved, because this computer has no keychain. Paste it again in Settings.`,
  );
