import type { Edge, Field, Flow, FlowNode, Graph, NodeOf, StartConfig } from './format.ts';
import { codeAfter, handlesOf, hasEdge, lastOf, layoutOf, reachableFrom } from './graph.ts';

/** Without a `type`, it is known only when the flow runs. */
export interface Variable extends Pick<Field, 'name' | 'fields'>, Partial<Pick<Field, 'type'>> {
  /** The id of the node that gives it; absent for `task-id`. */
  node?: string;
  /** It is given only where the node fails. */
  onError?: true;
}

export type Sight = Map<string, Variable>;

const slug = (text: string) =>
  text
    .replace(/[^\w-]+/g, '-')
    .replace(/-+/g, '-')
    .replace(/^-|-$/g, '');

/** What the names of a node's own variables begin with. */
export const baseOf = ({ id, name }: FlowNode): string => (slug(name) || slug(id) || 'node').replace(/^\d/, 'node-$&');

const inputVariables = (inputs: Field[]): Variable[] =>
  inputs.flatMap((field): Variable[] =>
    field.type === 'folder' ? [field, { name: `${field.name}-path`, type: 'string' }] : [field],
  );

function ownOutputs(node: FlowNode): Variable[] {
  const base = baseOf(node);
  const output = `${base}-output`;
  switch (node.type) {
    case 'start':
      return inputVariables(node.config.inputs);
    case 'code':
    case 'llm':
      return node.config.outputs ?? [];
    case 'for':
      return [
        { name: output, type: 'list' },
        { name: `${base}-tally`, type: 'string' },
        { name: `${base}-failed`, type: 'list' },
      ];
    case 'aggregate':
      return [{ name: output, type: node.config.output_type }];
    case 'skill':
      return [
        ...(node.config.outputs ?? []),
        { name: output, type: 'string' },
        { name: `${base}-files`, type: 'list' },
      ];
    case 'read':
      return [{ name: output, type: node.config.as === 'rows' ? 'list' : 'string' }];
    case 'ask':
      return [{ name: output, type: 'string' }];
    case 'table':
      return [{ name: output, type: 'file' }];
    default:
      return [];
  }
}

/** The variables that a node gives, its main one first. */
export function producedBy(node: FlowNode): Variable[] {
  const errors = handlesOf(node).includes('error') ? ['type', 'message'] : [];
  return [
    ...ownOutputs(node),
    ...errors.map((part): Variable => ({ name: `${baseOf(node)}-error-${part}`, type: 'string', onError: true })),
  ].map(({ name, type, fields, onError }) => ({ name, type, fields, onError, node: node.id }));
}

/** What each pass of a loop contributes: one variable, or a record of several. */
export function collectedBy({ config: { collect, body } }: NodeOf<'for'>): string | string[] {
  if (collect?.length) return collect;
  const last = lastOf(body);
  return (last && producedBy(last).find(({ onError }) => !onError)?.name) ?? 'item';
}

/** The nodes after the producer that never run unless it has been left by one of the handles. */
function sureToFollow(graph: Graph, producer: string, handles: string[]): string[] {
  const { order, incoming, outgoing } = layoutOf(graph);
  const way = ({ source, source_handle }: Pick<Edge, 'source' | 'source_handle'>) => `${source_handle} ${source}`;
  // The ways out of a node after which the variable is bound to be given, and the nodes that have no other way out.
  const binding = new Set(handles.map((source_handle) => way({ source: producer, source_handle })));
  const bound = new Set<string>();
  for (const node of order.toReversed()) {
    for (const edge of outgoing.get(node.id) ?? []) if (bound.has(edge.target)) binding.add(way(edge));
    // Without an edge, an error or a rejection ends the run, so nothing follows it.
    const ways = handlesOf(node).filter(
      (handle) => node.type === 'if' || handle === 'out' || hasEdge(graph, node.id, handle),
    );
    const isBound = (source_handle: string) => binding.has(way({ source: node.id, source_handle }));
    if (ways.length > 0 && ways.every(isBound)) bound.add(node.id);
  }
  const roots = order.filter(({ id }) => incoming.get(id)?.length === 0).map(({ id }) => id);
  const unsure = roots.some((id) => bound.has(id))
    ? new Set()
    : reachableFrom(graph, roots, (edge) => !binding.has(way(edge)));
  return [...reachableFrom(graph, [producer])].filter((id) => id !== producer && !unsure.has(id));
}

function loopSight(loop: NodeOf<'for'>, outside: Sight): Sight {
  const list = outside.get(loop.config.list_source);
  const type = list?.type === 'folder' ? 'file' : list?.fields?.length ? 'dict' : undefined;
  const own: Variable[] = [
    { name: 'item', type, fields: list?.fields },
    ...['index', 'len', ...(outside.has('total') ? [] : ['total'])].map((name): Variable => ({ name, type: 'int' })),
  ];
  return new Map([...outside, ...own.map((variable) => [variable.name, { ...variable, node: loop.id }] as const)]);
}

function addSights(graph: Graph, outside: Sight, sights: Map<FlowNode, Sight>): void {
  const { order, byId } = layoutOf(graph);
  for (const node of graph.nodes) sights.set(node, new Map(outside));
  for (const producer of order) {
    for (const onError of [undefined, true]) {
      const variables = producedBy(producer).filter((variable) => variable.onError === onError);
      if (variables.length === 0 || (onError && !hasEdge(graph, producer.id, 'error'))) continue;
      for (const id of sureToFollow(graph, producer.id, onError ? ['error'] : ['out', 'rejected'])) {
        for (const variable of variables) sights.get(byId.get(id) as FlowNode)?.set(variable.name, variable);
      }
    }
  }
  for (const node of graph.nodes) {
    if (node.type === 'for') addSights(node.config.body, loopSight(node, sights.get(node) as Sight), sights);
  }
}

/** What each node may use: the variables of those before it that are sure to have run. Loop bodies are included. */
export function sightsOf(flow: Graph): Map<FlowNode, Sight> {
  const sights = new Map<FlowNode, Sight>();
  addSights(flow, new Map([['task-id', { name: 'task-id', type: 'string' }]]), sights);
  return sights;
}

/** The Code nodes whose inputs without a source are a model's answer. */
export function promptedCode(graph: Graph): Set<FlowNode> {
  const prompts = graph.nodes.filter((node) => node.type === 'llm' && !node.config.outputs?.length);
  return new Set(prompts.flatMap(({ id }) => codeAfter(graph, id)));
}

/** What a person gives: the inputs of Start, and those of Code nodes that neither a model nor a variable supplies. */
export function inputsOf(flow: Flow): StartConfig['inputs'] {
  const declared = flow.nodes.flatMap((node) => (node.type === 'start' ? node.config.inputs : []));
  const prompted = promptedCode(flow);
  const open = flow.nodes.flatMap((node) =>
    node.type === 'code' && !prompted.has(node)
      ? node.config.inputs.filter(({ source }) => !source).map((field) => ({ node, field }))
      : [],
  );
  if (open.length === 0) return declared;
  const sights = sightsOf(flow);
  const unmet = open.filter(({ node, field }) => !sights.get(node)?.has(field.name)).map(({ field }) => field);
  return [...new Map([...declared, ...unmet].map((field) => [field.name, field])).values()];
}
