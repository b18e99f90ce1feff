import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { newId } from '../base/ids.ts';
import { resourcePath } from '../base/locations.ts';
import { Problem } from '../base/problem.ts';
import { readFlow } from '../flow/read.ts';
import { readTree, type Tree, writeTree } from '../library/formats/tree.ts';
import { FLOW_FILE } from '../library/paths.ts';
import { isSkillFile } from '../library/read.ts';
import type { Skill } from '../library/types.ts';
import { storyOf } from '../runs/job-story.ts';
import { planRun } from '../runs/preparation.ts';
import { saveFile } from '../workspace/workspace.ts';
import { flowFilesOf } from './commands/flows.ts';
import type { Runtime } from './runtime.ts';

// Turning a skill or a run into a flow is itself a run, which leaves the flow in its workspace.

const LISTED_AS = '@convert';
const DRAFT = 'flow';
const MOST_CHARACTERS = 200_000;
const NAMED_FILES = 100;

interface Material {
  title: string;
  text: string;
  /** What the flow takes along. */
  files: Tree;
}

async function materialOfSkill(skill: Skill): Promise<Material> {
  const { title, description, instructions, inputs, packageRoot, folder, path, kind } = skill;
  if (kind !== 'agent')
    throw new Problem('not-prose', `“${title}” is not written in prose, so there is nothing to convert.`);
  const files: Tree = packageRoot ? await readTree(folder, (each) => each === basename(path)) : new Map();
  const own = [...files].flatMap(([name, item]) => (item.kind === 'copy' ? name : [])).slice(0, NAMED_FILES);
  const text = [
    `${title}: ${description}`,
    inputs.length > 0 && `Its form: ${JSON.stringify(inputs)}`,
    instructions,
    own.length > 0 && `Its own files, which the flow keeps: ${own.join(', ')}`,
    own.some(isSkillFile) && 'Where it forks one of them, use a skill node with that path.',
  ];
  return { title, text: text.filter(Boolean).join('\n\n'), files };
}

async function materialOfRun({ history }: Runtime, id: string): Promise<Material> {
  const { job } = await storyOf(history, id);
  return { title: history.row(id).title, text: job.story, files: new Map() };
}

/** Resolves with the id of the run that converts it. */
export async function startConversion(runtime: Runtime, source: { skill?: string; run?: string; model?: string }) {
  const { library, history, preferences } = runtime;
  const { title, text, files } = source.run
    ? await materialOfRun(runtime, source.run)
    : await materialOfSkill(await library.load(source.skill ?? '', { cwd: process.cwd() }));
  if (text.length > MOST_CHARACTERS)
    throw new Problem('too-large', `“${title}” is too long to convert. Split it up first.`);

  const runs = await runtime.runs();
  const request = { skill: resourcePath('authoring', 'convert'), args: { material: text }, model: source.model };
  const plan = await planRun(runs.services, request, { ...preferences.limits(), maxDepth: 1 });
  const id = newId();
  await writeTree(files, join(history.folder(id).workspace({}).root, DRAFT));
  return runs.launch({ ...plan, listed: { skill: LISTED_AS, title: `Turn into a flow: ${title}` } }, id);
}

export async function draftOf({ history }: Runtime, id: string): Promise<string> {
  const { skill, status } = history.row(id);
  if (skill !== LISTED_AS) throw new Problem('not-a-conversion', 'This run did not make a flow.');
  if (status === 'running') throw new Problem('run-unfinished', 'The flow is still being drawn.');
  return history
    .workspace(id)
    .find(`${DRAFT}/${FLOW_FILE}`)
    .catch(() => {
      throw new Problem('no-draft', 'The model drew no flow. Try again, or choose another model.');
    });
}

/** Adds the run's flow to the person's skills, once however often it is opened. Resolves with its id there. */
export async function keepConverted(runtime: Runtime, id: string): Promise<{ id: string }> {
  const file = await draftOf(runtime, id);
  const flows = await flowFilesOf(runtime);
  const note = join(runtime.history.folder(id).path, 'added.txt');
  const earlier = await readFile(note, 'utf8')
    .then((added) => flows.open(added))
    .catch(() => undefined);
  if (earlier) return { id: earlier.id };
  const flow = readFlow(await readFile(file, 'utf8'));
  const added = await flows.create(flow.name || 'New flow', flow, await readTree(join(file, '..')));
  await saveFile(note, added.id);
  return added;
}
