import { command, name, path, PEOPLE } from '../command.ts';

/** `ref` is a skill's id or name, or a path, which may be relative to `cwd`. */
const skill = { ref: name, cwd: path.default(() => process.cwd()) };

export const optimizeCommands = {
  'optimize.check': command(PEOPLE, skill, async ({ ref, cwd }, { library }) => {
    const { checkSkill, skillToCheck } = await import('../../library/review/index.ts');
    return checkSkill(await skillToCheck(ref, library, cwd), library);
  }),
};
