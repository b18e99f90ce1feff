import type { OutputOf } from '../../../src-main/api/types.ts';

export type Topology = OutputOf<'optimize.check'>['topology'];

export interface Branching {
  node: Topology['nodes'][number];
  /** One after another, each with the steps that run at the same time. */
  stages: Branching[][];
  /** Its steps are drawn where it first appears. */
  again: boolean;
}

export function treeOf({ nodes, edges }: Topology): Branching | undefined {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const drawn = new Set<string>();
  function grow(node: Branching['node']): Branching {
    const own = edges.filter(({ from }) => from === node.id);
    if (drawn.has(node.id)) return { node, stages: [], again: own.length > 0 };
    drawn.add(node.id);
    const stages = [...Map.groupBy(own, ({ group }) => group).values()].map((stage) =>
      stage.flatMap(({ to }) => byId.get(to) ?? []).map(grow),
    );
    return { node, stages, again: false };
  }
  return nodes[0] && grow(nodes[0]);
}
