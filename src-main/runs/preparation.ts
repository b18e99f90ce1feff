import { mkdir, readdir, realpath, rm } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import { errorCode, Problem } from '../base/problem.ts';
import type { Limits, Services } from '../engine/context.ts';
import type { Task } from '../engine/run-tree.ts';
import { parseArguments } from '../library/index.ts';
import type { Skill } from '../library/types.ts';
import { usesModel } from '../library/uses-model.ts';
import { type Attachment, nameAttachments } from '../workspace/attachments.ts';
import { fieldForLooseFiles } from './loose-files.ts';
import type { RunFolder } from './run-folder.ts';
import type { RunSetup, StartRequest } from './types.ts';

const SYSTEM_LITTER = new Set(['.DS_Store', 'Thumbs.db', 'desktop.ini']);
const NAMED_FILES = 10;
const WHY_LEFT = { unreadable: 'cannot be read', special: 'not a file', 'in-the-cloud': 'only in the cloud' };

export interface Plan {
  skill: Skill;
  task: Task;
  setup: RunSetup;
}

/** An empty folder is worked in. One that holds files is the user's, so the run gets a stand-in. */
async function chooseWorkspace(folder: string): Promise<{ workspace?: string; standIn: Attachment[] }> {
  try {
    await mkdir(folder, { recursive: true });
  } catch (error) {
    if (errorCode(error) !== 'EEXIST' && errorCode(error) !== 'ENOTDIR') throw error;
    throw new Problem('bad-workspace', `The workspace must be a folder, and ${folder} is a file.`);
  }
  const isEmpty = (await readdir(folder)).every((name) => SYSTEM_LITTER.has(name));
  return isEmpty ? { workspace: await realpath(folder), standIn: [] } : { standIn: [{ name: '', source: folder }] };
}

/** A run keeps the model that it began with. */
async function chooseModel({ models }: Services, skill: Skill, chosen: string | undefined) {
  try {
    return (await models.resolve(chosen)).ref;
  } catch (error) {
    if (chosen || errorCode(error) !== 'no-model') throw error;
    if (!usesModel(skill)) return undefined;
    if (!skill.model) throw error;
    return (await models.resolve(skill.model)).ref;
  }
}

async function loadForAgent({ skills }: Services, name: string): Promise<Skill> {
  // With no folder to start from, only an absolute path can name a file.
  if (isAbsolute(name.trim())) throw new Problem('not-in-library', 'Name a skill of the library, not a path.');
  const skill = await skills.load(name);
  if (skill.personOnly) throw new Problem('person-only', `Only a person may start the skill ${skill.name}.`);
  return skill;
}

/** Checks a request, so that a mistake is refused before there is a run. */
export async function planRun(services: Services, request: StartRequest, defaults: Limits): Promise<Plan> {
  const skill = await (request.byAgent
    ? loadForAgent(services, request.skill)
    : services.skills.load(request.skill, { cwd: request.cwd ?? process.cwd() }));
  const field = fieldForLooseFiles(skill, request);
  if (!field) return planFor(services, skill, request, defaults);

  const inputs = skill.inputs.filter((each) => each !== field);
  const { task, setup } = await planFor(services, { ...skill, inputs }, request, defaults);
  // Several files stand for a folder, which the workspace then is.
  const path = request.attachments?.length === 1 ? (setup.attachments.at(-1)?.name ?? '') : '.';
  return { skill, setup, task: { ...task, args: { ...task.args, [field.name]: path } } };
}

/** As `planRun`, for a skill that is at hand. */
export async function planFor(
  services: Services,
  skill: Skill,
  request: Omit<StartRequest, 'skill'>,
  defaults: Limits,
): Promise<Plan> {
  const { input = '', cwd = process.cwd() } = request;
  const args = parseArguments(skill, input, request.args ?? {});
  const model = await chooseModel(services, skill, request.model);

  const fileFields = skill.inputs.filter(({ name, type }) => (type === 'file' || type === 'folder') && args[name]);
  const pathOf = (name: string) => resolve(cwd, String(args[name]));
  const attached = nameAttachments([
    ...fileFields.map(({ name }) => pathOf(name)),
    ...(request.attachments ?? []).map((path) => resolve(cwd, path)),
  ]);
  for (const { name } of fileFields) args[name] = attached.find(({ source }) => source === pathOf(name))?.name ?? '';

  const { workspace, standIn = [] } = request.workspace ? await chooseWorkspace(resolve(cwd, request.workspace)) : {};
  const given = Object.entries(request.limits ?? {}).filter(([, value]) => value !== undefined);
  const limits = { ...defaults, ...Object.fromEntries(given) };
  return {
    skill,
    task: { input, args },
    setup: {
      model,
      limits,
      workspace,
      fileTools: true,
      attachments: [...standIn, ...attached],
      byAgent: request.byAgent,
    },
  };
}

export const awaitsConsent = ({ byAgent, attachments }: RunSetup): boolean => !!byAgent && attachments.length > 0;

/** Resolves with a note on what could not be attached, if anything. */
export async function fillWorkspace(folder: RunFolder, setup: RunSetup): Promise<string | undefined> {
  return awaitsConsent(setup) ? undefined : attach(folder, setup);
}

/** Comes before a run's first step, so the workspace holds only what an attempt that was cut short left there. */
export async function refillWorkspace(folder: RunFolder, setup: RunSetup): Promise<string | undefined> {
  await rm(folder.workspace({}).root, { recursive: true, force: true });
  await folder.makeFolders(setup);
  return attach(folder, setup);
}

async function attach(folder: RunFolder, setup: RunSetup): Promise<string | undefined> {
  const { leftAlone } = await folder.workspace(setup).attach(setup.attachments);
  if (leftAlone.length === 0) return undefined;
  const named = leftAlone.slice(0, NAMED_FILES).map(({ path, why }) => `${path} (${WHY_LEFT[why]})`);
  const rest = leftAlone.length > named.length ? `, and ${leftAlone.length - named.length} more` : '';
  return `Left out of this run, and left as they are: ${named.join(', ')}${rest}.`;
}
