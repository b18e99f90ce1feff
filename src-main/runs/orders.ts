import { Problem } from '../base/problem.ts';
import type { Branch } from '../engine/branch.ts';
import { ROOT } from '../engine/events.ts';
import type { RunTree } from '../engine/run-tree.ts';
import { TRY_DIFFERENTLY } from './messages.ts';
import type { Order } from './types.ts';

const endedEarly = ({ view }: Branch): boolean => view.status === 'failed' || view.status === 'cancelled';

const say = (branch: Branch, text: string) =>
  branch.record({ type: 'person.said', key: String(branch.view.turns), text });

/** The branch, those above it that ended early, and those below whose results are still owed. */
function branchesToRetry(branch: Branch): Branch[] {
  let top = branch;
  while (top.parent && endedEarly(top.parent) && !top.parent.view.collected) top = top.parent;
  const below = (parent: Branch): Branch[] =>
    [...parent.children.values()]
      .filter((child) => endedEarly(child) && !child.view.collected)
      .flatMap((child) => [child, ...below(child)]);
  return [top, ...below(top)];
}

/** Carries out an order in the run's owner. `done` deletes the order, in the same commit as its effect. */
export async function carryOut(tree: RunTree, order: Order, done: () => void): Promise<void> {
  switch (order.type) {
    case 'stop':
      await tree.stop(tree.branch(order.branch), new Problem('stopped', 'Stopped by you.'));
      if (!tree.haltedBy) done();
      return;
    case 'retry': {
      const branch = tree.branch(order.branch);
      done();
      if (!endedEarly(branch) || branch.view.collected) return;
      const branches = branchesToRetry(branch);
      for (const each of branches) if (each.view.failure?.code === 'repeating') say(each, TRY_DIFFERENTLY);
      return tree.reopen(branches);
    }
    case 'follow-up':
      // One that crossed with another stays on file until the run has ended again.
      if (tree.root.running) return;
      done();
      say(tree.root, order.text);
      return tree.reopen([tree.root]);
    case 'undo':
    case 'apply-again': {
      const { journal, workspace } = tree.context;
      const decided = journal.last(ROOT, 'changes.decided');
      try {
        if (order.type === 'undo') await workspace.changes.undo();
        else if (decided?.accepted) await workspace.changes.apply(decided.setId);
      } finally {
        done();
      }
    }
  }
}
