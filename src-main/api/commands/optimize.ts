import { command, name, path, PEOPLE, text } from '../command.ts';
import type { Runtime } from '../runtime.ts';

/** `ref` is a skill's id or name, or a path, which may be relative to `cwd`. */
const skill = { ref: name, cwd: path.default(() => process.cwd()) };

const review = () => import('../../library/review/index.ts');
const find = async ({ library }: Runtime, ref: string, cwd: string) => (await review()).skillToCheck(ref, library, cwd);

export const optimizeCommands = {
  /** Needs no model, and runs nothing. */
  'optimize.check': command(PEOPLE, skill, async ({ ref, cwd }, runtime) =>
    (await review()).checkSkill(await find(runtime, ref, cwd), runtime.library),
  ),

  /** Resolves with the run, and the id of the skill that it improves: a copy's, where that is built in. */
  'optimize.start': command(
    PEOPLE,
    { ...skill, wish: text.optional(), model: name.optional() },
    async ({ ref, cwd, ...request }, runtime) =>
      (await import('../improve.ts')).startImprovement(runtime, await find(runtime, ref, cwd), request),
  ),

  'optimize.latest': command(PEOPLE, skill, async ({ ref, cwd }, runtime) =>
    (await import('../improve.ts')).latestImprovement(runtime, await find(runtime, ref, cwd)),
  ),
};
