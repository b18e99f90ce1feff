import type { Edge, FlowNode, Graph } from './format.ts';

/** A flow, or a loop's body, arranged for walking. Edges to nodes that are not there are left out. */
export interface Layout {
  byId: Map<string, FlowNode>;
  /** Without retry edges. */
  incoming: Map<string, Edge[]>;
  outgoing: Map<string, Edge[]>;
  /** Where each node's retry edge leads. */
  retries: Map<string, string>;
  /** Each node comes after all that lead to it. Nodes on or after a cycle are missing. */
  order: FlowNode[];
}

function inOrder({ byId, incoming, outgoing }: Omit<Layout, 'order' | 'retries'>): FlowNode[] {
  const owed = new Map(Array.from(incoming, ([id, edges]) => [id, edges.length]));
  const order = [...byId.values()].filter(({ id }) => owed.get(id) === 0);
  for (const { id } of order) {
    for (const { target } of outgoing.get(id) ?? []) {
      owed.set(target, (owed.get(target) ?? 0) - 1);
      if (owed.get(target) === 0) order.push(byId.get(target) as FlowNode);
    }
  }
  return order;
}

function arrange({ nodes, edges }: Graph): Layout {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const incoming = new Map(nodes.map(({ id }) => [id, [] as Edge[]]));
  const outgoing = new Map(nodes.map(({ id }) => [id, [] as Edge[]]));
  const retries = new Map<string, string>();
  for (const edge of edges) {
    if (!byId.has(edge.source) || !byId.has(edge.target)) continue;
    if (edge.source_handle === 'retry') retries.set(edge.source, edge.target);
    else [outgoing.get(edge.source), incoming.get(edge.target)].forEach((list) => list?.push(edge));
  }
  // A prompt about an error of code that leads nowhere, and gives nothing, is there to have the code tried again.
  for (const node of nodes) {
    const { id } = node;
    if (node.type !== 'llm' || node.config.outputs?.length || retries.has(id) || outgoing.get(id)?.length) continue;
    const [only, ...others] = incoming.get(id) ?? [];
    if (only?.source_handle === 'error' && others.length === 0 && byId.get(only.source)?.type === 'code')
      retries.set(id, only.source);
  }
  return { byId, incoming, outgoing, retries, order: inOrder({ byId, incoming, outgoing }) };
}

const layouts = new WeakMap<Graph, Layout>();

/** The graph must not be changed afterwards. */
export function layoutOf(graph: Graph): Layout {
  if (!layouts.has(graph)) layouts.set(graph, arrange(graph));
  return layouts.get(graph) as Layout;
}

/** A graph in which each node leads to the next. */
export const inLine = (nodes: FlowNode[]): Graph => ({
  nodes,
  edges: nodes.slice(1).map(({ id }, index) => ({ source: nodes[index]?.id ?? '', target: id, source_handle: 'out' })),
});

/** Every node, those in loop bodies too. */
export const allNodes = ({ nodes }: Graph): FlowNode[] =>
  nodes.flatMap((node) => (node.type === 'for' ? [node, ...allNodes(node.config.body)] : [node]));

/** The node and all that it leads to, along the edges that `follows` accepts. */
export function reachableFrom(graph: Graph, ids: string[], follows: (edge: Edge) => boolean = () => true): Set<string> {
  const { outgoing } = layoutOf(graph);
  const reached = new Set(ids);
  for (const id of reached) for (const edge of outgoing.get(id) ?? []) if (follows(edge)) reached.add(edge.target);
  return reached;
}

/** The ways by which a node can be left, of which a run takes one. A retry edge is not among them. */
export function handlesOf(node: FlowNode): string[] {
  switch (node.type) {
    case 'if':
      return node.config.branch_mode === 'multi'
        ? [...node.config.conditions.map((_, index) => `if-${index + 1}`), 'else']
        : ['if', 'else'];
    case 'ask':
      return ['out', 'rejected'];
    case 'code':
    case 'skill':
    case 'read':
      return ['out', 'error'];
    case 'end':
      return [];
    default:
      return ['out'];
  }
}

export const hasEdge = (graph: Graph, id: string, handle: string): boolean =>
  layoutOf(graph)
    .outgoing.get(id)
    ?.some(({ source_handle }) => source_handle === handle) ?? false;

/** The last-listed node at which a pass of a loop ends when all goes well. */
export function lastOf(body: Graph): FlowNode | undefined {
  const { outgoing, retries } = layoutOf(body);
  const isMending = ({ source_handle, target }: Edge) => source_handle === 'error' && retries.has(target);
  return body.nodes.findLast(({ id }) => !retries.has(id) && outgoing.get(id)?.every(isMending));
}

/** The Code nodes that come next after a prompt. `taken` may say which way an If is going to go. */
export function codeAfter(graph: Graph, id: string, taken: (node: FlowNode) => string | undefined = () => undefined) {
  const { byId } = layoutOf(graph);
  const goesOn = ({ source, source_handle }: Edge) => {
    const node = byId.get(source) as FlowNode;
    if (source === id) return true;
    if (node.type === 'code' || node.type === 'llm' || source_handle === 'error') return false;
    return source_handle === (taken(node) ?? source_handle);
  };
  return [...reachableFrom(graph, [id], goesOn)].flatMap((each) => {
    const node = byId.get(each);
    return node?.type === 'code' ? [node] : [];
  });
}
