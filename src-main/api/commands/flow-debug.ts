import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { Problem } from '../../base/problem.ts';
import { command, count, desktopOf, name, PEOPLE, text, WINDOW } from '../command.ts';
import type { Runtime } from '../runtime.ts';
import { runCommands } from './runs.ts';

/** A run, and the branch of it that is a flow. */
const traced = { id: name, branch: name };
const alone = { skill: name, node: name, from: z.object({ ...traced, index: count.optional() }).optional() };

const createTraces = async ({ store }: Runtime) => new (await import('../../runs/debug/traces.ts')).FlowTraces(store);

const traceOf = async (runtime: Runtime, { id, branch }: { id: string; branch: string }) =>
  (await runtime.part(createTraces)).of(id, branch);

async function createStepAlone(runtime: Runtime) {
  const { StepAlone } = await import('../../runs/debug/alone.ts');
  return new StepAlone(await runtime.runs(), runtime.history, await runtime.part(createTraces));
}

export const flowDebugCommands = {
  /** As `runs.start`. The run stops before each of the nodes. */
  'flows.debug': command(
    PEOPLE,
    { ...runCommands['runs.start'].input.shape, breakpoints: z.array(name).max(1000) },
    async ({ breakpoints, ...request }, runtime) => {
      const [runs, { planRun }] = await Promise.all([runtime.runs(), import('../../runs/preparation.ts')]);
      const { skill, ...plan } = await planRun(runs.services, request, runtime.preferences.limits());
      if (skill.program.kind !== 'flow') throw new Problem('not-a-flow', `“${skill.title}” is not a flow.`);
      const program = breakpoints.length > 0 ? { ...skill.program, breakpoints } : skill.program;
      return runs.launch({ ...plan, skill: { ...skill, program } });
    },
  ),

  'flows.lastRun': command(PEOPLE, { skill: name }, async ({ skill }, runtime) =>
    (await runtime.part(createTraces)).runsOf(skill).at(0),
  ),

  /** The flow as it was when it ran. One that is `derived` is in no file. */
  'flows.pinned': command(PEOPLE, traced, async (place, runtime) => (await traceOf(runtime, place)).pinned),

  'flows.trace': command(
    PEOPLE,
    { ...traced, item: z.object({ loop: name, index: count }).optional() },
    async ({ item, ...place }, runtime) => (await traceOf(runtime, place)).overview(item),
  ),

  'flows.step': command(
    PEOPLE,
    { ...traced, node: name, loop: name.optional(), index: count.optional() },
    async (place, runtime) => {
      const { detailOf } = await import('../../runs/debug/step-detail.ts');
      return detailOf((await traceOf(runtime, place)).storyOf(place));
    },
  ),

  'flows.nextFailed': command(PEOPLE, { ...traced, loop: name, index: count.optional() }, async (place, runtime) =>
    (await traceOf(runtime, place)).nextFailed(place.loop, place.index),
  ),

  /** As `runs.events`, without those of the flow's steps. */
  'flows.events': command(PEOPLE, { ...traced, afterSeq: count.optional() }, async (place, runtime) => ({
    events: (await traceOf(runtime, place)).others.filter(({ seq }) => seq > (place.afterSeq ?? 0)),
    more: false,
  })),

  /** Those of the flow's branches whose answers were not accepted, each with the reason. */
  'flows.refusals': command(PEOPLE, { ...traced, among: z.array(name).max(1000) }, async (place, runtime) => {
    const { refusals } = await traceOf(runtime, place);
    return place.among.flatMap((child) => (refusals.has(child) ? { child, reason: refusals.get(child) ?? '' } : []));
  }),

  'flows.stepForm': command(PEOPLE, alone, async (request, runtime) =>
    (await runtime.part(createStepAlone)).form(request),
  ),

  /** Resolves with the id of a run of that one node. */
  'flows.runStep': command(PEOPLE, { ...alone, typed: z.record(z.string(), text) }, async (request, runtime) =>
    (await runtime.part(createStepAlone)).run(request, request.typed, runtime.preferences.limits()),
  ),

  /** Asks where to save the run's transcript, and resolves with that path unless cancelled. */
  'flows.saveLog': command(WINDOW, { id: name }, async ({ id }, runtime) => {
    const { transcript } = await import('../../runs/transcript.ts');
    const { history } = runtime;
    const file = join(history.folder(history.row(id).id).logs, `flow-log-${id}.md`);
    await writeFile(file, transcript(runtime, id));
    return desktopOf(runtime).saveCopy(file);
  }),
};
