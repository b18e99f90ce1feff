import type { Field, FlowNode, Graph } from '../format.ts';
import type { Sight } from '../variables.ts';
import { type Findings, named, repeats } from './findings.ts';
import { givenBy } from './scope.ts';

const NAME = /^[A-Za-z_][\w-]*$/;
const RESERVED = new Set(
  `index item len total true false none True False None and or not if elif else for while in def return class import
  from as with lambda is pass break continue raise try except`.split(/\s+/),
);

function declaredBy(node: FlowNode): Field[] {
  if (node.type === 'start') return node.config.inputs;
  return node.type === 'code' || node.type === 'llm' || node.type === 'skill' ? (node.config.outputs ?? []) : [];
}

function faultOf(name: string): string | undefined {
  if (!name) return 'has a value with no name. Give it one.';
  if (RESERVED.has(name))
    return `cannot name a value “${name}”, as flows use that word themselves. Try “${name}_value”.`;
  const advice = 'Use only the letters a to z, digits, _ and -, and begin with a letter.';
  return NAME.test(name) ? undefined : `cannot name a value “${name}”. ${advice}`;
}

/** The variables that a graph's nodes give. A loop's body has `outside` too. */
export function checkNames(graph: Graph, outside: Sight | undefined, findings: Findings): void {
  const owners = new Map<string, FlowNode>();
  for (const node of graph.nodes) {
    // What code returns besides its declared outputs is only a variable for those who use it.
    const all = declaredBy(node);
    const extra = all.some(({ type }) => type) ? all.filter(({ type }) => !type).map(({ name }) => name) : [];
    for (const { name } of all) {
      // It is what people call the sum on a receipt, and a loop has its length in `len` too.
      const isAnswer = node.type === 'llm' && name === 'total';
      const fault = !extra.includes(name) && !isAnswer && faultOf(name);
      // Within a loop, other editors take any name from code.
      const isLetBe = outside && node.type === 'code' && NAME.test(name);
      if (fault) findings[isLetBe ? 'warn' : 'error']('INVALID_VAR_NAME', node, `${named(node)} ${fault}`);
    }
    const names = givenBy(node, graph).flatMap(({ name }) => (name && !extra.includes(name) ? [name] : []));
    for (const name of repeats(names, String))
      findings.error('DUPLICATE_VARIABLE', node, `${named(node)} gives two values named “${name}”. Rename one.`);
    for (const name of new Set(names)) {
      const owner = owners.get(name);
      const message = (other: string) => `${named(node)} gives “${name}”, and so does ${other}. Rename one.`;
      if (name === 'task-id') findings.error('DUPLICATE_VARIABLE', node, message('every run'));
      // Each branch of a body may well give the value that the loop collects.
      else if (owner) findings[outside ? 'warn' : 'error']('DUPLICATE_VARIABLE', node, message(named(owner)));
      else if (outside?.has(name) && name !== 'total')
        findings.warn('DUPLICATE_VARIABLE', node, message('a step before the loop'));
      owners.set(name, owner ?? node);
    }
  }
}
