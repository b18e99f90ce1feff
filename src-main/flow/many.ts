import type { Flow, FlowNode, SkillConfig, StartConfig } from './format.ts';
import { inLine } from './graph.ts';

// "Run on many" is a flow, so it counts, resumes and retries like one.

export interface Many {
  /** How the flow finds the skill, and its name for people. */
  skill: string;
  title: string;
  over: 'files' | 'rows';
  /** The skill's fields that each item fills: with the file, or from the column named. */
  fromItem: Record<string, string | undefined>;
  /** The fields that are the same for every item. Their values are in the input `given`. */
  fixed: string[];
  /** A model is told of the item in words. A program gets only its fields. */
  isTold: boolean;
  parallel: number;
}

/** Every item gets a row, in its place, so that the table never looks whole when it is not. */
const COMBINE = `function main({ items, done, failed }) {
  const recordIn = (text) => {
    try {
      const value = JSON.parse(text.replace(/^\\s*\`\`\`(?:json)?|\`\`\`\\s*$/g, ''));
      return value && typeof value === 'object' && !Array.isArray(value) ? value : undefined;
    } catch {}
  };
  const results = new Map(done.map((result) => [result.index, result]));
  const faults = new Map(failed.map(({ index, error }) => [index, error]));
  const rows = items.map((item, index) => {
    const own = typeof item === 'string' ? { File: item } : item;
    const { 'Run-output': text = '', 'Run-files': files = [] } = results.get(index) ?? {};
    const found = results.has(index) ? (recordIn(text) ?? { Result: text }) : { Problem: faults.get(index) };
    const added = Object.entries({ ...found, ...(files.length > 0 && { Files: files }) });
    return { ...own, ...Object.fromEntries(added.map(([name, value]) => [name in own ? name + ' (new)' : name, value])) };
  });
  return { rows };
}`;

function runNode({ skill, over, fromItem, fixed, isTold }: Many): FlowNode {
  // By position, so that no name of a field or column is ever read as part of a template.
  const args = [
    ...fixed.map((name, index) => [name, `{{ given[${index}] }}`]),
    ...Object.entries(fromItem).map(([name, column]) => [
      name,
      column ? `{{ item[${JSON.stringify(column)}] }}` : '{{ item }}',
    ]),
  ];
  const told = `{{ note }}\n\n${over === 'files' ? 'Do this for the file {{ item }}' : 'Do this for one row of a table: {{ item }}'}`;
  const config: SkillConfig = {
    skill,
    input: isTold ? told : Object.keys(fromItem).length === 0 ? '{{ item }}' : '',
    args: Object.fromEntries(args),
    apart: over === 'files' ? ['item', 'shared'] : ['shared'],
  };
  return { id: 'run', type: 'skill', name: 'Run', config };
}

export function manyFlow(many: Many): Flow {
  const { title, over, parallel } = many;
  const items = over === 'files' ? 'source' : 'Table-output';
  const inputs: StartConfig['inputs'] = [
    { name: 'source', type: over === 'files' ? 'folder' : 'file' },
    { name: 'note', type: 'string' },
    { name: 'given', type: 'list' },
    { name: 'shared', type: 'list' },
  ];
  const read: FlowNode = { id: 'read', type: 'read', name: 'Table', config: { path: '{{ source }}', as: 'rows' } };
  const list = (name: string, source: string) => ({ name, source, type: 'list' as const });
  const name = over === 'files' ? 'Files' : 'Rows';
  return {
    name: title,
    description: '',
    ...inLine([
      { id: 'start', type: 'start', name: 'Start', config: { inputs } },
      ...(over === 'rows' ? [read] : []),
      {
        id: 'each',
        type: 'for',
        name,
        config: {
          list_source: items,
          parallel,
          body: inLine([runNode(many)]),
          collect: ['index', 'Run-output', 'Run-files'],
        },
      },
      {
        id: 'combine',
        type: 'code',
        name: 'Combine the results',
        config: {
          language: 'javascript',
          code: COMBINE,
          repeatable: true,
          inputs: [list('items', items), list('done', `${name}-output`), list('failed', `${name}-failed`)],
          outputs: [{ name: 'rows', type: 'list' }],
        },
      },
      { id: 'save', type: 'table', name: 'Save the table', config: { rows: 'rows', path: 'Results.xlsx' } },
      { id: 'end', type: 'end', name: 'End', config: {} },
    ]),
  };
}
