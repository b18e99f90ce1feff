import { fitFields } from './answers.ts';
import { chooseHandle } from './conditions.ts';
import type { FlowNode, NodeOf, Value } from './format.ts';
import { codeAfter, layoutOf } from './graph.ts';
import { fail, goBack, leave, noteEnd } from './leaving.ts';
import { type Input, mend, mendableInputs } from './mending.ts';
import type { Work } from './protocol.ts';
import { type Correction, type Frame, request, stepOf, update } from './state.ts';
import { asText, partsOf, pathsIn, referencesIn, render, StepFault } from './templates.ts';
import { told } from './summary.ts';

// A prompt, the check of its answer, and sending a wrong answer back.

type Prompt = NodeOf<'llm'>;
type Code = NodeOf<'code'>;

const DEFAULT_RETRIES = 3;

/** The Code nodes that take the prompt's answer, and what each asks for. */
function takers(frame: Frame, node: Prompt): [Code, Input[]][] {
  if (node.config.outputs?.length) return [];
  const { byId, retries } = layoutOf(frame.graph);
  const target = byId.get(retries.get(node.id) ?? '');
  if (target?.type === 'code') return [[target, mendableInputs(frame.graph, target)]];
  const taken = (each: FlowNode) => {
    try {
      return each.type === 'if' ? chooseHandle(each.config, frame.scope.variables) : undefined;
    } catch {
      return undefined;
    }
  };
  return codeAfter(frame.graph, node.id, taken).map((code) => [
    code,
    code.config.inputs.filter(({ source }) => !source),
  ]);
}

/** A prompt about an error is shown what was asked and answered before it, and the same files. */
function causeOfError(frame: Frame, node: Prompt): { correction: Correction; files?: string[] } | undefined {
  const { byId, incoming } = layoutOf(frame.graph);
  for (const { source, source_handle } of incoming.get(node.id) ?? []) {
    const { handle, given, error = '' } = stepOf(frame, source);
    const code = byId.get(source);
    const first =
      source_handle === 'error' && handle === 'error' && code?.type === 'code' && checkedPrompt(frame, code);
    const exchange = first && stepOf(frame, first.id).exchange;
    if (!exchange) continue;
    const correction = { prompt: exchange.prompt, answer: given?.values ?? exchange.answer, error };
    return { correction, files: first.config.files };
  }
  return undefined;
}

export function promptFor(frame: Frame, node: Prompt): Work {
  const { prompt, outputs = [], files = [], tools = 'all' } = node.config;
  const { variables } = frame.scope;
  const codes = takers(frame, node);
  const asked = [...outputs, ...codes.flatMap(([, fields]) => fields)];
  // One that only reports the error has nothing to answer again.
  const cause = codes.length > 0 ? causeOfError(frame, node) : undefined;
  return {
    type: 'prompt',
    text: render(prompt, variables),
    fields: [...new Map(asked.map((field) => [field.name, field])).values()],
    files: [...new Set(pathsIn([...files, ...(cause?.files ?? [])], variables))],
    tools,
    entry: codes[0]?.[0].id,
    correction: stepOf(frame, node.id).correction ?? cause?.correction,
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
  if (isOwn) return leave(frame, node, 'out', values, { exchange, ...told(fields, values) });
  const codes = takers(frame, node);
  for (const [code, wanted] of codes) {
    // After a prompt about an error, the first prompt is still the one that says what is wanted.
    const from = (correction?.prompt && checkedPrompt(frame, code)?.id) || node.id;
    const own = Object.fromEntries(wanted.map(({ name }) => [name, values[name] ?? null]));
    update(frame, code.id, { given: { from, values: own } });
  }
  const inputs = codes.flatMap(([, wanted]) => wanted);
  leave(frame, node, 'out', mend(frame, inputs, values), { exchange });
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
