import { basename, dirname } from 'node:path';
import { resourcePath } from '../base/locations.ts';
import { isInside } from '../base/paths.ts';
import { oneLine } from '../base/text.ts';
import { readFields } from './fields.ts';
import { isEntryName } from './paths.ts';
import type { Program, Skill } from './types.ts';
import { asBoolean, asList, asText, fold, NEEDS_KEYS, type Settings } from './values.ts';
import type { SkillFile } from './walk.ts';

const MAX_NAME = 128;
const MAX_DESCRIPTION = 2048;
const MAX_ALIASES = 50;
const AUTHORING = resourcePath('authoring');

function nameFromPath({ path, packageRoot }: SkillFile): string {
  const file = basename(path);
  return packageRoot !== null && isEntryName(file) ? basename(dirname(path)) : file.replace(/\.\w+$/, '');
}

const spellOut = (name: string): string =>
  name
    .replace(/[-_]+/g, ' ')
    .trim()
    .replace(/^./u, (first) => first.toUpperCase());

/** The parts of a skill that every kind declares alike. */
export function describe(file: SkillFile, settings: Settings, program: Program): Skill {
  const name = oneLine(asText(settings.name) || nameFromPath(file), MAX_NAME).normalize();
  const isSystem = fold(asText(settings['skill-type'] ?? settings.type)) === 'system';
  const warnings: string[] = [];
  const skill: Skill = {
    id: file.path,
    name,
    title: oneLine(asText(settings.title), MAX_NAME) || spellOut(name) || name,
    description: oneLine(asText(settings.description), MAX_DESCRIPTION),
    type: file.builtin ? 'builtin' : isSystem ? 'system' : 'custom',
    kind: program.kind,
    aliases: asList(settings.aliases).slice(0, MAX_ALIASES),
    path: file.path,
    folder: dirname(file.path),
    packageRoot: file.packageRoot,
    // The skills that write and review others ship with the app too, but are in no library.
    trusted: file.builtin || isInside(file.path, AUTHORING),
    program,
    input: asText(settings.input),
    output: asText(settings.output),
    inputs: readFields(settings.inputs, warnings),
    instructions: '',
    detail: '',
    warnings,
  };
  const [example, model] = [asText(settings.example), asText(settings.model)];
  if (example) skill.example = example;
  if (model && model !== 'inherit') skill.model = model;
  if (asBoolean(settings['disable-model-invocation'])) skill.personOnly = true;
  const declared = NEEDS_KEYS.filter((key) => settings[key]).map((key) => [key, settings[key]]);
  if (declared.length > 0) skill.declares = Object.fromEntries(declared) as Settings;
  return skill;
}

/** A skill that cannot run, under as much of its own name and description as could be read. */
export function describeBroken(file: SkillFile, settings: Settings, program: Program, error: unknown): Skill {
  const { inputs, ...readable } = settings;
  return { ...describe(file, readable, program), problem: (error as Error).message };
}
