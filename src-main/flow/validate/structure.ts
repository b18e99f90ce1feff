import type { Edge, FlowNode, Graph, NodeOf } from '../format.ts';
import { handlesOf, layoutOf, reachableFrom } from '../graph.ts';
import { either, type Findings, named, repeats } from './findings.ts';

function checkEnds(flow: Graph, findings: Findings): void {
  const [start, ...others] = flow.nodes.filter(({ type }) => type === 'start');
  if (!start) findings.error('NO_START', null, 'The flow has no Start. Add one, and connect it to the first step.');
  for (const other of others)
    findings.error('MULTIPLE_STARTS', other, `A flow has only one Start. Remove ${named(other)}.`);
  const hasEnd = flow.nodes.some(({ type }) => type === 'end');
  if (!hasEnd) findings.error('NO_END', null, 'The flow has no End. Add one after the last step.');
  if (!start || others.length > 0) return;

  const reached = reachableFrom(flow, [start.id]);
  const { outgoing, retries } = layoutOf(flow);
  for (const node of flow.nodes) {
    const leadsOn =
      retries.has(node.id) || outgoing.get(node.id)?.some(({ source_handle }) => source_handle !== 'error');
    if (!reached.has(node.id))
      findings.error('UNREACHABLE_NODE', node, `Nothing leads from Start to ${named(node)}. Connect it, or remove it.`);
    else if (hasEnd && !leadsOn && node.type !== 'end' && node.type !== 'if')
      findings.warn('DEAD_END', node, `Nothing follows ${named(node)}. Connect it to the next step, or to End.`);
  }
}

function checkBody(loop: NodeOf<'for'>, findings: Findings): void {
  const { nodes } = loop.config.body;
  if (nodes.length === 0)
    findings.warn('EMPTY_LOOP', loop, `${named(loop)} does nothing with its items. Add a step inside it.`);
  for (const node of nodes) {
    if (node.type === 'for') {
      const advice = `Put ${named(node)} in a flow of its own, and run that as a skill.`;
      findings.error('NESTED_FOR', loop, `${named(loop)} has another loop inside it. ${advice}`);
    } else if (node.type === 'start' || node.type === 'end') {
      findings.error('START_OR_END_IN_LOOP', node, `A loop needs no Start or End inside it. Remove ${named(node)}.`);
    }
  }
}

function checkCycle(graph: Graph, findings: Findings): void {
  const { byId, incoming, order } = layoutOf(graph);
  const placed = new Set(order.map(({ id }) => id));
  // Every node left out has another before it that is left out too, so going back must come round.
  const path = new Set<string>();
  let id = [...byId.keys()].find((each) => !placed.has(each));
  while (id !== undefined && !path.has(id)) {
    path.add(id);
    id = incoming.get(id)?.find(({ source }) => !placed.has(source))?.source;
  }
  const node = id !== undefined && byId.get(id);
  const advice = 'Remove the connection that leads back, or make it a retry.';
  if (node) findings.error('CYCLE', node, `The steps after ${named(node)} lead back to it, in a circle. ${advice}`);
}

function checkEdge(graph: Graph, edge: Edge, loop: FlowNode | null, findings: Findings): void {
  const { byId } = layoutOf(graph);
  const [source, target, handle] = [byId.get(edge.source), byId.get(edge.target), edge.source_handle];
  if (!source || !target) {
    const missing = `“${source ? edge.target : edge.source}”, which is not a step of ${loop ? named(loop) : 'the flow, outside its loops'}`;
    const message = `A connection leads ${source ? 'to' : 'from'} ${missing}. Remove it, or correct the id.`;
    return findings.error('UNKNOWN_EDGE_NODE', source ?? target ?? loop, message);
  }
  if (target.type === 'start')
    findings.error(
      'START_HAS_INPUT',
      target,
      `Nothing can come before Start. Remove the connection from ${named(source)}.`,
    );
  if (source.type === 'end') {
    findings.error('END_HAS_OUTPUT', source, `Nothing can come after End. Remove the connection to ${named(target)}.`);
  } else if (handle === 'retry' && source.type !== 'if') {
    if (source === target || !reachableFrom(graph, [target.id]).has(source.id))
      findings.error(
        'RETRY_NOT_BACKWARDS',
        source,
        `${named(source)} retries ${named(target)}, which does not come before it. Lead the retry to an earlier step.`,
      );
  } else if (!handlesOf(source).includes(handle)) {
    const ways = either(handlesOf(source).map((way) => `“${way}”`));
    findings.error(
      'INVALID_HANDLE',
      source,
      `${named(source)} has no way out called “${handle}”. Connect ${named(target)} to ${ways} instead.`,
    );
  } else if (handle === 'error' && source.type === 'code' && target.type !== 'llm') {
    const message = `When ${named(source)} fails, the next step must be a prompt, which ${named(target)} is not. Put one in between.`;
    findings.error('ERROR_BRANCH_TARGET_NOT_PROMPT', source, message);
  }
}

const branchName = (handle: string): string =>
  handle === 'else'
    ? 'when no condition holds'
    : `when ${handle === 'if' ? 'its condition' : `condition ${handle.slice(3)}`} holds`;

function checkWaysOut(graph: Graph, node: FlowNode, inLoop: boolean, findings: Findings): void {
  const edges = layoutOf(graph).outgoing.get(node.id) ?? [];
  const count = (handle: string) => edges.filter(({ source_handle }) => source_handle === handle).length;
  if ('error_branch' in node.config && node.config.error_branch === true && count('error') === 0)
    findings.warn(
      'ERROR_BRANCH_UNCONNECTED',
      node,
      `Nothing is connected for when ${named(node)} fails, so it stops there. Connect a step.`,
    );
  for (const handle of node.type === 'if' ? handlesOf(node) : []) {
    // A loop's body has no End, so there a branch that leads nowhere is how an item finishes.
    if (count(handle) === 0 && (!inLoop || edges.length === 0))
      findings.error(
        'IF_BRANCH_UNCONNECTED',
        node,
        `${named(node)} leads nowhere ${branchName(handle)}. Connect a step there.`,
      );
    if (count(handle) > 1)
      findings.error(
        'IF_BRANCH_MULTIPLE_TARGETS',
        node,
        `${named(node)} leads to several steps ${branchName(handle)}. Keep one.`,
      );
  }
}

/** The flow itself, or the body of `loop`. */
export function checkStructure(graph: Graph, loop: NodeOf<'for'> | null, findings: Findings): void {
  for (const node of repeats(graph.nodes, ({ id }) => id))
    findings.error('DUPLICATE_NODE_ID', node, `Two steps have the id “${node.id}”. Give ${named(node)} another.`);
  for (const node of repeats(graph.nodes, ({ name }) => name.trim()))
    findings.error('DUPLICATE_NODE_NAME', node, `Two steps are named ${named(node)}. Rename one.`);
  if (loop) checkBody(loop, findings);
  else checkEnds(graph, findings);
  for (const edge of graph.edges) checkEdge(graph, edge, loop, findings);
  const retries = graph.edges.filter(({ source_handle }) => source_handle === 'retry');
  for (const { source } of repeats(retries, ({ source }) => source)) {
    const node = layoutOf(graph).byId.get(source);
    if (node) findings.error('MULTIPLE_RETRIES', node, `${named(node)} can go back to only one step. Keep one retry.`);
  }
  checkCycle(graph, findings);
  for (const node of graph.nodes) checkWaysOut(graph, node, loop !== null, findings);
}
