import { fitFields } from './answers.ts';
import { chooseHandle } from './conditions.ts';
import type { Field, FlowNode, NodeOf, Value } from './format.ts';
import { codeAfter, layoutOf } from './graph.ts';
import { fail, goBack, leave, noteEnd } from './leaving.ts';
import type { Work } from './protocol.ts';
import { type Correction, type Frame, request, stepOf, update } from './state.ts';
import { asText, partsOf, pathsIn, referencesIn, render, StepFault } from './templates.ts';
import { told } from './summary.ts';

// A prompt, the check of its answer, and sending a wrong answer back.

type Prompt = NodeOf<'llm'>;
type Code = NodeOf<'code'>;

const DEFAULT_RETRIES = 3;

/** The Code nodes that take the prompt's answer, and what each asks for. */
function takers(frame: Frame, node: Prompt): [Code, Field[]][] {
  if (node.config.outputs?.length) return [];
  const { byId, retries } = layoutOf(frame.graph);
  const unsourced = ({ config }: Code) => config.inputs.filter(({ source }) => !source);
  const target = byId.get(retries.get(node.id) ?? '');
  // Code that is tried again on the same variables would only fail again.
  if (target?.type === 'code')
    return [[target, unsourced(target).length > 0 ? unsourced(target) : target.config.inputs]];
  const taken = (each: FlowNode) => {
    try {
      return each.type === 'if' ? chooseHandle(each.config, frame.scope.variables) : undefined;
    } catch {
      return undefined;
    }
  };
  return codeAfter(frame.graph, node.id, taken).map((code) => [code, unsourced(code)]);
}

/** A prompt about an error is shown what was asked and answered before it. */
function causeOfError(frame: Frame, node: Prompt): Correction | undefined {
  for (const { source, source_handle } of layoutOf(frame.graph).incoming.get(node.id) ?? []) {
    const { handle, given, error = '' } = stepOf(frame, source);
    const exchange = source_handle === 'error' && handle === 'error' && given && stepOf(frame, given.from).exchange;
    if (exchange) return { prompt: exchange.prompt, answer: given.values, error };
  }
  return undefined;
}

export function promptFor(frame: Frame, node: Prompt): Work {
  const { prompt, outputs = [], files = [], tools = 'all' } = node.config;
  const { variables } = frame.scope;
  const codes = takers(frame, node);
  const asked = [...outputs, ...codes.flatMap(([, fields]) => fields)];
  return {
    type: 'prompt',
    text: render(prompt, variables),
    fields: [...new Map(asked.map((field) => [field.name, field])).values()],
    files: pathsIn(files, variables),
    tools,
    entry: codes[0]?.[0].id,
    correction: stepOf(frame, node.id).correction ?? causeOfError(frame, node),
  };
}

const hasTriesLeft = (frame: Frame, node: Prompt) =>
  stepOf(frame, node.id).misses < (node.config.retries ?? DEFAULT_RETRIES);

const gaveUp = (frame: Frame, node: Prompt, error: string) =>
  `The answer was still wrong after ${stepOf(frame, node.id).misses + 1} tries. ${error}`;

export function takeAnswer(frame: Frame, node: Prompt, work: Extract<Work, { type: 'prompt' }>, answer: Value): void {
  const { text, fields, correction } = work;
  const exchange = { prompt: text, answer };
  if (fields.length === 0) return leave(frame, node, 'out', {}, { exchange, says: asText(answer) });
  const isOwn = Boolean(node.config.outputs?.length);
  let values;
  try {
    values = fitFields(answer, fields, { allowsBlank: !isOwn });
  } catch (fault) {
    if (!(fault instanceof StepFault)) throw fault;
    if (!hasTriesLeft(frame, node)) return fail(frame, node, gaveUp(frame, node, fault.message));
    update(frame, node.id, { misses: stepOf(frame, node.id).misses + 1 });
    return request(frame, node, { ...work, correction: { prompt: correction?.prompt, answer, error: fault.message } });
  }
  for (const [code, wanted] of takers(frame, node)) {
    // After a prompt about an error, the first prompt is still the one that says what is wanted.
    const from = (correction?.prompt && stepOf(frame, code.id).given?.from) || node.id;
    const own = Object.fromEntries(wanted.map(({ name }) => [name, values[name] ?? null]));
    update(frame, code.id, { given: { from, values: own } });
  }
  if (isOwn) leave(frame, node, 'out', values, { exchange, ...told(fields, values) });
  else leave(frame, node, 'out', {}, { exchange });
}

type Checker = Code | NodeOf<'skill'>;

const referencesOf = ({ type, config }: Checker): string[] =>
  type === 'code'
    ? config.inputs.map(({ source, name }) => source || name)
    : [config.input ?? '', ...Object.values(config.args ?? {})].flatMap(referencesIn);

/** The prompt whose answer the code was checking, if any. */
function checkedPrompt(frame: Frame, code: Checker): Prompt | undefined {
  const { byId, incoming } = layoutOf(frame.graph);
  const { given } = stepOf(frame, code.id);
  if (given && Object.keys(given.values).length > 0) return byId.get(given.from) as Prompt;
  const used = referencesOf(code).map((reference) => partsOf(reference)[0]);
  return incoming
    .get(code.id)
    ?.map(({ source }) => byId.get(source) as FlowNode)
    .filter((node) => node.type === 'llm')
    .find(
      ({ id, config }) =>
        stepOf(frame, id).status === 'done' && config.outputs?.some(({ name }) => used.includes(name)),
    );
}

/** Sends the answer that made the code fail back to the model, with the error. False where no model gave it. */
export function sendBack(frame: Frame, code: Checker, error: string): boolean {
  const prompt = checkedPrompt(frame, code);
  if (!prompt) return false;
  const { misses, exchange } = stepOf(frame, prompt.id);
  if (hasTriesLeft(frame, prompt)) {
    update(frame, prompt.id, { misses: misses + 1, correction: { answer: exchange?.answer ?? null, error } });
    noteEnd(frame, code, 'failed', error);
    goBack(frame, code, prompt.id);
  } else fail(frame, code, gaveUp(frame, prompt, error), prompt.id);
  return true;
}
