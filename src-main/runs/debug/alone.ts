import { basename, isAbsolute, resolve } from 'node:path';
import { newId } from '../../base/ids.ts';
import { Problem } from '../../base/problem.ts';
import type { Limits } from '../../engine/context.ts';
import { ROOT } from '../../engine/events.ts';
import { parsed } from '../../flow/answers.ts';
import type { Field, Flow, FlowNode, Graph, Value, ValueType, Variables } from '../../flow/format.ts';
import { codeAfter, inLine, layoutOf } from '../../flow/graph.ts';
import { isRecord, partsOf, pathsIn, referencesIn, valueOf } from '../../flow/templates.ts';
import { sightsOf } from '../../flow/variables.ts';
import { parseArguments } from '../../library/index.ts';
import { formField } from '../../library/flow-skill.ts';
import type { Skill } from '../../library/types.ts';
import type { History } from '../history.ts';
import { planFor } from '../preparation.ts';
import type { Runs } from '../runs.ts';
import { copyForStep } from './copies.ts';
import { stepsOf } from './happenings.ts';
import { textOf } from './step-detail.ts';
import type { FlowTraces } from './traces.ts';

// One step of a flow, run by itself as a flow of its own.

const RUNS_SEARCHED = 5;
const PREFILLED_LENGTH = 100_000;

export interface AloneRequest {
  skill: string;
  node: string;
  /** The run, branch and item to take values from, in place of the last run that reached the step. */
  from?: { id: string; branch: string; index?: number };
}

function referencesOf({ type, config }: FlowNode): string[] | undefined {
  const inTemplates = (...templates: (string | undefined)[]) => templates.flatMap((each) => referencesIn(each ?? ''));
  switch (type) {
    case 'code':
      return [];
    case 'llm':
      return [...(config.files ?? []), ...inTemplates(config.prompt)];
    case 'if':
      return config.conditions.flatMap(({ variable, value, value_type }) =>
        value_type === 'variable' && value ? [variable, String(value)] : variable,
      );
    case 'ask':
      return inTemplates(config.question, ...(config.options ?? []));
    case 'skill':
      return [...(config.apart ?? []), ...inTemplates(config.input, ...Object.values(config.args ?? {}))];
    case 'read':
      return inTemplates(config.path, config.sheet);
    case 'table':
      return [config.rows, ...inTemplates(config.path)];
    default:
      return undefined;
  }
}

/** With nothing around it, code takes each input by name, and a prompt asks for what the code after it would take. */
function detached(node: FlowNode, graph: Graph): FlowNode {
  if (node.type === 'code')
    return { ...node, config: { ...node.config, inputs: node.config.inputs.map(({ source, ...input }) => input) } };
  if (node.type !== 'llm' || node.config.outputs?.length) return node;
  const taken = codeAfter(graph, node.id).flatMap(({ config }) => config.inputs.filter(({ source }) => !source));
  return { ...node, config: { ...node.config, outputs: taken } };
}

/** Code knows its inputs by its own names. One whose source is gone has no earlier value. */
function valuesFor(node: FlowNode, variables: Variables): Variables {
  if (node.type !== 'code') return variables;
  return Object.fromEntries(
    node.config.inputs.flatMap(({ name, source }) => {
      try {
        return [[name, valueOf(source || name, variables)]];
      } catch {
        return [];
      }
    }),
  );
}

const typeOf = (value: Value): ValueType =>
  Array.isArray(value) ? 'list' : isRecord(value) ? 'dict' : typeof value === 'number' ? 'float' : 'string';

function findStep({ program, title }: Skill, id: string) {
  const flow = program.kind === 'flow' ? program.flow : undefined;
  const { node, loop } = (flow && stepsOf(flow).find(({ node }) => node.id === id)) ?? {};
  if (!flow || !node) throw new Problem('step-not-found', `“${title}” no longer has this step.`);
  const references = referencesOf(node);
  if (!references) throw new Problem('not-alone', `“${node.name}” does nothing without the steps around it.`);
  const around = layoutOf(flow).byId.get(loop ?? '');
  const sight = sightsOf(flow).get(node);
  const names = new Set(
    references.map((reference) => partsOf(reference)[0] ?? '').filter((name) => name !== 'task-id'),
  );
  const uses: (Pick<Field, 'name'> & Partial<Field>)[] =
    node.type === 'code' ? node.config.inputs : [...names].map((name) => ({ name, type: sight?.get(name)?.type }));
  return { flow, loop, uses, original: node, node: detached(node, around?.type === 'for' ? around.config.body : flow) };
}

