import { join } from 'node:path';
import { z } from 'zod';
import { Problem, toFailure } from '../../base/problem.ts';
import { clip } from '../../base/text.ts';
import { schemaOf as schemaOfAnswer } from '../../flow/wording.ts';
import type { PromptStep } from '../../library/types.ts';
import type { ToolCall, ToolSpec } from '../../models/types.ts';
import { saveFile } from '../../workspace/workspace.ts';
import type { Branch } from '../branch.ts';
import { connectorsOf } from '../connections.ts';
import type { ToolOutcome } from '../events.ts';
import { translateCall } from '../host-dialect.ts';
import { Declined } from '../jobs.ts';
import { answer } from './answer.ts';
import { ask_user } from './ask-user.ts';
import { fork, wait } from './branches.ts';
import { connector_call, connector_tools } from './connectors.ts';
import { fetch_page } from './fetch-page.ts';
import { delete_file, edit_file, list_files, move_file, write_file } from './files.ts';
import { read_file } from './read-file.ts';
import { finish } from './finish.ts';
import { import_skill } from './import-skill.ts';
import { shell } from './shell.ts';
import { help, search, skill } from './skills.ts';
import { tableTools } from './tables.ts';
import { documentTools } from './documents.ts';
import { authoringTools } from './authoring.ts';
import { helperTools } from './helper.ts';
import { meaningTools } from './meaning.ts';
import type { Tool } from './tool.ts';
import { web_search } from './web-search.ts';

const OUTPUT_LIMIT = 20_000;
const EXCERPT = 8000;

const TOOLS = Object.entries<Tool>({
  read_file,
  write_file,
  edit_file,
  move_file,
  delete_file,
  list_files,
  ...tableTools,
  ...documentTools,
  shell,
  web_search,
  fetch_page,
  search,
  help,
  skill,
  import_skill,
  fork,
  wait,
  ask_user,
  finish,
  answer,
  connector_tools,
  connector_call,
  ...authoringTools,
  ...helperTools,
  ...meaningTools,
});

const WITH_FILES = new Map(TOOLS);
const WITHOUT_FILES = new Map(TOOLS.filter(([, tool]) => !tool.needsFiles));

// Bounds are checked here; in a schema they only cost tokens, and some providers refuse them.
const NOT_FOR_MODELS = [
  'additionalProperties',
  'minLength',
  'maxLength',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'maxItems',
];

function schemaOf({ input }: Tool): Record<string, unknown> {
  const { $schema, ...schema } = z.toJSONSchema(input);
  return JSON.parse(
    JSON.stringify(schema, (key, value: unknown) => (NOT_FOR_MODELS.includes(key) ? undefined : value)),
  );
}

const OF_STEPS = {
  none: [] as string[],
  read: ['read_file', 'list_files', 'query_table'],
  shell: ['read_file', 'write_file', 'list_files', 'shell', 'ask_user'],
};
const NOT_IN_STEPS = ['search', 'help', 'skill', 'import_skill', 'fork', 'wait', 'finish'];

/** A flow's step gets only what its node allows: the order of the work is the flow's alone. */
function isAllowed(name: string, step: PromptStep | undefined): boolean {
  if (name === 'answer') return Boolean(step?.fields.length);
  if (!step) return true;
  return step.tools === 'all' ? !NOT_IN_STEPS.includes(name) : OF_STEPS[step.tools].includes(name);
}

const offered = (fileTools: boolean, hasConnectors: boolean, step: PromptStep | undefined) =>
  [...(fileTools ? WITH_FILES : WITHOUT_FILES)].filter(
    ([name, tool]) => !tool.codeOnly && (hasConnectors || !tool.needsConnectors) && isAllowed(name, step),
  );

export const toolSpecs = (fileTools: boolean, hasConnectors = false, step?: PromptStep): ToolSpec[] =>
  offered(fileTools, hasConnectors, step).map(([name, tool]) => ({
    name,
    description: tool.description,
    parameters: step && tool === answer ? schemaOfAnswer(step.fields) : schemaOf(tool),
  }));

function parseInput(tool: Tool, { name, arguments: text }: Omit<ToolCall, 'id'>): Record<string, unknown> {
  let given: unknown;
  try {
    given = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new Problem(
      'bad-arguments',
      `The arguments are not valid JSON (${toFailure(error).message}). Call ${name} again.`,
    );
  }
  // Models write null for what they mean to leave out.
  if (given && typeof given === 'object')
    given = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  const parsed = tool.input.safeParse(given);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'arguments'}: ${message}`);
  throw new Problem(
    'bad-arguments',
    `${faults.join('; ')}. Call ${name} again with ${Object.keys(tool.input.shape).join(', ')}.`,
  );
}

async function shortened(branch: Branch, key: string, outcome: ToolOutcome): Promise<ToolOutcome> {
  const { outputsFolder, fileTools } = branch.context;
  const name = `output-${branch.id}-${key}.txt`;
  await saveFile(join(outputsFolder, name), outcome.text);
  const pointer = fileTools ? `\n[The whole output is in ${name}. Use read_file for the rest.]` : '';
  return { ...outcome, json: undefined, text: clip(outcome.text, EXCERPT) + pointer };
}

/** Validates and runs one call. A failure is an outcome that the caller can act on, unless the run cannot go on. */
export async function callTool(
  branch: Branch,
  key: string,
  made: Omit<ToolCall, 'id'>,
  { forModel }: { forModel: boolean },
): Promise<ToolOutcome> {
  const call = translateCall(made, branch.skill);
  const tools = branch.context.fileTools ? WITH_FILES : WITHOUT_FILES;
  try {
    const tool = tools.get(call.name);
    const step = branch.promptStep;
    // In a step, `finish` is as good as a plain reply.
    if (!tool || (forModel && (tool.codeOnly || (tool !== finish && !isAllowed(call.name, step))))) {
      const hasConnectors = (await connectorsOf(branch)).length > 0;
      const names = offered(branch.context.fileTools, hasConnectors, step).map(([name]) => name);
      const advice = `The tools are ${names.join(', ') || 'none'}.${step ? '' : ' A skill is run with fork.'}`;
      throw new Problem('unknown-tool', `There is no tool named ${call.name}. ${advice}`);
    }
    const outcome = await tool.run(parseInput(tool, call), branch, key);
    return forModel && outcome.text.length > (tool.outputLimit ?? OUTPUT_LIMIT)
      ? await shortened(branch, key, outcome)
      : outcome;
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code === 'disk-full') branch.tree.halt(new Problem(code, message));
    branch.signal.throwIfAborted();
    return { text: `Error: ${message}`, error: true, answer: error instanceof Declined ? error.answer : undefined };
  }
}
