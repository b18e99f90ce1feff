import { asNumber, fitFields, fitReturned, parsed } from './answers.ts';
import { chooseHandle } from './conditions.ts';
import type { FlowNode, NodeOf, Value, Variables } from './format.ts';
import { hasEdge, layoutOf } from './graph.ts';
import { fail, leave, noteEnd } from './leaving.ts';
import { promptFor, sendBack, takeAnswer } from './prompts.ts';
import type { Effect, Report } from './protocol.ts';
import { type Frame, request, type Scope, stepOf, update } from './state.ts';
import { told } from './summary.ts';
import { asText, isRecord, pathsIn, render, renderValue, StepFault, valueOf } from './templates.ts';
import { baseOf, producedBy } from './variables.ts';

// What each kind of node does, but for loops.

type Plain = Exclude<FlowNode, NodeOf<'for'>>;

const outputOf = (node: FlowNode, value: Value): Variables => ({ [`${baseOf(node)}-output`]: value });

function paramsOf(frame: Frame, { id, config }: NodeOf<'code'>): Variables {
  const { variables } = frame.scope;
  const given = stepOf(frame, id).given?.values ?? {};
  const valueFor = ({ name, source, required }: (typeof config.inputs)[number]): Value => {
    if (Object.hasOwn(given, name)) return given[name] as Value;
    return !source && required === false && !Object.hasOwn(variables, name) ? null : valueOf(source || name, variables);
  };
  return Object.fromEntries(config.inputs.map((input) => [input.name, valueFor(input)]));
}

function aggregate(frame: Frame, { id, config }: NodeOf<'aggregate'>): Value {
  const { byId, incoming } = layoutOf(frame.graph);
  const { output_type: type, inputs = [] } = config;
  const names = (incoming.get(id) ?? []).flatMap(({ source, source_handle }) => {
    const { handle, returned = [] } = stepOf(frame, source);
    if (handle !== source_handle) return [];
    const node = byId.get(source) as FlowNode;
    const own = producedBy(node).flatMap(({ name, onError = false }) => (onError === (handle === 'error') ? name : []));
    if (inputs.length > 0) return [...returned, ...own].filter((name) => inputs.includes(name));
    if (handle === 'error') return [];
    if (own.length === 0) return returned;
    return node.type === 'code' || node.type === 'llm' || node.type === 'start' ? own : own.slice(0, 1);
  });
  const given = Object.fromEntries(names.map((name) => [name, valueOf(name, frame.scope.variables)]));
  const fields = Object.keys(given).map((name) => ({ name, type, required: false }));
  const values = Object.values(fitFields(given, fields, { allowsBlank: true })).filter((value) => value !== null);
  if (type === 'list' || type === 'folder') return values.flat();
  if (type === 'dict') return Object.fromEntries(values.flatMap((value) => Object.entries(value)));
  if (type === 'string' || type === 'file') return values.join('\n');
  const sum = values.reduce((total: number, value) => total + (asNumber(value) ?? 0), 0);
  return type === 'int' ? sum : Number(sum.toPrecision(15));
}

function rowsOf(reference: string, variables: Variables): Variables[] {
  const rows = valueOf(reference, variables);
  if (!Array.isArray(rows)) throw new StepFault(`“${reference}” is not a list, so it cannot be saved as a table.`);
  return rows.map((row) => (isRecord(row) ? row : { value: row }));
}

const pathsOf = ({ steps }: Scope): string[] =>
  Object.values(steps).flatMap(({ effect, files = [] }) => (effect?.type === 'table' ? effect.path : files));

