import { entryText, functionText, stepText } from './_files.js';
import { fileOf, plainPlan, readPlan } from './_plan.js';

export const name = 'scaffold';
export const title = 'Write a skill';
export const description = 'Write a new skill from a description of what it should do.';
export const input = 'What the skill should do, what it is given and what it returns.';
export const output = 'The skill as a folder in the workspace, checked, and a list of its files.';
export const repeatable = true;

const PLAN_TRIES = 2;

/** The answers of the branches, in order. A failure of one is the failure of all. */
async function answers(tools, forks) {
  const results = await tools.wait({ handles: forks.map(({ handle }) => handle) });
  const failed = results.find(({ error }) => error);
  if (failed) throw new Error(failed.error);
  return results.map(({ summary }) => summary);
}

const answer = async (tools, forking) => (await answers(tools, [await forking]))[0];

/** For a step that the skill can be written without. A model that cannot be used at all fails at the writing. */
async function answerIfAny(tools, forking) {
  const [{ summary = '' }] = await tools.wait({ handles: [(await forking).handle] });
  return summary;
}

async function design(tools, requirements) {
  let advice = '';
  for (let tries = 0; tries < PLAN_TRIES; tries++) {
    const reply = await answerIfAny(tools, tools.fork({ skill: 'design.md', input: requirements + advice }));
    const { plan, fault } = readPlan(reply);
    if (plan) return plan;
    advice = `\n\nAn earlier plan could not be used: ${fault} Answer with the JSON object alone.`;
  }
  return undefined;
}

async function write(tools, plan, requirements) {
  const brief = (part) => `${part}\n\nThe whole skill:\n${requirements}\n\nIts plan:\n${JSON.stringify(plan)}`;
  const forks = [await tools.fork({ skill: 'write-entry.md', input: brief(`Write for: ${plan.title}`) })];
  for (const step of plan.steps) {
    const input = brief(`Write the step "${step.name}": ${step.description}`);
    const forking = step.code
      ? tools.fork({ skill: 'write-function.md', input })
      : tools.fork({ skill: 'write-step.md', input });
    forks.push(await forking);
  }
  const [ending, ...bodies] = await answers(tools, forks);
  const steps = plan.steps.map((step, index) => [
    fileOf(step),
    (step.code ? functionText : stepText)(step, bodies[index]),
  ]);
  return Object.fromEntries([['entry.md', entryText(plan, ending)], ...steps]);
}

async function save(tools, folder, files) {
  for (const [path, content] of Object.entries(files)) await tools.write_file({ path: `${folder}/${path}`, content });
}

async function create(tools, wish, job) {
  const told = job ? `${wish}\n\n${job.story}` : wish;
  const gathered = await answerIfAny(tools, tools.fork({ skill: 'gather.md', input: told }));
  // The person's own words stay, however the model has summed them up.
  const requirements = `${told}\n\nRequirements:\n${gathered}`;
  const designed = await design(tools, requirements);
  const plan = designed ?? plainPlan(wish);
  if (job && plan.inputs.length === 0) plan.inputs = job.inputs;
  await save(tools, plan.name, await write(tools, plan, requirements));
  return { folder: plan.name, note: designed ? '' : 'The model gave no usable plan, so the skill is a single step.' };
}

async function change(tools, wish, { folder, files }) {
  await save(tools, folder, files);
  const input = `Change asked for: ${wish}\n\nFiles:\n${Object.keys(files)
    .map((path) => `- ${folder}/${path}`)
    .join('\n')}`;
  return { folder, note: await answer(tools, tools.fork({ skill: 'revise.md', input })) };
}

/** The app passes `draft` to have an earlier draft changed, and `job` to have a finished run made into a skill. */
export default async function scaffold({ input, args: { draft, job } }, tools) {
  const wish = input.trim();
  if (!wish) throw new Error('Describe what the skill should do.');
  const { folder, note } = draft ? await change(tools, wish, draft) : await create(tools, wish, job);
  const verdict = await answer(tools, tools.fork({ skill: 'validate.js', input: folder }));
  const { files } = await tools.list_files({ pattern: `${folder}/**` });
  const list = files.map((path) => `- ${path}`).join('\n');
  return {
    summary: [note, `The skill is in ${folder}:\n${list}`, verdict].filter(Boolean).join('\n\n'),
    artifacts: files,
  };
}
