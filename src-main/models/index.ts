import { homeFolder } from '../base/locations.ts';
import type { Store } from '../store/store.ts';
import { environmentAddresses, environmentKey, notSetUp, pastedAddresses, requireKey } from './access.ts';
import { Catalogue } from './catalogue.ts';
import { readKey, variable, type Environment } from './environment.ts';
import { Gate } from './gate.ts';
import { ProviderModel, slotsFor } from './model.ts';
import { providers, splitFullRef } from './providers/index.ts';
import { Server, type Surroundings } from './server.ts';
import type { Timing } from './timing.ts';
import { createTransport, type Fetch } from './transport.ts';
import { ModelError, type Connection, type Model, type ModelCatalogue } from './types.ts';

export { costOf } from './prices.ts';

interface Options {
  env: Environment;
  /** Such as Electron's `net.fetch`. Without it, the environment's proxy variables apply. */
  fetch?: Fetch;
  timing?: Partial<Timing>;
}

const surroundings = ({ env, fetch, timing }: Options, home = homeFolder(env)): Surroundings => ({
  env,
  home,
  timing,
  transport: createTransport(env, fetch),
});

export const createModels = (options: Options & { store: Store }): ModelCatalogue =>
  new Catalogue(options.store, surroundings(options, options.store.home));

function standaloneModel(options: Options & Connection & { model: string }): ProviderModel {
  const { env, baseUrl } = options;
  const provider = providers[options.provider];
  const addresses = baseUrl
    ? pastedAddresses(provider, baseUrl)
    : (environmentAddresses(provider, env) ?? provider.addresses);
  if (!addresses[0]) throw notSetUp(provider);
  const pasted = readKey(options.key) ?? environmentKey(provider, env, addresses[0]);
  const key = requireKey(provider, pasted, () => notSetUp(provider));
  const server = new Server(provider, addresses, key, surroundings(options));
  return new ProviderModel(server, { id: options.model }, new Gate(slotsFor(server)));
}

/** A model that uses no saved settings and no keychain. Its limits and price are known from its first slot on. */
export const createModel: (options: Options & Connection & { model: string }) => Model = standaloneModel;

/** The model that SKILLBOOK_MODEL names. */
export async function modelFromEnvironment(env: Environment): Promise<Model> {
  const ref = variable(env, 'SKILLBOOK_MODEL');
  if (!ref) throw new ModelError('no-model', 'No model is set. Set SKILLBOOK_MODEL to model@provider.');
  const { id, provider } = splitFullRef(ref);
  const model = standaloneModel({ provider: provider.id, model: id, env });
  await model.learn();
  return model;
}
