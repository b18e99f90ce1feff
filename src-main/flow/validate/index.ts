import type { Flow, FlowNode, FlowReport, Graph, NodeOf, ValueType } from '../format.ts';
import { allNodes } from '../graph.ts';
import { type Sight, sightsOf } from '../variables.ts';
import { Findings, named, repeats } from './findings.ts';
import { checkNames } from './names.ts';
import { withFields, withReturned } from './scope.ts';
import { checkSettings } from './settings.ts';
import { checkStructure } from './structure.ts';
import { Uses } from './uses.ts';

// This loads two parsers, so import it on first use.

export interface Usable {
  name: string;
  /** `any` where it is known only when the flow runs. */
  type: ValueType | 'any';
  /** The name of the node that gives it; empty for `task-id`. */
  from: string;
}

function examine(written: Flow): { report: FlowReport; sights: Map<FlowNode, Sight> } {
  const findings = new Findings();
  const flow = withReturned(written);
  const sights = sightsOf(flow);
  const uses = new Uses(flow, sights, findings);
  const nodes = allNodes(flow);
  const loops = nodes.filter((node) => node.type === 'for');
  const graphs = [null, ...loops].map((loop): [Graph, NodeOf<'for'> | null] => [loop?.config.body ?? flow, loop]);

  for (const [graph, loop] of graphs) checkStructure(graph, loop, findings);
  const distinct = graphs.flatMap(([graph]) => [...new Map(graph.nodes.map((node) => [node.id, node])).values()]);
  for (const node of repeats(distinct, ({ id }) => id))
    findings.warn(
      'DUPLICATE_NODE_ID',
      node,
      `${named(node)} has the same id as a step outside its loop. Give it another.`,
    );
  for (const node of allNodes(written)) checkSettings(node, findings);
  for (const [graph, loop] of graphs) {
    checkNames(graph, loop ? sights.get(loop) : undefined, findings);
    uses.checkGraph(graph, loop);
  }
  return { report: findings.report, sights };
}

/** The flow is one that `readFlow` or `toFlow` gave. Any error stops it from running. */
export const validateFlow = (flow: Flow): FlowReport => examine(flow).report;

/** The report, and by node id, what each may use. */
export function checkFlow(flow: Flow): { report: FlowReport; variables: Record<string, Usable[]> } {
  const { report, sights } = examine(flow);
  const names = new Map<string | undefined, string>(allNodes(flow).map(({ id, name }) => [id, name]));
  // Shared between the nodes that see it, so that sending all this to the window copies it once.
  const usables = new Map<object, Usable[]>();
  const usableIn = (sight: Sight) =>
    [...sight.values()].flatMap((variable) => {
      const from = names.get(variable.node) ?? '';
      if (!usables.has(variable))
        usables.set(
          variable,
          withFields(variable).map(({ name, type }): Usable => ({ name, type: type ?? 'any', from })),
        );
      return variable.name ? (usables.get(variable) as Usable[]) : [];
    });
  return { report, variables: Object.fromEntries(Array.from(sights, ([{ id }, sight]) => [id, usableIn(sight)])) };
}
