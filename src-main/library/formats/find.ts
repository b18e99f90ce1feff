import { resolve } from 'node:path';
import { errorCode, Problem } from '../../base/problem.ts';
import { fileAt } from '../locate.ts';
import { entryOf, statOf } from '../paths.ts';
import { readSkillFile } from '../read.ts';
import type { Skill, SkillLibrary } from '../types.ts';
import { fold } from '../values.ts';

/** Like `load`, but a skill that cannot run is returned too, with its `problem`. */
export async function findSkill(library: SkillLibrary, ref: string, cwd: string): Promise<Skill> {
  try {
    return await library.load(ref, { cwd });
  } catch (error) {
    if (errorCode(error) === 'skill-not-found' && statOf(resolve(cwd, ref))?.isDirectory()) {
      const message = `The folder ${ref} has no entry.md, SKILL.md or workflow.yaml. Add one, or name a file in it.`;
      throw new Problem('skill-not-found', message, { cause: error });
    }
    if (errorCode(error) !== 'skill-invalid') throw error;
    const listed = (await library.list()).find(({ id, name }) => [id, fold(name)].includes(fold(ref)));
    const path = listed?.path ?? fileAt(cwd, ref);
    if (!path || !statOf(path)) throw error;
    const folder = resolve(path, '..');
    const skills = await readSkillFile({
      path,
      packageRoot: entryOf(folder)?.path === path ? folder : null,
      builtin: false,
    });
    const skill = skills.find(({ name, problem }) => problem && (!listed || name === listed.name));
    if (!skill) throw error;
    return { ...skill, ...listed };
  }
}
