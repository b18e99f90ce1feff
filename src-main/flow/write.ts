import { Document, isMap, isSeq, type Scalar, visit } from 'yaml';
import type { Flow, FlowNode, Graph } from './format.ts';
import { checkSize, toFlow } from './schema.ts';

/** Text that a reader of YAML 1.1, as Python's is, would take for a yes, a number or a date. */
const MISTAKEN = /^(yes|no|on|off|=|<<|[-+.]?\d[\d_:.-]*([Tt ][\d:.Z+ -]+)?|0b[01_]+)$/i;

/** What reading fills in when it is left out. */
const BLANKS: Partial<Record<FlowNode['type'], string[]>> = { start: ['inputs'], code: ['inputs', 'outputs'] };

function briefNode(node: FlowNode): object {
  const isBlank = ([key, value]: [string, unknown]) =>
    Object.hasOwn(BLANKS, node.type) && BLANKS[node.type]?.includes(key) && (value as unknown[]).length === 0;
  const settings = node.type === 'for' ? { ...node.config, body: briefGraph(node.config.body) } : node.config;
  const stated = Object.entries(settings).filter((entry) => !isBlank(entry));
  return {
    ...node,
    name: node.name === node.id ? undefined : node.name,
    config: stated.length > 0 ? Object.fromEntries(stated) : undefined,
  };
}

const briefGraph = (graph: Graph): object => ({
  ...graph,
  nodes: graph.nodes.map(briefNode),
  edges: graph.edges.map((edge) => (edge.source_handle === 'out' ? { ...edge, source_handle: undefined } : edge)),
});

/** The same flow always gives the same text, in which one change touches one line. */
export function writeFlow(flow: Flow): string {
  // Twice, so that a key which settling the flow has added takes its place in the order.
  const document = new Document(briefGraph(toFlow(toFlow(flow))), { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { key, value }) {
      const name = (key as Scalar).value;
      const short = name === 'position' ? [value] : name === 'edges' && isSeq(value) ? value.items : [];
      for (const each of short) if (isMap(each)) each.flow = true;
      if (name === 'nodes' && isSeq(value))
        for (const each of value.items.slice(1)) if (isMap(each)) each.spaceBefore = true;
    },
    Scalar(place, scalar, above) {
      if (typeof scalar.value !== 'string') return;
      const isOnOneLine = place === 'key' || above.some((part) => isMap(part) && part.flow);
      if (scalar.value.includes('\n')) scalar.type = isOnOneLine ? 'QUOTE_DOUBLE' : 'BLOCK_LITERAL';
      if (MISTAKEN.test(scalar.value) || /^\s*$|^\u00a0|[\u2028\u2029\ufeff]/.test(scalar.value))
        scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return checkSize(document.toString({ lineWidth: 0, blockQuote: 'literal', doubleQuotedAsJSON: true }));
}
