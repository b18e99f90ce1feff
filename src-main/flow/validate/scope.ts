import type { Field, Flow, FlowNode, Graph } from '../format.ts';
import { hasEdge } from '../graph.ts';
import { producedBy, type Sight, sightsOf, type Variable } from '../variables.ts';
import { returnedBy } from './code.ts';

/** A copy of the graph in which `change` has remade each node, those in loop bodies too. */
function remade<Whole extends Graph>(graph: Whole, change: (node: FlowNode, graph: Graph) => FlowNode): Whole {
  const nodes = graph.nodes.map((node) =>
    node.type === 'for'
      ? { ...node, config: { ...node.config, body: remade(node.config.body, change) } }
      : change(node, graph),
  );
  return { ...graph, nodes };
}

/** Without a type, which is known only when it runs. */
const untyped = (name: string) => ({ name, required: false }) as Field;

/** The flow as if each Code node declared the keys that it plainly returns, since those become variables too. */
export const withReturned = (flow: Flow): Flow =>
  remade(flow, (node) => {
    if (node.type !== 'code') return node;
    const { outputs } = node.config;
    const extra = returnedBy(node.config).filter((key) => !outputs.some(({ name }) => name === key));
    return { ...node, config: { ...node.config, outputs: [...outputs, ...extra.map(untyped)] } };
  });

/** A Code node's variables for when it fails exist only where something can come of its failing. */
export const givenBy = (node: FlowNode, graph: Graph): Variable[] =>
  producedBy(node).filter(({ onError }) => !onError || hasEdge(graph, node.id, 'error'));

/** By node id, what it would see if every Code node both worked and failed. Other editors allow the use of all that. */
export function hopefulSights(flow: Flow): Map<string, Sight> {
  const hopeful = remade(flow, (node, graph) => {
    if (node.type !== 'code') return node;
    const outputs = givenBy(node, graph).map(({ onError, ...variable }) => variable as Field);
    return { ...node, config: { ...node.config, outputs } };
  });
  const straighten = (graph: Graph): void => {
    graph.edges = graph.edges.map((edge) =>
      edge.source_handle === 'error' ? { ...edge, source_handle: 'out' } : edge,
    );
    for (const node of graph.nodes) if (node.type === 'for') straighten(node.config.body);
  };
  straighten(hopeful);
  return new Map(Array.from(sightsOf(hopeful), ([{ id }, sight]) => [id, sight]));
}

/** What `keys` lead to within a variable. Undefined where they are sure to lead to nothing. */
export function follow(variable: Variable, [key, ...rest]: string[]): Variable | undefined {
  if (key === undefined) return variable;
  const { type, fields } = variable;
  if (type === 'list' || type === 'folder') {
    const item: Variable = {
      name: key,
      type: type === 'folder' ? 'file' : fields?.length ? 'dict' : undefined,
      fields,
    };
    if (key === 'length') return follow({ name: key, type: 'int' }, rest);
    return /^\d+$/.test(key) ? follow(item, rest) : undefined;
  }
  if (type && type !== 'dict') return undefined;
  const field = fields?.length ? fields.find(({ name }) => name === key) : { name: key };
  return field && follow(field, rest);
}

/** The variable, and each known field of it as `item.total`. */
export function withFields(variable: Variable): Variable[] {
  const fields = variable.type === 'dict' ? (variable.fields ?? []) : [];
  const pathOf = (key: string) => (/^[^.[\]]+$/.test(key) ? `${variable.name}.${key}` : `${variable.name}["${key}"]`);
  return [variable, ...fields.flatMap((field) => withFields({ ...field, name: pathOf(field.name) }))];
}
