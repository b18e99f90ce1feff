import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { z } from 'zod';
import type { Installer } from '../../library/install/installer.ts';
import { variable } from '../../models/environment.ts';
import { Setting } from '../../store/settings.ts';
import { command, count, name, path, PEOPLE } from '../command.ts';
import type { Runtime } from '../runtime.ts';

const absolute = path.refine(isAbsolute, 'Give the whole path.');
const choice = {
  all: z.boolean().optional(),
  skills: z.array(name).max(10_000).optional(),
  name: name.optional(),
  to: absolute.optional(),
  force: z.boolean().optional(),
};

const envOf = ({ options }: Runtime) => options.env ?? process.env;
const userHome = (runtime: Runtime) => variable(envOf(runtime), 'HOME', 'USERPROFILE') ?? homedir();
const savedMirror = ({ store }: Runtime) => new Setting(store, 'install.github', '');
const mirrors = (runtime: Runtime) => ({
  github: savedMirror(runtime).get(),
  fromEnvironment: variable(envOf(runtime), 'SKILLBOOK_GITHUB_URL')?.replace(/\/+$/, ''),
});

async function createInstaller(runtime: Runtime): Promise<Installer> {
  const { Installer } = await import('../../library/install/installer.ts');
  const { store, library, grants, options } = runtime;
  return new Installer({
    home: store.home,
    library,
    access: { grants, readiness: () => runtime.readiness() },
    fetch: options.fetch,
    github: () => mirrors(runtime).fromEnvironment ?? (mirrors(runtime).github || undefined),
  });
}

export const installerOf = (runtime: Runtime): Promise<Installer> => runtime.part(createInstaller);

export const installCommands = {
  /** Fetches and reads a source. Pass an `id` of your own to poll or cancel meanwhile. Relative paths need a `cwd`. */
  'install.preview': command(
    PEOPLE,
    { source: name, version: name.optional(), cwd: absolute.optional(), id: name.optional() },
    async ({ source, id, ...options }, runtime) => {
      const { parseSource } = await import('../../library/install/source.ts');
      return (await installerOf(runtime)).preview(parseSource(source, options), { id });
    },
  ),

  /** What a choice would bring. Fails for a missing dependency, or a circle of them. */
  'install.plan': command(PEOPLE, { id: name, ...choice }, async ({ id, ...chosen }, runtime) =>
    (await installerOf(runtime)).plan(id, chosen),
  ),

  /** Installs from the previewed files. After `skill-exists`, it may be called again with `name` or `force`. */
  'install.apply': command(PEOPLE, { id: name, ...choice }, async ({ id, ...chosen }, runtime) =>
    (await installerOf(runtime)).install(id, chosen),
  ),

  /** To be polled while a preview, of an install or an update, is under way. */
  'install.progress': command(PEOPLE, { id: name }, async ({ id }, runtime) =>
    (await installerOf(runtime)).progress(id),
  ),

  /** Closes a preview. One under way fails with the code `cancelled`. */
  'install.cancel': command(PEOPLE, { id: name }, async ({ id }, runtime) => (await installerOf(runtime)).discard(id)),

  'install.origin': command(PEOPLE, { skill: name }, async ({ skill }, runtime) =>
    (await installerOf(runtime)).origin(skill),
  ),

  'install.previewUpdate': command(
    PEOPLE,
    { skill: name, version: name.optional(), id: name.optional() },
    async ({ skill, ...options }, runtime) => (await installerOf(runtime)).previewUpdate(skill, options),
  ),

  'install.update': command(
    PEOPLE,
    { id: name, resolutions: z.record(z.string(), z.enum(['mine', 'theirs'])).optional() },
    async ({ id, resolutions }, runtime) => (await installerOf(runtime)).update(id, resolutions),
  ),

  /** Takes a skill, or a collection by its folder's name. */
  'install.uninstall': command(PEOPLE, { skill: name }, async ({ skill }, runtime) =>
    (await installerOf(runtime)).uninstall(skill),
  ),

  'install.removed': command(PEOPLE, {}, async (_, runtime) => (await installerOf(runtime)).shelf.removals()),

  /** Undoes an uninstall, an update or a replacement. */
  'install.restore': command(PEOPLE, { id: name }, async ({ id }, runtime) => (await installerOf(runtime)).restore(id)),

  /** Deletes a removed skill for good. */
  'install.purge': command(PEOPLE, { id: name }, async ({ id }, runtime) =>
    (await installerOf(runtime)).shelf.purge(id),
  ),

  'install.settings': command(PEOPLE, {}, (_, runtime) => mirrors(runtime)),

  /** An empty text goes back to GitHub itself. */
  'install.updateSettings': command(PEOPLE, { github: z.string().max(4096) }, async ({ github }, runtime) => {
    const { readMirror } = await import('../../models/hub/address.ts');
    await savedMirror(runtime).set(readMirror(github));
    return mirrors(runtime);
  }),

  'discover.collections': command(
    PEOPLE,
    {},
    async () => (await import('../../library/install/discover.ts')).COLLECTIONS,
  ),

  'discover.search': command(
    PEOPLE,
    { query: z.string().max(200), limit: count.max(100).default(20) },
    async ({ query, limit }, runtime) => {
      const { discover } = await import('../../library/install/discover.ts');
      const web = { fetch: runtime.options.fetch, signal: new AbortController().signal };
      return discover(query, limit, web, variable(envOf(runtime), 'SKILLS_API_URL'));
    },
  ),

  'discover.apps': command(PEOPLE, {}, async (_, runtime) => {
    const { otherApps } = await import('../../library/install/other-apps.ts');
    return otherApps(userHome(runtime), (await installerOf(runtime)).shelf);
  }),

  'discover.link': command(PEOPLE, { app: name, linked: z.boolean() }, async ({ app, linked }, runtime) => {
    const { setLinked } = await import('../../library/install/other-apps.ts');
    return setLinked(app, linked, userHome(runtime), (await installerOf(runtime)).shelf);
  }),
};
