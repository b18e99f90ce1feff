import type { Edge, Field, FlowNode, Graph, NodeOf } from '../../../../src-main/api/types.ts';

export type Loop = NodeOf<'for'>;

/** A variable that a step can use. `from` is the id of the step that gives it. */
export interface Variable {
  name: string;
  type: string;
  from: string | null;
}

export interface Located {
  node: FlowNode;
  /** The flow itself, or the body of `loop`. */
  graph: Graph;
  loop?: Loop;
}

export const loopsOf = (graph: Graph): Loop[] => graph.nodes.filter((node) => node.type === 'for');

/** Each loop comes just before the steps in it. */
export const allNodes = (graph: Graph): FlowNode[] =>
  graph.nodes.flatMap((node) => (node.type === 'for' ? [node, ...allNodes(node.config.body)] : [node]));

export const allGraphs = (flow: Graph): Graph[] => [flow, ...loopsOf(flow).map(({ config }) => config.body)];

export function locate(flow: Graph, id: string | undefined): Located | undefined {
  for (const loop of [undefined, ...loopsOf(flow)]) {
    const graph = loop?.config.body ?? flow;
    const node = graph.nodes.find((each) => each.id === id);
    if (node) return { node, graph, loop };
  }
}

export const edgeKey = ({ source, source_handle, target }: Edge): string =>
  JSON.stringify([source, source_handle, target]);

/** The ways out that a step's settings give it, from left to right. */
export function ownHandles(node: FlowNode): string[] {
  switch (node.type) {
    case 'end':
      return [];
    case 'if':
      return node.config.branch_mode === 'multi'
        ? [...node.config.conditions.map((_, index) => `if-${index + 1}`), 'else']
        : ['if', 'else'];
    case 'ask':
      return node.config.options?.length || node.config.answer ? ['out'] : ['out', 'rejected'];
    default:
      return 'error_branch' in node.config && node.config.error_branch ? ['out', 'error'] : ['out'];
  }
}

/** With any other that an edge uses, so that no edge is hidden, and `retry` for a step that follows an error. */
export function handlesOf(node: FlowNode, edges: Edge[]): string[] {
  const used = edges.filter(({ source }) => source === node.id).map((edge) => edge.source_handle);
  const mends = node.type !== 'end' && edges.some((edge) => edge.target === node.id && edge.source_handle === 'error');
  return [...new Set([...ownHandles(node), ...used, ...(mends ? ['retry'] : [])])];
}

/** A step and all that come after it. Edges that go back do not count. */
export function onwardFrom({ edges }: Graph, id: string): Set<string> {
  const leaving = Map.groupBy(edges, ({ source }) => source);
  const reached = new Set([id]);
  for (const each of reached) {
    for (const edge of leaving.get(each) ?? []) if (edge.source_handle !== 'retry') reached.add(edge.target);
  }
  return reached;
}

/** The values that a step declares by name. */
export function fieldsOf(node: FlowNode): Field[] {
  if (node.type === 'start') return node.config.inputs;
  return ('outputs' in node.config && node.config.outputs) || [];
}

/** `wanted`, or with the first number after it that is not taken. The result is added to `taken`. */
export function claim(wanted: string, taken: Set<string>, joint: string): string {
  const stem = wanted.replace(new RegExp(`${joint}\\d+$`), '');
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${stem}${joint}${number}`;
  taken.add(name);
  return name;
}

export const idsIn = (flow: Graph) => new Set(allNodes(flow).map(({ id }) => id));
export const namesIn = (flow: Graph) => new Set(allNodes(flow).map(({ name }) => name));
export const fieldNamesIn = (flow: Graph) =>
  new Set(allNodes(flow).flatMap((node) => fieldsOf(node).map(({ name }) => name)));