/** Where another item of the loop has the path already, this one adds its number. */
function ownPath({ within }: Frame, path: string): string {
  if (!within) return path;
  const { index, state } = within;
  const plain = (each: string) => each.replace(/^\.\//, '').toLowerCase();
  const wanted = plain(path);
  const has = (paths: string[]) => paths.some((each) => plain(each) === wanted);
  const isTaken =
    state.passes.some((pass) => pass.index !== index && has(pathsOf(pass))) ||
    state.results.some((result) =>
      result?.status === 'done' ? has(result.files) : result?.status === 'failed' && has(pathsOf(result.pass)),
    );
  return isTaken ? path.replace(/(\.\w+)?$/, ` (${index + 1})$1`) : path;
}

/** Does the node at once, or requests its work. Throws a StepFault where its values do not allow that. */
export function beginNode(frame: Frame, node: Plain): void {
  const { variables } = frame.scope;
  const text = (template = '') => render(template, variables);
  switch (node.type) {
    case 'start':
      return leave(frame, node, 'out', {});
    case 'end':
      return leave(frame, node, 'out', {}, { says: text(node.config.summary) });
    case 'if':
      return leave(frame, node, chooseHandle(node.config, variables), {});
    case 'aggregate': {
      const produced = outputOf(node, aggregate(frame, node));
      return leave(frame, node, 'out', produced, told(producedBy(node), produced));
    }
    case 'llm':
      return request(frame, node, promptFor(frame, node));
    case 'code':
      return request(frame, node, { type: 'code', config: node.config, params: paramsOf(frame, node) });
    case 'ask': {
      const { question, options, answer } = node.config;
      const form = options?.length ? { options: options.map(text) } : answer === 'text' ? { typed: true as const } : {};
      return request(frame, node, { type: 'ask', question: text(question), ...form });
    }
    case 'skill': {
      const { skill, input, args = {} } = node.config;
      const apart = node.config.apart && pathsIn(node.config.apart, variables);
      const values = Object.entries(args).map(([name, template]) => [name, renderValue(template, variables)] as const);
      return request(frame, node, {
        type: 'skill',
        skill,
        input: text(input).trim(),
        args: Object.fromEntries(values),
        apart,
      });
    }
    case 'read': {
      const { path, as = 'text', sheet } = node.config;
      return request(frame, node, { type: 'read', path: text(path), as, sheet: text(sheet) || undefined });
    }
    case 'table': {
      const { path, rows, columns, sheet } = node.config;
      const table = { path: ownPath(frame, text(path)), rows: rowsOf(rows, variables), columns, sheet };
      return request(frame, node, { type: 'table', ...table });
    }
  }
}

function takeReply(frame: Frame, node: NodeOf<'ask'>, { approved, text = '' }: Variables): void {
  const produced = outputOf(node, asText(text));
  if (approved || hasEdge(frame.graph, node.id, 'rejected'))
    return leave(frame, node, approved ? 'out' : 'rejected', produced);
  leave(frame, node, 'rejected', produced);
  frame.scope.rejected = {
    node: node.id,
    message: `Stopped, because you rejected “${node.name}”. ${asText(text)}`.trim(),
  };
}

function takeValue(frame: Frame, node: Plain, effect: Effect, value: Value): void {
  if (node.type === 'llm' && effect.type === 'prompt') return takeAnswer(frame, node, effect, value);
  if (node.type === 'ask') return takeReply(frame, node, value as Variables);
  if (node.type === 'code') {
    const produced = fitReturned(value, node.config.outputs);
    return leave(frame, node, 'out', produced, {
      ...told(node.config.outputs, produced),
      returned: Object.keys(produced),
    });
  }
  if (node.type === 'skill') {
    const { summary, files } = value as { summary: string; files: string[] };
    const { outputs = [] } = node.config;
    const returned = outputs.length > 0 ? fitReturned(parsed(summary), outputs) : {};
    const declared = Object.fromEntries(outputs.map(({ name }) => [name, returned[name] ?? null]));
    const produced = { ...declared, ...outputOf(node, summary), [`${baseOf(node)}-files`]: files };
    return leave(frame, node, 'out', produced, { says: summary, files });
  }
  const path = asText(effect.type === 'table' ? value : null);
  const rows = effect.type === 'table' ? `${effect.rows.length} row${effect.rows.length === 1 ? '' : 's'}` : '';
  leave(frame, node, 'out', outputOf(node, value), path ? { says: `Saved ${rows} in ${path}.`, files: [path] } : {});
}

function takeFailure(
  frame: Frame,
  node: Plain,
  effect: Effect,
  failure: Omit<Report & { type: 'failed' }, 'type' | 'key'>,
) {
  const { kind, message, fatal } = failure;
  if (fatal) return fail(frame, node, message);
  const { misses } = stepOf(frame, node.id);
  const retries = node.type === 'code' || node.type === 'skill' ? (node.config.retries ?? 0) : 0;
  if (misses < retries) {
    update(frame, node.id, { misses: misses + 1 });
    noteEnd(frame, node, 'failed', message);
    return request(frame, node, effect);
  }
  if (hasEdge(frame.graph, node.id, 'error')) {
    const produced = { [`${baseOf(node)}-error-type`]: kind, [`${baseOf(node)}-error-message`]: message };
    return leave(frame, node, 'error', produced, { error: message });
  }
  // A skill that is a function checks an answer as code does. An agent's failure says nothing of the answer.
  const isCheck = node.type === 'code' || (node.type === 'skill' && kind === 'job-failed');
  if (!isCheck || !sendBack(frame, node, message)) fail(frame, node, message);
}

/** Takes the outcome of the node's work. */
export function finishNode(frame: Frame, node: Plain, effect: Effect, event: Report): void {
  if (event.type === 'failed') return takeFailure(frame, node, effect, event);
  try {
    takeValue(frame, node, effect, event.value);
  } catch (fault) {
    if (!(fault instanceof StepFault)) throw fault;
    takeFailure(frame, node, effect, { kind: 'TypeError', message: fault.message });
  }
}
