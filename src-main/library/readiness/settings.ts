import { type Environment, variable } from '../../models/environment.ts';
import { readMirror } from '../../models/hub/address.ts';
import { Setting } from '../../store/settings.ts';
import type { Store } from '../../store/store.ts';
import type { ReadinessSettings, SettingsView } from './types.ts';
import type { PackageWant } from './wants.ts';

export type Source = Exclude<keyof ReadinessSettings, 'python'>;

export const sourceOf = ({ kind }: PackageWant): Source => (kind === 'npm-package' ? 'npmRegistry' : 'pythonIndex');

const UNSET: ReadinessSettings = { python: '', pythonIndex: '', npmRegistry: '', pythonDownloads: '' };

const VARIABLES: Record<keyof ReadinessSettings, string> = {
  python: 'SKILLBOOK_PYTHON',
  pythonIndex: 'SKILLBOOK_PYTHON_INDEX',
  npmRegistry: 'SKILLBOOK_NPM_REGISTRY',
  pythonDownloads: 'SKILLBOOK_PYTHON_DOWNLOADS',
};

/** Where each tool goes by default, and the variables with which its own users send it elsewhere. */
const USUAL: Record<Source, { address: string; variables: string[] }> = {
  pythonIndex: { address: 'https://pypi.org/simple', variables: ['UV_DEFAULT_INDEX', 'UV_INDEX_URL', 'PIP_INDEX_URL'] },
  npmRegistry: { address: 'https://registry.npmjs.org', variables: ['npm_config_registry', 'NPM_CONFIG_REGISTRY'] },
  pythonDownloads: { address: 'https://releases.astral.sh', variables: ['UV_PYTHON_INSTALL_MIRROR'] },
};

export const PRESETS: SettingsView['presets'] = [
  {
    id: 'china',
    mirrors: {
      pythonIndex: 'https://pypi.tuna.tsinghua.edu.cn/simple',
      npmRegistry: 'https://registry.npmmirror.com',
      pythonDownloads: 'https://registry.npmmirror.com/-/binary/python-build-standalone',
    },
  },
];

/** The named Python and the mirrors: from Skillbook's variables, then what is saved, then the tools' own variables. */
export class Choices {
  readonly #saved: Setting<ReadinessSettings>;
  readonly #env: Environment;

  constructor(store: Store, env: Environment) {
    this.#saved = new Setting(store, 'readiness', UNSET);
    this.#env = env;
  }

  saved(): ReadinessSettings {
    return this.#saved.get();
  }

  save(changes: Partial<ReadinessSettings>): Promise<void> {
    return this.#saved.set({ ...this.saved(), ...changes });
  }

  fromEnvironment(): Partial<ReadinessSettings> {
    const values = Object.entries(VARIABLES).map(([key, name]) => [key, variable(this.#env, name)]);
    return Object.fromEntries(values.filter(([, value]) => value)) as Partial<ReadinessSettings>;
  }

  python(): string {
    return this.fromEnvironment().python ?? this.saved().python;
  }

  /** Empty where there is none. */
  mirror(source: Source): string {
    const chosen = this.fromEnvironment()[source] ?? this.saved()[source];
    return readMirror(chosen || (variable(this.#env, ...USUAL[source].variables) ?? ''));
  }

  address(source: Source): string {
    return this.mirror(source) || USUAL[source].address;
  }

  host(source: Source): string {
    return new URL(this.address(source)).host;
  }
}
