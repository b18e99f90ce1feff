import { z } from 'zod';
import { errorCode } from '../../base/problem.ts';
import type { SkillCheck } from '../../library/review/index.ts';
import type { Branch } from '../branch.ts';
import { path } from './file-step.ts';
import { asJson, defineTool } from './tool.ts';

/** Checks a skill's folder or file in the workspace. That there is no skill there is a finding too. */
export async function checkInWorkspace({ context: { workspace, skills } }: Branch, path: string): Promise<SkillCheck> {
  const { skillToCheck } = await import('../../library/review/index.ts');
  const { checkAndValidate } = await import('../../library/review/whole.ts');
  try {
    return await checkAndValidate(await skillToCheck(await workspace.find(path), skills), skills);
  } catch (error) {
    if (errorCode(error) !== 'skill-not-found' && errorCode(error) !== 'file-not-found') throw error;
    const message = `There is no skill at ${path}. A skill's folder needs an entry.md or a SKILL.md.`;
    const errors = [{ code: 'skill-file-missing', message, file: 'entry.md', line: 1 }];
    return { errors, warnings: [], topology: { nodes: [], edges: [] } };
  }
}

const check_skill = defineTool({
  description: 'Validate a skill in the workspace, and check its principles and topology.',
  input: z.object({ path }),
  needsFiles: true,
  codeOnly: true,
  run: async ({ path }, branch) => asJson(await checkInWorkspace(branch, path)),
});

export const authoringTools = { check_skill };
