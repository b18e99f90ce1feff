import { resourcePath } from '../base/locations.ts';
import { oneLine } from '../base/text.ts';
import type { Limits } from '../engine/context.ts';
import { planRun } from './preparation.ts';
import type { Runs } from './runs.ts';
import type { StartRequest } from './types.ts';

const TITLE_LENGTH = 80;

/** How deep each may have to fork, given what the person allows a skill. */
const DEPTHS = { helper: (usual: number) => usual + 1, scaffold: (usual: number) => Math.max(usual, 2) };

/** Starts one of the app's own skills. History lists it as `@name`, wherever the app is installed. */
export async function startOwnRun(
  runs: Runs,
  name: keyof typeof DEPTHS,
  { title, ...request }: Omit<StartRequest, 'skill'> & { title: string },
  defaults: Limits,
): Promise<string> {
  const { ref: model } = await runs.services.models.resolve(request.model);
  const limits = { ...defaults, maxDepth: DEPTHS[name](defaults.maxDepth) };
  const plan = await planRun(runs.services, { ...request, model, skill: resourcePath('authoring', name) }, limits);
  return runs.launch({ ...plan, listed: { skill: `@${name}`, title: oneLine(title, TITLE_LENGTH) } });
}
