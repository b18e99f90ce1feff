import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Failure } from '../../base/problem.ts';
import { validateSkill } from '../formats/validate.ts';
import type { Skill, SkillSource } from '../types.ts';
import { lineAt } from './forks.ts';
import { checkSkill, type Finding, type SkillCheck } from './index.ts';
import { type Drafts, isSkillMd } from './steps.ts';

/** The check reports the first two itself, and a skill need not suit other hosts. */
const LEFT_OUT = ['skill-invalid', 'skill-warning', 'not-portable'];

/** The check, and for a SKILL.md also its validation against the specification. */
export async function checkAndValidate(skill: Skill, library: SkillSource, drafts?: Drafts): Promise<SkillCheck> {
  if (skill.kind === 'flow') return checkSkill(skill, library, drafts);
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

/** Why other hosts would refuse a SKILL.md with this text. Here it may run all the same. */
export async function portabilityOf(skill: Skill, text: string): Promise<Finding[]> {
  const file = basename(skill.path);
  if (!isSkillMd(skill)) return [];
  const folder = await mkdtemp(join(tmpdir(), 'skillbook-draft-'));
  try {
    await writeFile(join(folder, file), text);
    const { errors } = await validateSkill({ ...skill, path: join(folder, file), problem: undefined });
    return errors.map(({ code, message }) => {
      const line = lineAt(text, Math.max(0, text.indexOf(`\n${code.split('-')[0]}:`) + 1));
      return { code: 'not-portable', message, file, line };
    });
  } finally {
    await rm(folder, { recursive: true });
  }
}
