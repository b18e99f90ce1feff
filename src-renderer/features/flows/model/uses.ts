import type { FlowNode, Graph } from '../../../../src-main/api/types.ts';
import { allNodes, fieldsOf, locate, loopsOf } from './graph.ts';

export type Renames = Map<string, string>;

/** Changes each place where a step uses a variable, in a draft. A name may go on into a record: `invoice.total`. */
export function renameIn(node: FlowNode, renames: Renames): void {
  const name = (text: string) => text.replace(/^[^.[]+/, (head) => renames.get(head) ?? head);
  const template = (text: string) => text.replace(/(?<=\{\{\s*)[\w-]+/g, name);
  function update<Holder extends object>(holder: Holder, key: keyof Holder, change: (text: string) => string) {
    const value = holder[key];
    if (typeof value === 'string') Reflect.set(holder, key, change(value));
    else if (Array.isArray(value)) value.forEach((_, index) => update(value, index, change));
  }

  switch (node.type) {
    case 'llm':
      update(node.config, 'prompt', template);
      return update(node.config, 'files', name);
    case 'code':
      return node.config.inputs.forEach((input) => update(input, 'source', name));
    case 'if':
      return node.config.conditions.forEach((condition) => {
        update(condition, 'variable', name);
        if (condition.value_type === 'variable') update(condition, 'value', name);
      });
    case 'for':
      update(node.config, 'list_source', name);
      return update(node.config, 'collect', name);
    case 'aggregate':
      return update(node.config, 'inputs', name);
    case 'ask':
      return update(node.config, 'question', template);
    case 'skill': {
      const { args = {} } = node.config;
      for (const key of Object.keys(args)) update(args, key, template);
      update(node.config, 'apart', name);
      return update(node.config, 'input', template);
    }
    case 'read':
      return update(node.config, 'path', template);
    case 'table':
      update(node.config, 'rows', name);
      update(node.config, 'columns', name);
      return update(node.config, 'path', template);
    case 'end':
      return update(node.config, 'summary', template);
  }
}

/** A Code input with no source takes the variable of its own name, unless a prompt before it supplies it. */
function pinSources(flow: Graph, node: FlowNode, renames: Renames): void {
  if (node.type !== 'code') return;
  const { edges = [] } = locate(flow, node.id)?.graph ?? {};
  const isPrompt = (step?: FlowNode) => step?.type === 'llm' && !step.config.outputs?.length;
  if (edges.some(({ source, target }) => target === node.id && isPrompt(locate(flow, source)?.node))) return;
  for (const input of node.config.inputs) if (!input.source && renames.has(input.name)) input.source = input.name;
}

/** Follows new names for what a step gives. Where another step gives the same name, that one keeps its uses. */
export function renameUses(flow: Graph, id: string, renames: Renames): void {
  const { loop } = locate(flow, id) ?? {};
  const gives = (nodes: FlowNode[], name: string) =>
    nodes.some((node) => node.id !== id && fieldsOf(node).some((field) => field.name === name));
  for (const owner of [undefined, ...loopsOf(flow)]) {
    const near = owner ? [owner, ...owner.config.body.nodes] : flow.nodes.filter((node) => node.type !== 'for');
    const rivals = loop && owner?.id !== loop.id ? allNodes(flow) : [...flow.nodes, ...near];
    const own: Renames = new Map([...renames].filter(([name]) => !gives(rivals, name)));
    for (const node of near) {
      pinSources(flow, node, own);
      renameIn(node, own);
    }
  }
}

export function renameField(flow: Graph, id: string, index: number, name: string): void {
  const { node } = locate(flow, id) ?? {};
  const field = node && fieldsOf(node)[index];
  if (!field) return;
  const renames: Renames = new Map([[field.name, name]]);
  if (field.type === 'folder') renames.set(`${field.name}-path`, `${name}-path`);
  field.name = name;
  renameUses(flow, id, renames);
}

/** A loop that collects rows gains a column for each field that is new in its body, and loses those that went. */
export function followFields(before: Graph, draft: Graph): void {
  const names = (body: Graph) => body.nodes.flatMap((node) => fieldsOf(node).map(({ name }) => name));
  for (const { id, config } of loopsOf(draft)) {
    const earlier = loopsOf(before).find((loop) => loop.id === id);
    if (!earlier || !Array.isArray(config.collect)) continue;
    const [had, has] = [names(earlier.config.body), names(config.body)];
    const isGone = (name: string) => had.includes(name) && !has.includes(name);
    // A field that was left out stays out under a new name.
    const added = had.length === has.length ? [] : has.filter((name) => !had.includes(name));
    if (!added.length && !config.collect.some(isGone)) continue;
    config.collect = [...new Set([...config.collect.filter((name) => !isGone(name)), ...added])];
  }
}
