import { mkdir, mkdtemp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isInside } from '../base/paths.ts';
import { Problem } from '../base/problem.ts';
import { slugOf } from './formats/skill-file.ts';
import { readTree, writeTree } from './formats/tree.ts';
import { parseYaml } from './front-matter.ts';
import { isReallyInside, statOf } from './paths.ts';
import { readText } from './read.ts';
import type { Skill } from './types.ts';
import { asBoolean, asText, isRecord } from './values.ts';

const FORM = 'form.yaml';

export interface Example {
  input: string;
  fields: Record<string, string | boolean>;
  attachments: string[];
}

const faulty = (cause: string) => new Problem('bad-example', `This skill’s example/${FORM} ${cause}`);

/** What "Try with an example" puts in the form. Each try gets new copies of the samples, since a run may change them. */
export async function exampleOf(skill: Skill, copies: string): Promise<Example> {
  const source = join(skill.folder, 'example');
  const example: Example = { input: skill.example ?? '', fields: {}, attachments: [] };
  if (!skill.packageRoot || !statOf(join(source, FORM)) || !isReallyInside(source, skill.packageRoot)) return example;

  const samples = await readTree(source);
  const read = await parseYaml(readText(join(source, FORM)));
  if ('error' in read) throw faulty(`cannot be read. ${read.error}`);
  if (!isRecord(read.value)) throw faulty('must be lines of "field: value".');

  const wanted = (given: unknown): string => {
    const path = resolve(source, asText(given));
    if (isInside(path, source) && statOf(path)) return asText(given);
    throw faulty(`names ${asText(given)}, which is not in that folder.`);
  };
  const paths = new Map<string, string>();
  for (const [name, value] of Object.entries(read.value)) {
    const type = skill.inputs.find((field) => field.name === name)?.type;
    if (type === 'file' || type === 'folder') paths.set(name, wanted(value));
    else if (type) example.fields[name] = type === 'boolean' ? (asBoolean(value) ?? false) : asText(value);
    else if (name === 'input') example.input = asText(value);
    else if (name === 'attachments') example.attachments = [value].flat().map(wanted);
    else throw faulty(`names “${name}”, which is not a field of the form.`);
  }
  if (paths.size + example.attachments.length === 0) return example;

  await mkdir(copies, { recursive: true });
  const copy = await mkdtemp(join(copies, `${slugOf(skill.name)}-`));
  samples.delete(FORM);
  await writeTree(samples, join(copy, 'Example'));
  const copied = (path: string) => join(copy, 'Example', path);
  for (const [name, path] of paths) example.fields[name] = copied(path);
  return { ...example, attachments: example.attachments.map(copied) };
}
