import { basename } from 'node:path';
import type { Failure } from '../../base/problem.ts';
import { validateSkill } from '../formats/validate.ts';
import type { Skill, SkillSource } from '../types.ts';
import { checkSkill, type SkillCheck } from './index.ts';
import type { Drafts } from './steps.ts';

/** The check reports the first two itself, and a skill need not suit other hosts. */
const LEFT_OUT = ['skill-invalid', 'skill-warning', 'not-portable'];

/** The check, and for a SKILL.md also its validation against the specification. */
export async function checkAndValidate(skill: Skill, library: SkillSource, drafts?: Drafts): Promise<SkillCheck> {
  const [check, validation] = await Promise.all([checkSkill(skill, library, drafts), validateSkill(skill)]);
  const placed = (failures: Failure[]) =>
    failures
      .filter(({ code }) => !LEFT_OUT.includes(code))
      .map((each) => ({ ...each, file: basename(skill.path), line: 1 }));
  return {
    errors: [...placed(validation.errors), ...check.errors],
    warnings: [...placed(validation.warnings), ...check.warnings],
    topology: check.topology,
  };
}