export class StepAlone {
  readonly #runs: Runs;
  readonly #history: History;
  readonly #traces: FlowTraces;

  constructor(runs: Runs, history: History, traces: FlowTraces) {
    this.#runs = runs;
    this.#history = history;
    this.#traces = traces;
  }

  /** What the step uses. `last` is absent where there is no earlier value, and null where that is too long to edit. */
  async form(request: AloneRequest) {
    const { fields, last } = await this.#prepare(request);
    return fields.map(({ name, type = 'string', description }) => {
      const text = Object.hasOwn(last.values, name) ? textOf(last.values[name] ?? '') : undefined;
      const field = formField({ name, type, description, required: false });
      const isLong = field.type === 'string' && (text === undefined || /\n|.{60}/.test(text));
      return {
        field: isLong ? { ...field, type: 'text' as const } : field,
        last: text && text.length > PREFILLED_LENGTH ? null : text,
      };
    });
  }

  /** What is not in `typed` keeps its earlier value. It works on copies, so none of the person's files can change. */
  async run(request: AloneRequest, typed: Record<string, string>, defaults: Limits): Promise<string> {
    const { skill, flow, node, fields, last } = await this.#prepare(request);
    const args: Variables = {};
    const chosen: string[] = [];
    const inputs = fields.map(({ name, type }): Field => {
      const text = Object.hasOwn(typed, name) ? typed[name] : undefined;
      let value = text === undefined ? (last.values[name] ?? '') : type ? text : parsed(text);
      if (text && (type === 'int' || type === 'float'))
        value = parseArguments({ inputs: [formField({ name, type })] }, '', { [name]: text })[name] ?? null;
      if (text && (type === 'file' || type === 'folder') && isAbsolute(text)) {
        chosen.push(resolve(text));
        value = basename(resolve(text));
      }
      args[name] = value;
      return { name, type: type ?? typeOf(value), required: value !== '' && value !== null };
    });
    const start: FlowNode = { id: `${node.id}-start`, type: 'start', name: 'Start', config: { inputs } };
    const alone: Flow = { name: flow.name, description: '', ...inLine([start, node]) };
    const derived: Skill = { ...skill, inputs: [], program: { kind: 'flow', flow: alone, derived: true } };
    const plan = await planFor(this.#runs.services, derived, {}, defaults);

    const id = newId();
    const named = fields.flatMap(({ name, type }) => (type === 'file' && !Object.hasOwn(typed, name) ? name : []));
    const earlier = last.runId === undefined ? undefined : this.#history.workspace(last.runId);
    await copyForStep(this.#history.folder(id), earlier, pathsIn(named, args), chosen);
    const listed = { skill: skill.id, title: `${skill.title}: “${node.name}” alone` };
    return this.#runs.launch({ ...plan, task: { input: '', args }, listed }, id);
  }

  async #prepare(request: AloneRequest) {
    const skill = await this.#runs.services.skills.load(request.skill);
    const { uses, original, ...step } = findStep(skill, request.node);
    const last = await this.#lastValues({ ...request, skill: skill.id }, original, step.loop);
    const fields = uses.map((use) => {
      const value = last.values[use.name] ?? null;
      // A folder's value is the list of its files.
      const isKnown = value !== null && (!use.type || use.type === 'folder');
      return isKnown ? { ...use, type: typeOf(value) } : use;
    });
    return { ...step, skill, fields, last };
  }

  async #lastValues(
    { skill, node, from }: AloneRequest,
    step: FlowNode,
    loop?: string,
  ): Promise<{ runId?: string; values: Variables }> {
    const recent = this.#traces
      .runsOf(skill)
      .slice(0, RUNS_SEARCHED)
      .map((id) => ({ id, branch: ROOT }));
    for (const { id, branch } of from ? [from, ...recent] : recent) {
      const trace = await this.#traces.of(id, branch);
      const story = trace.storyOf({ node, loop, index: id === from?.id ? from.index : undefined });
      const began = story.findLast((happening) => happening.type === 'began');
      if (!began) continue;
      const { effect } = story.findLast((happening) => happening.type === 'requested') ?? {};
      return {
        runId: id,
        values: { ...valuesFor(step, began.variables), ...(effect?.type === 'code' && effect.params) },
      };
    }
    return { values: {} };
  }
}
