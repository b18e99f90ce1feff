import { mkdir } from 'node:fs/promises';
import { z } from 'zod';
import type { Expectation } from '../../library/cases/format.ts';
import { checked, command, desktopOf, name, path, PEOPLE, WINDOW } from '../command.ts';
import type { Runtime } from '../runtime.ts';

const MOST_REPEATS = 20;

/** `ref` is a skill's id or name, or a path, which may be relative to `cwd`. */
const skill = { ref: name, cwd: path.optional() };
const slot = z.enum(['latest', 'proposal']).default('latest');
const side = z.object({ version: name.optional(), path: path.optional(), model: name.optional() });
const edits = { name: name.optional(), expect: z.array(z.custom<Expectation>()).optional() };

const create = async (runtime: Runtime) => new (await import('../skill-tests.ts')).SkillTests(runtime);

async function open(runtime: Runtime, { ref, cwd }: { ref: string; cwd?: string }) {
  const tests = await runtime.part(create);
  return { tests, cases: await tests.casesOf(ref, cwd) };
}

/** By the rules of a case's file, which load only when they are needed. */
async function checkedEdits({ name, expect }: { name?: string; expect?: Expectation[] }) {
  const sound = checked((await import('../../library/cases/format.ts')).testCase, { name, expect });
  return { ...(name && { name: sound.name }), ...(expect && { expect: sound.expect }) };
}

export const skillTestCommands = {
  'tests.list': command(PEOPLE, skill, async (input, runtime) => (await open(runtime, input)).cases.list()),

  /** What saving the run would keep, with the expectations that it suggests. */
  'tests.draft': command(PEOPLE, { runId: name }, async ({ runId }, runtime) =>
    (await runtime.part(create)).draft(runId),
  ),

  /** Without `ref`, for the run's own skill. */
  'tests.save': command(PEOPLE, { runId: name, ref: name.optional(), ...edits }, async (input, runtime) => {
    const tests = await runtime.part(create);
    const cases = input.ref ? await tests.casesOf(input.ref) : undefined;
    return tests.save(input.runId, await checkedEdits(input), cases);
  }),

  /** `stamp` is the case's as it was read, so that a change on disk is not overwritten. */
  'tests.update': command(WINDOW, { ...skill, id: name, stamp: name, ...edits }, async (input, runtime) =>
    (await open(runtime, input)).cases.update(input.id, input.stamp, await checkedEdits(input)),
  ),

  'tests.remove': command(WINDOW, { ...skill, id: name }, async (input, runtime) =>
    (await open(runtime, input)).cases.remove(input.id),
  ),

  'tests.openFolder': command(WINDOW, skill, async (input, runtime) => {
    const { folder } = (await open(runtime, input)).cases;
    await mkdir(folder, { recursive: true });
    await desktopOf(runtime).openPath(folder);
  }),

  /** Resolves once they are under way. With two sides, the second is compared with the first. */
  'tests.start': command(
    PEOPLE,
    {
      ...skill,
      sides: z.array(side).min(1).max(2).default([{}]),
      only: z.array(name).optional(),
      repeats: z.number().int().min(1).max(MOST_REPEATS, `Repeat at most ${MOST_REPEATS} times.`).optional(),
      budgetUsd: z.number().min(0).optional(),
    },
    async (input, runtime) => {
      const { tests, cases } = await open(runtime, input);
      await tests.start(cases, input);
    },
  ),

  'tests.results': command(PEOPLE, { ...skill, slot }, async (input, runtime) => {
    const { tests, cases } = await open(runtime, input);
    return tests.results(cases, input.slot);
  }),

  'tests.stop': command(PEOPLE, { ...skill, slot }, async (input, runtime) => {
    const { tests, cases } = await open(runtime, input);
    await tests.stop(cases, input.slot);
  }),

  /** How the edits of this run of the optimizer fare. The first call for a proposal starts the comparison. */
  'tests.tryProposal': command(PEOPLE, { runId: name, again: z.boolean().optional() }, async (input, runtime) =>
    (await runtime.part(create)).tryProposal(input.runId, input),
  ),
};
