import type { FlowNode, Graph, OutputOf } from '../../../src-main/api/types.ts';
import { invoke } from '../../shared/bridge.ts';
import { allNodes, type Variable } from './model/graph.ts';
import type { Renames } from './model/uses.ts';

const HANDLES = ['out', 'error'];

/** What a step can use, the earliest first. A check names the step that gives each; here it is told by id. */
export function visibleTo(flow: Graph, id: string, check?: OutputOf<'flows.check'>): Variable[] {
  const ids = new Map(allNodes(flow).map((node) => [node.name, node.id]));
  return (check?.variables[id] ?? []).map((variable) => ({ ...variable, from: ids.get(variable.from) ?? null }));
}

/** The variables that each step gives. The runtime names them, so it is asked what an End after each would see. */
export async function givenBy(steps: FlowNode[]): Promise<Variable[][]> {
  const ways = steps.flatMap(({ id }) =>
    HANDLES.map((source_handle) => ({ source: id, source_handle, target: `${id} ${source_handle}` })),
  );
  const ends = ways.map(({ target }): FlowNode => ({ id: target, type: 'end', name: target, config: {} }));
  const alone = steps.map((step) =>
    step.type === 'for' ? { ...step, config: { ...step.config, body: { nodes: [], edges: [] } } } : step,
  );
  const flow = { name: 'Steps', description: '', nodes: [...alone, ...ends], edges: ways };
  const check = await invoke('flows.check', { flow });
  return steps.map(({ id }) =>
    HANDLES.flatMap((handle) => visibleTo(flow, `${id} ${handle}`, check)).filter(({ from }) => from === id),
  );
}

/** How the variables of some steps are named once the steps have other names. */
export async function renamesBetween(before: FlowNode[], after: FlowNode[]): Promise<Renames> {
  const [old = [], fresh = []] = (await Promise.all([before, after].map(givenBy))).map((each) => each.flat());
  const pairs = old.map(({ name }, index) => [name, fresh[index]?.name ?? name] as const);
  return new Map(pairs.filter(([from, to]) => from !== to));
}
