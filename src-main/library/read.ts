import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { errorCode, Problem } from '../base/problem.ts';
import { readCommandSkills } from './command-skills.ts';
import { describeBroken } from './describe.ts';
import { readMarkdownSkill } from './markdown-skill.ts';
import { readModuleSkill } from './module-skill.ts';
import { entryOf, isCommandFile, isFlowFile, isMarkdown, isModule, statOf } from './paths.ts';
import type { Program, Skill } from './types.ts';
import { invalid } from './values.ts';
import { isFound, type Sighting, type SkillFile, walk } from './walk.ts';

const MAX_FILE_BYTES = 2 ** 20;
const utf8 = new TextDecoder('utf-8', { fatal: true });

export function readText(path: string, size?: number): string {
  const notText = () => invalid('It is not saved as UTF-8 text. Save it again, choosing UTF-8 as the encoding.');
  let text: string;
  try {
    if ((size ?? statSync(path).size) > MAX_FILE_BYTES) {
      throw invalid('It is larger than 1 MB. Move long material into other files in its folder.');
    }
    text = utf8.decode(readFileSync(path));
  } catch (error) {
    if (error instanceof Problem) throw error;
    if (errorCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA') throw notText();
    throw invalid(`Its file cannot be opened (${errorCode(error)}). Check that it is there and that you may read it.`);
  }
  if (text.includes('\0')) throw notText();
  return text;
}

async function readAs(file: SkillFile & { size?: number }, program: Program, read: (text: string) => Promise<Skill[]>) {
  try {
    const text = readText(file.path, file.size);
    if (!text.trim()) throw invalid('Its file is empty. Write the skill in it, or delete it.');
    return await read(text);
  } catch (error) {
    return [describeBroken(file, {}, program, error)];
  }
}

const readCommands = (file: SkillFile) =>
  readAs(file, { kind: 'command', template: '', timeoutMs: 0 }, (text) => readCommandSkills(file, text));

/** The skills in a file, or just enough of each to list it. Whatever is wrong with one becomes its `problem`. */
export async function readSkillFile(file: SkillFile, summaryOnly = false): Promise<Skill[]> {
  const scope = file.builtin ? 'builtin' : file.project ? 'project' : 'user';
  return (await readByKind(file, summaryOnly)).map((skill) => ({ ...skill, scope }));
}

function readByKind(file: SkillFile, summaryOnly: boolean): Promise<Skill[]> {
  if (isMarkdown(file.path))
    return readAs(file, { kind: 'agent' }, async (text) => [await readMarkdownSkill(file, text, summaryOnly)]);
  if (isFlowFile(file.path)) {
    const unread: Program = { kind: 'flow', flow: { name: '', description: '', nodes: [], edges: [] } };
    const reader = import('./flow-skill.ts');
    return readAs(file, unread, async (text) => [await (await reader).readFlowSkill(file, text, summaryOnly)]);
  }
  if (!isModule(file.path)) return readCommands(file);
  const program: Program = { kind: 'function', file: file.path, timeoutMs: 0, repeatable: false };
  return readAs(file, program, async (text) => [await readModuleSkill(file, text)]);
}

export const isSkillFile = (path: string): boolean =>
  isMarkdown(path) || isModule(path) || isCommandFile(path) || isFlowFile(path);

/** Every skill in a folder that is not part of the library, broken ones included. */
export async function readSkills(folder: string): Promise<Skill[]> {
  const root = resolve(folder);
  if (!statOf(root)?.isDirectory()) throw new Problem('skill-not-found', `There is no folder at ${root}.`);
  const entry = entryOf(root);
  if (entry) return readSkillFile({ path: entry.path, packageRoot: root, builtin: false });
  return readSightings(walk(root));
}

/** The skills that a folder or file would give if it lay in the library. */
export const skillsAt = (path: string): Promise<Skill[]> => readSightings(walk(dirname(path), false, basename(path)));

async function readSightings(sightings: Iterable<Sighting>): Promise<Skill[]> {
  const skills: Skill[] = [];
  for (const sighting of sightings) {
    if (isFound(sighting)) skills.push(...(await readSkillFile(sighting)));
    await setImmediate();
  }
  return skills;
}

/** Every command in a file of any name, broken ones included. */
export async function readCliTools(file: string): Promise<Skill[]> {
  const path = resolve(file);
  if (!statOf(path)?.isFile()) throw new Problem('skill-not-found', `There is no file at ${path}.`);
  return readCommands({ path, packageRoot: null, builtin: false });
}
