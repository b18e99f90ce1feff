import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { Problem } from '../../base/problem.ts';
import { readMirror } from '../../models/hub/address.ts';
import { unwrap } from '../../models/environment.ts';
import type { Skill } from '../types.ts';
import { assess } from './assessment.ts';
import type { Context, ReadinessOptions } from './context.ts';
import { PrivateEnvironment } from './environment.ts';
import { Fixes } from './fixes.ts';
import { missingIn } from './missing.ts';
import { OLDEST_PYTHON, probe, Pythons } from './pythons.ts';
import { Secrets } from './secrets.ts';
import { Choices, PRESETS } from './settings.ts';
import { npmPackage, pythonPackage } from './specifiers.ts';
import { survey } from './survey.ts';
import { toolkitFor } from './toolkit.ts';
import type { Need, Readiness, ReadinessSettings, SettingsView } from './types.ts';
import { isPackage, merge, ownerOf, type PackageWant } from './wants.ts';

export type * from './types.ts';

/** These names come from a job's output, so they are checked like anything that a skill wrote. */
function extraWants(extra: Need[] = []): PackageWant[] {
  return extra.flatMap(({ kind, name }) => {
    const want = kind === 'python-package' ? pythonPackage(name) : kind === 'npm-package' && npmPackage(name);
    if (want && want.refused) throw new Problem('outside-source', want.refused);
    return want || [];
  });
}

async function readPython(pasted: string): Promise<string> {
  const path = unwrap(pasted).replace(/^~(?=[\\/])/, homedir());
  if (!path || (isAbsolute(path) && (await probe(path)))) return path;
  const advice = 'Choose the program itself, usually named python3 or python.exe.';
  throw new Problem('bad-python', `${path} is not a working Python ${OLDEST_PYTHON} or later. ${advice}`);
}

export function createReadiness(options: ReadinessOptions): Readiness {
  const { store, env } = options;
  const tools = join(store.home, 'tools');
  const choices = new Choices(store, env);
  const pythons = new Pythons(join(tools, 'python'), () => choices.python());
  const context: Context = { ...options, tools, choices, pythons };
  const secrets = new Secrets(store, env);
  const fixes = new Fixes();

  const environmentOf = (skill: Skill) => new PrivateEnvironment(store.home, ownerOf(skill));
  const declaredSecrets = async (skill: Skill) =>
    (await survey(skill)).flatMap(({ kind, name }) => (kind === 'secret' ? [name] : []));

  function assessSkill(skill: Skill, extra: PackageWant[] = []) {
    const hasSecret = (name: string) => secrets.entries(ownerOf(skill)).some((entry) => entry.name === name);
    return assess(skill, extra, { ...context, hasSecret });
  }

  async function settings(): Promise<SettingsView> {
    const found = await pythons.find();
    const python = found && { path: found.path, version: found.version };
    return { saved: choices.saved(), fromEnvironment: choices.fromEnvironment(), python, presets: PRESETS };
  }

  return {
    missingIn,
    settings,
    progress: (skill) => fixes.progress(ownerOf(skill)),
    cancel: (skill) => fixes.cancel(ownerOf(skill)),
    close: () => fixes.cancel(),
    toolkit: async (skill) => toolkitFor(await environmentOf(skill).state(choices.python()), context),
    listSecrets: async () => secrets.entries().map(({ id, ...listed }) => listed),
    removeSecret: (owner, name) => secrets.remove(owner, name),

    async check(skill) {
      const { needs } = await assessSkill(skill);
      return { ready: needs.every(({ met, optional }) => met || optional), needs };
    },

    async plan(skill, extra) {
      const { planFor } = await import('./plan.ts');
      return planFor(await assessSkill(skill, extraWants(extra)), context);
    },

    install: (skill, request = {}) =>
      fixes.run(ownerOf(skill), request, async ({ signal, tell }) => {
        const [extra, work] = [extraWants(request.extra), { ...context, signal, tell }];
        const onWait = () => tell('Waiting for another install for this skill');
        const { build } = await import('./build.ts');
        const make = async (newFolder: () => Promise<string>) => {
          const assessment = await assessSkill(skill, extra);
          const { python = [], npm = [] } = assessment.toInstall;
          // The commands in one file share an environment, and each knows only of its own packages.
          const kept = skill.kind === 'command' ? [...python, ...npm] : [];
          const remembered = merge([...kept, ...assessment.state.remembered, ...extra]).filter(isPackage);
          return { ...(await build(assessment, newFolder, work)), remembered };
        };
        await environmentOf(skill).change(make, { signal, onWait });
      }),

    async secrets(skill) {
      const entries = secrets.entries(ownerOf(skill));
      const declared = entries.length > 0 ? await declaredSecrets(skill) : [];
      const values: [string, string][] = [];
      for (const entry of entries.filter(({ name }) => declared.includes(name))) {
        const value = await secrets.read(entry);
        if (value !== undefined) values.push([entry.name, value]);
      }
      return Object.fromEntries(values);
    },

    async setSecret(skill, name, value) {
      if (value === null) return secrets.remove(ownerOf(skill), name);
      const declared = [...new Set(await declaredSecrets(skill))];
      if (declared.includes(name)) return secrets.set({ owner: ownerOf(skill), skill: skill.title, name }, value);
      const advice = declared.length > 0 ? `It asks for ${declared.join(', ')}.` : 'It asks for none.';
      throw new Problem('unknown-secret', `${skill.title} has no secret named ${name}. ${advice}`);
    },

    async updateSettings({ python, ...mirrors }) {
      const changes: Partial<ReadinessSettings> = python === undefined ? {} : { python: await readPython(python) };
      for (const [source, address] of Object.entries(mirrors) as [keyof typeof mirrors, string | undefined][]) {
        if (address !== undefined) changes[source] = readMirror(address);
      }
      await choices.save(changes);
      pythons.forget();
      return settings();
    },
  };
}
