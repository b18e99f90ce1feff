import { input, password, search, select } from '@inquirer/prompts';
import { text as readAll } from 'node:stream/consumers';
import type { Connection, ModelInfo, ProviderId, ProviderView } from '../api/types.ts';
import { Problem } from '../base/problem.ts';
import { unwrap } from '../models/environment.ts';
import { type Output, printable, type Session, tell } from './action.ts';
import { aboutModel, downloadWithProgress } from './model-commands.ts';

export interface InitOptions {
  provider?: string;
  model?: string;
  url?: string;
  keyStdin?: boolean;
}

const terminal = { output: process.stderr };
const SHOWN_MODELS = 200;

async function askProvider({ invoke }: Session, providers: ProviderView[]): Promise<ProviderId> {
  const running = new Set((await invoke('models.detectLocal', {})).map(({ provider }) => provider));
  const note = (id: ProviderId) =>
    running.has(id) ? ' (running on this computer)' : id === 'embedded' ? ' (a free download, no account)' : '';
  const choices = providers
    .toSorted((a, b) => Number(running.has(b.id)) - Number(running.has(a.id)))
    .map(({ id, name }) => ({ value: id, name: name + note(id) }));
  return select({ message: 'Where does your model come from?', choices, pageSize: choices.length }, terminal);
}

async function askConnection(provider: ProviderView, { url }: InitOptions): Promise<Connection> {
  const isCustom = provider.id === 'custom';
  const baseUrl =
    url ??
    (isCustom
      ? await input({ message: 'Its address', default: provider.baseUrl, required: true }, terminal)
      : undefined);
  if (!provider.needsKey && !isCustom) return { provider: provider.id, baseUrl };
  if (provider.getUrl) tell(`Get a key at ${provider.getUrl}`);
  const hint = provider.keySource !== 'none' ? ' (Enter keeps the current one)' : isCustom ? ' (Enter for none)' : '';
  const key = await password({ message: `Paste the key${hint}`, mask: true }, terminal);
  return { provider: provider.id, baseUrl, key: key || undefined };
}

function askModel(models: ModelInfo[]): Promise<string> {
  const source = (typed = '') => {
    const fitting = models.filter(({ id, tools }) => tools !== false && id.toLowerCase().includes(typed.toLowerCase()));
    const listed = fitting.slice(0, SHOWN_MODELS).map(({ id }) => ({ value: id, name: printable(id) }));
    return listed.length > 0 || !typed ? listed : [{ value: typed, name: `Use “${typed}”` }];
  };
  return search({ message: 'Which model? Type to search.', source }, terminal);
}

/** The model is an offer's id, or a GGUF file. */
async function setUpEmbedded({ invoke, interactive }: Session, options: InitOptions): Promise<string> {
  const models = await invoke('embedded.list', {});
  const choices = models.map((each) => ({ value: each.id, name: printable(`${each.name} (${aboutModel(each)})`) }));
  const recommended = models.find((each) => each.recommended)?.id;
  const question = {
    message: 'Which model?',
    choices: [...choices, { value: '', name: 'A GGUF file of mine' }],
    default: recommended,
  };
  let wanted = options.model ?? (interactive ? await select(question, terminal) : recommended);
  wanted ||= unwrap(await input({ message: 'Its path', required: true }, terminal));
  const known = models.find(({ id }) => id === wanted);
  if (known ? !known.path : !/[\\/]|\.gguf$/i.test(wanted)) return downloadWithProgress(invoke, true, wanted);
  return invoke('embedded.add', { path: known?.path ?? wanted, makeDefault: true });
}

async function finish({ invoke }: Session, provider: ProviderId, model: string): Promise<Output> {
  await invoke('preferences.update', { welcomed: true });
  const ref = `${model}@${provider}`;
  return { json: { provider, model: ref }, text: `Ready. Skills now run on ${ref}.` };
}

/** Sets up a provider as the wizard does: asks what the options leave open, then proves the model with a tool call. */
export async function init(session: Session, options: InitOptions): Promise<Output> {
  const { invoke, interactive } = session;
  if (!interactive && !(options.provider && (options.model || options.provider === 'embedded'))) {
    throw new Problem(
      'usage',
      'With no terminal to ask at, give --provider and --model, and any key with --key-stdin.',
    );
  }
  const { providers, keychainAvailable } = await invoke('models.overview', {});
  const id = options.provider ?? (await askProvider(session, providers));
  const provider = providers.find((each) => each.id === id);
  if (!provider)
    throw new Problem('usage', `The provider must be one of: ${providers.map((each) => each.id).join(', ')}.`);
  if (provider.id === 'embedded') return finish(session, provider.id, await setUpEmbedded(session, options));

  const connection = interactive
    ? await askConnection(provider, options)
    : { provider: provider.id, baseUrl: options.url, key: options.keyStdin ? await readAll(process.stdin) : undefined };
  if (connection.key && !keychainAvailable) {
    const advice = 'Put it in an environment variable instead; docs/providers.md names them.';
    throw new Problem('no-keychain', `This computer has no keychain, so the key cannot be kept. ${advice}`);
  }
  const model = options.model ?? (await askModel(await invoke('models.list', { connection })));
  tell('Checking that the model can use tools…');
  await invoke('models.connect', { connection, model, makeDefault: true });
  return finish(session, provider.id, model);
}
